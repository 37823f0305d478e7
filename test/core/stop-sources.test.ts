// Where a stop is read from: a host's fields, a pasted screen, a log. And which window it names.
import { describe, expect, test } from 'vitest'
import { NOON, read } from './stop-evidence.ts'

const HOUR = 3_600_000
const SOON = NOON / 1000 + 3600

test.each([
  ['billing', 'Rate limit reached. Try again in 1h.', { error: 'billing_error' }],
  ['limit', 'Back on Monday', { error: 'rate_limit', apiError: 'usage_limit_reached' }],
  ['limit', 'Overloaded', { apiError: 'usage_limit_reached' }],
  ['other', 'Unable to connect', { error: 'server_error', apiError: 'tls_untrusted_ca' }],
  ['context', 'Quota exceeded', { codex_error_info: 'context_window_exceeded' }],
  ['transient', 'Please sign in again', { error: 'server_error' }],
  ['billing', 'Out of credits', { codex_error_info: 'usage_limit_exceeded' }],
  ['limit', '403 Weekly quota used up', { error: 'authentication_failed' }],
  ['limit', 'Rate limited', { error: 'a_new_name' }],
])("a host's name for a failure outranks its words: %s for %s with %j", (kind, text, payload) => {
  expect(read(text, { payload })?.kind).toBe(kind)
})

describe('the window that ran out', () => {
  test.each([
    ['5-hour', "You've hit your session limit"],
    ['5-hour', 'Usage limit reached for the past 5 hours'],
    ['5-hour', "You've hit your monthly spend limit · your 5-hour limit resets 3pm"],
    ['weekly', 'You reached your weekly (7-day) usage limit'],
    ['weekly Opus', 'Opus weekly limit reached'],
    ['Sonnet', "You've hit your Sonnet limit"],
    ['GPT-9-Mini', "You've hit your usage limit for GPT-9-Mini. Try later."],
    ['daily', 'Quota exceeded: RequestsPerDay'],
    ['monthly', 'Monthly quota exhausted'],
    ['per-minute', 'Rate limit reached on tokens per min (TPM)'],
    [undefined, 'Weekly/Monthly limit exhausted'],
    [undefined, 'Usage limit reached. Try again in 5 hours.'],
    [undefined, 'Monthly fee unpaid: insufficient balance'],
  ])('is %s in: %s', (window, text) => expect(read(text)?.window).toBe(window))

  const codex = (primary: number, secondary: number) => ({
    primary: { used_percent: primary, window_minutes: 300, resets_at: SOON },
    secondary: { used_percent: secondary, window_minutes: 10_080, resets_at: SOON + 9000 },
  })

  test.each([
    ['weekly Opus', { payload: { rateLimitType: 'seven_day_opus', resetsAt: SOON } }],
    ['5-hour', { headers: { 'anthropic-ratelimit-unified-representative-claim': 'five_hour' } }],
    ['5-hour', { payload: codex(100, 40) }],
    ['weekly', { payload: codex(100, 100) }],
    ['daily', { payload: codex(10, 10) }],
    [
      'weekly',
      { headers: { 'x-codex-b-used-percent': '100', 'x-codex-b-window-minutes': '10079' } },
    ],
  ])('is %s by the fields %j', (window, more) => {
    expect(read('Daily limit reached', more)?.window).toBe(window)
  })
})

describe('a notice pasted from a terminal', () => {
  const NOTICE = "You've hit your weekly limit · resets Mar 12, 11:50pm (America/Los_Angeles)"
  const clean = read(NOTICE)

  test('has a time to lose', () => expect(clean?.reset?.at).toBe(Date.parse('2026-03-13T06:50Z')))

  test.each(['\x1b[m', '\x1b[K', '\x1b(B', '\x1b[?25l', '\x1b]0;title\x07', '\\x1b[0m', '^[[1m'])(
    'reads the same with %j around each word',
    (code) => expect(read(NOTICE.replaceAll(' ', `${code} ${code}`))).toEqual(clean),
  )

  test('reads the same with cursor moves for spaces', () => {
    expect(read(NOTICE.replaceAll(' ', '\x1b[1C'))).toEqual(clean)
  })

  test.each(['', '│', '║', '▌', '|'])('reads the same wrapped at any column, inside %j', (edge) => {
    for (let column = 1; column < NOTICE.length; column++) {
      const lines = [NOTICE.slice(0, column), NOTICE.slice(column)]
      const text = lines.map((line) => (edge ? `${edge} ${line} ${edge}` : line)).join('\r\n')
      expect(read(text), text).toEqual(clean)
    }
  })
})

describe('of several stops in a log', () => {
  const SHORT = "You've hit your 5-hour limit · resets 2pm"
  const LONG = "You've hit your weekly limit · resets 6pm"

  test.each([
    ['on the next line', `${SHORT}\n${LONG}`],
    ['after timestamps', `[09:00:01] agent: ${SHORT}\nworking\n[11:00:01] agent: ${LONG}\n$`],
    ['after an empty account', `Credit balance is too low\n${LONG}`],
    ['far from both ends', `${SHORT}\n${'ok\n'.repeat(5000)}${LONG}\n${'ok\n'.repeat(5000)}`],
    ['before a bare repeat', `${SHORT}\n${LONG}\nError: 429 Too Many Requests`],
    ['before the exit that it caused', `${SHORT}\n${LONG}\nError: exit code 1`],
  ])('the last decides: %s', (_, log) => {
    expect(read(log)).toMatchObject({ window: 'weekly', reset: { at: NOON + 6 * HOUR } })
  })

  test('the last decides the kind too', () => {
    expect(read(`${LONG}\n2026-03-10T11:00:00Z ERROR 401 Unauthorized`)?.kind).toBe('auth')
  })
})
