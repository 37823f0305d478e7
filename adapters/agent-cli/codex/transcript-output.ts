import * as t from 'io-ts'
import { firstOf, maybe, tagged, when } from '../transcripts/decode.ts'
import { failed, said, stands } from '../transcripts/entry.ts'

const Call = t.type({
  type: t.keyof({ command_execution: null, file_change: null, mcp_tool_call: null }),
  id: t.string,
  status: maybe(t.string),
  changes: maybe(t.array(t.type({ path: t.string }))),
})

/** Items of type `error` are only warnings. */
const item = firstOf(
  when(tagged('agent_message', { text: t.string }), ({ text }) => said('assistant', text)),
  when(Call, ({ type: name, id, status, changes = [] }) => [
    { kind: 'call', id, name, files: changes.map(({ path }) => path) },
    { kind: 'result', id, status: status === 'completed' ? 'completed' : 'failed' },
  ]),
)

/** Translates an event of `codex exec --json`. */
export const codexOutput = firstOf(
  when(tagged('turn.started', {}), () => [stands('open')]),
  when(tagged('turn.completed', {}), () => [stands('completed')]),
  when(tagged('turn.failed', { error: t.type({ message: t.string }) }), ({ error }) =>
    failed(error.message),
  ),
  when(tagged('item.completed', { item: t.unknown }), (event) => [
    ...(item(event.item) ?? []),
    stands('open'),
  ]),
)
