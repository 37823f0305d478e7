import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { firstOf, tagged, textsOf, todoStatus, when } from '../transcripts/decode.ts'
import { stands, type Entry, type Tool } from '../transcripts/entry.ts'

const Plan = t.type({ plan: t.array(t.type({ step: t.string, status: t.string })) })

const Output = t.type({
  type: t.keyof({ function_call_output: null, custom_tool_call_output: null }),
  call_id: t.string,
  output: t.unknown,
})

const PATCHED = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm

/** The files that a patch names. It is escaped when it comes inside JSON or a script. */
const filesIn = (input: string): readonly string[] => {
  const patch = input.includes('*** Begin Patch\\n')
    ? input.replace(/\\(.)/g, (_, letter: string) => (letter === 'n' ? '\n' : letter))
    : input
  return [...patch.matchAll(PATCHED)].map(([, file = '']) => file)
}

/** Codex states how a call ended only in a few lines above its output. */
const HEADER_LENGTH = 300
const STATUSES: readonly (readonly [RegExp, Tool['status']])[] = [
  [/^aborted( by user|$)|rejected by user/m, 'cancelled'],
  [/^(Process exited with code|Exit code:) -?[1-9]|^apply_patch verification failed/m, 'failed'],
]

const statusOf = (output: unknown): Tool['status'] => {
  const [text = ''] = textsOf(output)
  const [header = ''] = text.slice(0, HEADER_LENGTH).split(/^Output:/m)
  return STATUSES.find(([pattern]) => pattern.test(header))?.[1] ?? 'completed'
}

const plan = when(Plan, ({ plan: steps }) => {
  const todos = steps.map(({ step, status }) => ({ text: step, status: todoStatus(status) }))
  return [{ kind: 'todos', todos }]
})

const call = (id: string, name: string, input: string): readonly Entry[] => {
  const todos = name === 'update_plan' ? plan(jsonIn(input)) : undefined
  const files = filesIn(input)
  const asks = name === 'request_user_input'
  return [...(todos ?? [{ kind: 'call', id, name, files, asks }]), stands('open')]
}

const named = { call_id: t.string, name: t.string }

/** Translates a tool call or its result, keeping nothing of the output. */
export const toolItem = firstOf(
  when(tagged('function_call', { ...named, arguments: t.string }), (item) =>
    call(item.call_id, item.name, item.arguments),
  ),
  when(tagged('custom_tool_call', { ...named, input: t.string }), (item) =>
    call(item.call_id, item.name, item.input),
  ),
  when(Output, ({ call_id: id, output }) => [{ kind: 'result', id, status: statusOf(output) }]),
)
