import * as t from 'io-ts'
import { Amount, firstOf, maybe, tagged, when } from '../transcripts/decode.ts'
import { failed, stands, type Entry } from '../transcripts/entry.ts'

const Result = tagged('result', {
  subtype: t.string,
  is_error: t.boolean,
  result: maybe(t.string),
  stop_reason: maybe(t.string),
  terminal_reason: maybe(t.string),
  api_error: maybe(t.string),
  api_error_status: maybe(t.number),
})

const Retry = tagged('system', {
  subtype: t.literal('api_retry'),
  retry_delay_ms: Amount,
  error: maybe(t.string),
  error_status: maybe(t.number),
  usage_limit: t.unknown,
})

const RateLimit = tagged('rate_limit_event', {
  rate_limit_info: t.type({
    rateLimitType: maybe(t.string),
    utilization: maybe(Amount),
    resetsAt: maybe(Amount),
  }),
})

const WINDOW_MINUTES = new Map([
  ['five_hour', 5 * 60],
  ['seven_day', 7 * 24 * 60],
])

/** `subtype` says "success" on API errors too, so `is_error` decides. */
const fromResult = (record: t.TypeOf<typeof Result>): readonly Entry[] => {
  if (record.terminal_reason?.startsWith('aborted')) return [stands('cancelled')]
  if (!record.is_error)
    return [stands(record.stop_reason === 'max_tokens' ? 'truncated' : 'completed')]
  const text = record.result ?? record.subtype
  return failed(text, { error: record.api_error }, record.api_error_status)
}

const fromRetry = (record: t.TypeOf<typeof Retry>): readonly Entry[] => {
  const { error, usage_limit, error_status: status, retry_delay_ms: retryIn } = record
  const failure = { text: '', status, payload: { error, usage_limit } }
  return [{ kind: 'outcome', outcome: { kind: 'failed', failure }, retryIn }]
}

const fromRateLimit = ({ rate_limit_info }: t.TypeOf<typeof RateLimit>): readonly Entry[] => {
  const { rateLimitType = '', utilization, resetsAt } = rate_limit_info
  const minutes = WINDOW_MINUTES.get(rateLimitType) ?? null
  const window = { minutes, models: '', resetsAt: resetsAt ? resetsAt * 1000 : null }
  const windows = utilization === undefined ? [] : [{ ...window, usedPercent: utilization * 100 }]
  return [{ kind: 'usage', windows, paid: false, payload: { rate_limit_info } }]
}

/** Translates the events that only `claude -p` prints. Its messages are as in a transcript. */
export const claudeOutput = firstOf(
  when(Result, fromResult),
  when(Retry, fromRetry),
  when(RateLimit, fromRateLimit),
)
