// What `opencode export` (1.x), `opencode session export` (2.x) and `run --format json` print.
import * as t from 'io-ts'
import {
  blocksOf,
  decoded,
  firstOf,
  maybe,
  tagged,
  todoStatus,
  when,
} from '../transcripts/decode.ts'
import { failed, noted, said, stands, type Entry, type Tool } from '../transcripts/entry.ts'
import { failureOf, Fault } from './failure.ts'

const WRITERS = /^(write|edit|multiedit)$/
const ASKERS = /^(question|plan_exit)$/

/** Of each pair of names, the first is 1.x's and the second 2.x's. */
const Call = tagged('tool', {
  callID: maybe(t.string),
  id: maybe(t.string),
  tool: maybe(t.string),
  name: maybe(t.string),
  state: t.type({
    status: t.string,
    error: t.unknown,
    input: maybe(
      t.type({
        filePath: maybe(t.string),
        path: maybe(t.string),
        todos: maybe(t.array(t.type({ content: t.string, status: t.string }))),
      }),
    ),
  }),
})

const statusOf = ({ status, error }: t.TypeOf<typeof Call>['state']): Tool['status'] => {
  if (status !== 'error') return status === 'completed' ? 'completed' : 'running'
  const stopped = /execution (aborted|interrupted)|user (rejected|dismissed)/i
  return stopped.test(JSON.stringify(error ?? '')) ? 'cancelled' : 'failed'
}

const fromCall = ({ state, ...call }: t.TypeOf<typeof Call>): readonly Entry[] => {
  const [id, name] = [call.callID ?? call.id ?? '', call.tool ?? call.name ?? '']
  const todos = state.input?.todos
    ?.filter(({ status }) => status !== 'cancelled')
    .map(({ content, status }) => ({ text: content, status: todoStatus(status) }))
  if (todos) return [{ kind: 'todos', todos }]
  const file = WRITERS.test(name) && (state.input?.filePath ?? state.input?.path)
  return [
    { kind: 'call', id, name, files: file ? [file] : [], asks: ASKERS.test(name) },
    { kind: 'result', id, status: statusOf(state) },
  ]
}

/** A synthetic part is a file's content or a reminder, which OpenCode files under the user. */
const Text = tagged('text', { text: t.string, synthetic: maybe(t.boolean) })

const replyPart = firstOf(
  when(Text, ({ text }) => said('assistant', text)),
  when(tagged('reasoning', {}), () => [{ kind: 'thought' }]),
  when(Call, fromCall),
)

const fromFault = (fault: t.TypeOf<typeof Fault>): readonly Entry[] => {
  if (fault.type === 'aborted' || fault.name === 'MessageAbortedError') return [stands('cancelled')]
  if (fault.name === 'MessageOutputLengthError') return [stands('truncated')]
  const failure = failureOf(fault)
  return [...failed(failure.text), { kind: 'outcome', outcome: { kind: 'failed', failure } }]
}

const fromFinish = (finish = 'tool-calls'): Entry =>
  stands(finish === 'tool-calls' ? 'open' : finish === 'length' ? 'truncated' : 'completed')

/** `opencode run` puts quotes around an argument that has a space. */
const prompt = (text: string): readonly Entry[] => [
  ...said('user', /^"(.*)"$/s.exec(text)?.[1]?.replaceAll('\\"', '"') ?? text),
  stands('open'),
]

const Reply = t.type({
  providerID: maybe(t.string),
  modelID: maybe(t.string),
  model: maybe(t.type({ providerID: t.string, id: t.string })),
  finish: maybe(t.string),
  error: maybe(Fault),
  summary: maybe(t.boolean),
})

const fromReply = (info: unknown, parts: unknown): readonly Entry[] => {
  const { model, providerID = model?.providerID, ...reply } = decoded(Reply, info) ?? {}
  const { modelID = model?.id, error, finish, summary }: Partial<t.TypeOf<typeof Reply>> = reply
  return [
    ...noted('provider', providerID),
    ...noted('model', providerID && modelID && `${providerID}/${modelID}`),
    ...(summary ? [{ kind: 'compaction' } as const] : blocksOf(parts, replyPart)),
    ...(error ? fromFault(error) : [fromFinish(finish)]),
  ]
}

const Version1 = t.type({ info: t.type({ role: t.string }), parts: t.UnknownArray })

const version1 = when(Version1, ({ info, parts }) => {
  if (info.role !== 'user') return fromReply(info, parts)
  const typed = parts.flatMap((part) => decoded(Text, part) ?? []).filter((part) => !part.synthetic)
  return prompt(typed.map(({ text }) => text).join('\n'))
})

const timed = { time: t.type({ created: t.number }) }

const version2 = firstOf(
  when(tagged('user', { ...timed, text: t.string }), ({ text }) => prompt(text)),
  when(tagged('assistant', { ...timed, content: t.unknown }), (reply) =>
    fromReply(reply, reply.content),
  ),
  when(
    tagged('idle', { ...timed, outcome: t.string, error: maybe(Fault) }),
    ({ outcome, error }) =>
      error ? fromFault(error) : outcome === 'interrupted' ? [stands('cancelled')] : [],
  ),
  when(t.type({ type: t.string, ...timed }), () => []),
)

const Event = t.type({ sessionID: t.string, type: t.string, part: t.unknown, error: maybe(Fault) })
const StepFinish = tagged('step-finish', { reason: t.string })

/** A step that began before a failure may be reported after it, so its start says nothing. */
const event = when(Event, ({ type, part, error }) => {
  if (error) return fromFault(error)
  if (StepFinish.is(part)) return [fromFinish(part.reason)]
  const entries = replyPart(part)
  return entries ? [...entries, stands(type === 'text' ? 'unknown' : 'open')] : []
})

const About = t.type({
  projectID: t.string,
  title: maybe(t.string),
  directory: maybe(t.string),
  location: maybe(t.type({ directory: t.string })),
})

const about = when(About, ({ title, directory, location }) => [
  ...noted('title', title?.replace(/^((New|Child) session - \d{4}-|turnkeeper [\da-f]{8}-).*/, '')),
  ...noted('cwd', directory ?? location?.directory),
])

/** Translates a record of `exportedRecords`, or an event of a run. */
export const opencodeTranscript = firstOf(version1, version2, event, about)

const Export = t.type({
  info: t.type({ projectID: t.string, revert: maybe(t.type({ messageID: t.string })) }),
  messages: t.array(t.type({ id: maybe(t.string), info: maybe(t.type({ id: t.string })) })),
})

/** The records of an export, last first, without the messages that the user undid. */
export const exportedRecords = (json: unknown): readonly unknown[] | undefined => {
  const whole = t.UnknownRecord.is(json) && 'messages' in json && decoded(Export, json)
  if (!whole) return undefined
  const { info, messages } = whole
  const undone = messages.findIndex(
    (message) => info.revert && (message.info ?? message).id === info.revert.messageID,
  )
  return [info, ...(undone < 0 ? messages : messages.slice(0, undone)).toReversed()]
}
