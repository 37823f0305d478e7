import * as t from 'io-ts'
import { Amount, blocksOf, firstOf, maybe, tagged, textsOf, when } from '../transcripts/decode.ts'
import { failed, noted, said, stands, type Entry } from '../transcripts/entry.ts'
import { taskCreated, toolCall, toolResult } from './transcript-tools.ts'

/** A subagent's record on stdout. */
const Delegated = t.type({ parent_tool_use_id: t.string })

const User = tagged('user', {
  message: t.type({ content: t.unknown }),
  isMeta: maybe(t.boolean),
  usageLimitNote: maybe(t.string),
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
  retryInMs: Amount,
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

/** The echo and output of commands that run locally, such as /usage or !ls, and begin no turn. */
const LOCAL = /^<(command-name|(local-command|bash)-\w+)>/

/** Context and hook output, which Claude Code files under the user. */
const INJECTED =
  /(?<=^|>) *<(system-reminder|task-notification|teammate-message|ide_\w+|[\w-]+-hook)\b[^<>\n]*>[^]*?(?:<\/\1>|(?![^]))/gm

const inTag = (tag: string, text: string): string =>
  text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0] ?? ''

/** A slash command as it was typed. */
export const commandIn = (text: string): string =>
  `/${inTag('command-name', text).replace(/^\//, '')} ${inTag('command-args', text)}`.trim()

/** The frame around a plugin's prompt. */
const FROM_PLUGIN = /^.{0,120}\bplugin sent a message( while you were working)?:/

/** The part of a user record's text that the user typed for the model. */
const typedText = (text: string): string => {
  if (LOCAL.test(text)) return ''
  return text.startsWith('<command-message>') ? commandIn(text) : text.replace(INJECTED, '')
}

/** What Claude Code tells the model about a limit. The words count only if no field says it. */
const LIMIT_NOTES = [
  [/^\[Usage limit reached\b/, 'wrap_up'],
  [/^\[?Earlier usage-limit notes no longer apply/, 'release'],
] as const

/** No field says whether Claude Code is waiting by itself. Only these notices do. */
const WAIT_NOTICES = [
  [/^Automatic continue\b.{0,40}\bmoved to the background/, 'over'],
  [/^Automatic continue\b.{0,30}\b(cancelled|turned off)/, 'cancelled'],
  [/^Automatic continue (stopped|did not run)|^(Your u|U)sage limit (has reset|available)/, 'over'],
  [/^(Usage limit|Claude Code will)\b.{0,40}\bcontinu(e|ing) (automatically|shortly)/, 'armed'],
] as const

/** A choice in the limit's menu is recorded as a command's output. */
const fromNotice = (content: string): readonly Entry[] => {
  const text = inTag('local-command-stdout', content) || content
  const [, state] = WAIT_NOTICES.find(([pattern]) => pattern.test(text)) ?? []
  return state ? [{ kind: 'wait', state, until: /automatically at ([^·.]+)/.exec(text)?.[1] }] : []
}

const fromMeta = (field: string | undefined, [text = '']: readonly string[]): readonly Entry[] => {
  const note = field ?? LIMIT_NOTES.find(([pattern]) => pattern.test(text))?.[1]
  return note ? [{ kind: 'wrap-up', active: note === 'wrap_up' }] : []
}

const replyBlock = firstOf(
  when(tagged('text', { text: t.string }), ({ text }) => said('assistant', text)),
  when(tagged('thinking', {}), () => [{ kind: 'thought' }]),
  toolCall,
)

const fromUser = (record: t.TypeOf<typeof User>): readonly Entry[] => {
  const { content } = record.message
  const texts = textsOf(content)
  if (OWN_PROMPTS.includes(record.origin?.kind ?? ''))
    return [{ kind: 'wrap-up', active: false }, stands('open')]
  if (record.origin?.kind === 'plugin' || (!record.origin && FROM_PLUGIN.test(texts[0] ?? '')))
    return [{ kind: 'user', text: texts.join('\n'), automatic: true }, stands('open')]
  if (record.isCompactSummary) return []
  if (record.isMeta) return fromMeta(record.usageLimitNote, texts)
  if (texts[0]?.startsWith('<local-command-stdout>')) return fromNotice(texts[0])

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
  when(Delegated, () => []),
  when(User, fromUser),
  when(Assistant, fromAssistant),
  when(Retry, fromRetry),
  when(tagged('system', { subtype: t.literal('compact_boundary') }), () => [
    { kind: 'compaction' },
  ]),
  when(tagged('system', { content: t.string }), ({ content }) => fromNotice(content)),
  when(tagged('custom-title', { customTitle: t.string }), (own) => noted('name', own.customTitle)),
  when(tagged('ai-title', { aiTitle: t.string }), ({ aiTitle }) => noted('title', aiTitle)),
  when(tagged('summary', { summary: t.string }), () => []),
  when(tagged('api-request-route', { provider: t.string }), ({ provider }) =>
    noted('provider', provider),
  ),
  when(t.type({ type: t.string, sessionId: t.string }), () => []),
)
