import * as t from 'io-ts'
import { firstOf, maybe, tagged, textsOf, when, type Translate } from '../transcripts/decode.ts'
import { failed, noted, said, stands, type Entry } from '../transcripts/entry.ts'
import { typedText } from './transcript-prompt.ts'
import { taskCreated, toolCall, toolResult } from './transcript-tools.ts'

/** A subagent's record, as marked on disk or on stdout. */
const Sidechain = t.union([
  t.type({ isSidechain: t.literal(true) }),
  t.type({ parent_tool_use_id: t.string }),
])

const User = tagged('user', {
  message: t.type({ content: t.unknown }),
  isMeta: maybe(t.boolean),
  isCompactSummary: maybe(t.boolean),
  origin: maybe(t.type({ kind: t.string })),
  toolUseResult: t.unknown,
  cwd: maybe(t.string),
})

const Assistant = tagged('assistant', {
  message: t.type({ content: t.unknown, model: maybe(t.string), stop_reason: maybe(t.string) }),
  isApiErrorMessage: maybe(t.boolean),
  error: maybe(t.string),
  apiError: maybe(t.string),
  apiErrorStatus: maybe(t.number),
  apiErrorParams: t.unknown,
  quotaLimits: t.unknown,
})

const Retry = tagged('system', {
  subtype: t.literal('api_error'),
  error: t.UnknownRecord,
  retryInMs: t.number,
})

const STOP_REASONS = new Map([
  ['end_turn', stands('completed')],
  ['stop_sequence', stands('completed')],
  ['refusal', stands('completed')],
  ['max_tokens', stands('truncated')],
  ['tool_use', stands('open')],
])

/** Prompts that Claude Code sends to itself. They start a turn, but nobody typed them. */
const OWN_PROMPTS = ['auto-continuation', 'task-notification']

const replyBlock = firstOf(
  when(tagged('text', { text: t.string }), ({ text }) => said('assistant', text)),
  when(tagged('thinking', {}), () => [{ kind: 'thought' }]),
  toolCall,
)

const blocksOf = (content: unknown, translate: Translate): readonly Entry[] =>
  t.UnknownArray.is(content) ? content.flatMap((block) => translate(block) ?? []) : []

const fromUser = (record: t.TypeOf<typeof User>): readonly Entry[] => {
  const { content } = record.message
  if (OWN_PROMPTS.includes(record.origin?.kind ?? '')) return [stands('open')]
  if (record.isMeta || record.isCompactSummary) return []

  const texts = textsOf(content)
  const results = [...blocksOf(content, toolResult), ...(taskCreated(record.toolUseResult) ?? [])]
  if (texts.some((text) => text.startsWith('[Request interrupted by user')))
    return [...results, stands('cancelled')]
  if (results.length > 0) return [...results, stands('unknown')]

  const prompt = said('user', texts.map(typedText).join('\n'))
  return prompt.length > 0 ? [...noted('cwd', record.cwd), ...prompt, stands('open')] : []
}

const fromAssistant = (record: t.TypeOf<typeof Assistant>): readonly Entry[] => {
  const { message, error, apiError, apiErrorParams, quotaLimits } = record
  if ([error, apiError].includes('max_output_tokens')) return [stands('truncated')]
  if (record.isApiErrorMessage || error) {
    const payload = { error, apiError, apiErrorParams, quotaLimits }
    return failed(textsOf(message.content).join('\n'), payload, record.apiErrorStatus)
  }
  // Filler such as "No response requested.", which no model wrote.
  if (message.model === '<synthetic>') return []
  return [
    ...noted('model', message.model),
    ...blocksOf(message.content, replyBlock),
    STOP_REASONS.get(message.stop_reason ?? '') ?? stands('unknown'),
  ]
}

const fromRetry = ({ error, retryInMs }: t.TypeOf<typeof Retry>): readonly Entry[] => {
  const status = t.number.is(error.status) ? error.status : undefined
  const failure = { text: textsOf(error.formatted).join(''), status, payload: error }
  return [{ kind: 'outcome', outcome: { kind: 'failed', failure }, retryIn: retryInMs }]
}

/** Translates a record of Claude Code's transcript. */
export const claudeTranscript = firstOf(
  when(Sidechain, () => []),
  when(User, fromUser),
  when(Assistant, fromAssistant),
  when(Retry, fromRetry),
  when(tagged('system', { subtype: t.literal('compact_boundary') }), () => [
    { kind: 'compaction' },
  ]),
  when(tagged('custom-title', { customTitle: t.string }), (own) => noted('name', own.customTitle)),
  when(tagged('ai-title', { aiTitle: t.string }), ({ aiTitle }) => noted('title', aiTitle)),
  when(tagged('summary', { summary: t.string }), ({ summary }) => noted('title', summary)),
  when(tagged('api-request-route', { provider: t.string }), ({ provider }) =>
    noted('provider', provider),
  ),
  when(t.type({ type: t.string, sessionId: t.string }), () => []),
)
