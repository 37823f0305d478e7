import { describe, expect, test } from 'vitest'
import type { Evidence } from '../../core/index.ts'
import { NOON, read } from './stop-evidence.ts'

const resetOf = (text: string, more?: Partial<Evidence>) => read(`429 ${text}`, more)?.reset ?? null

const secondsOf = (text: string, more?: Partial<Evidence>) => {
  const reset = resetOf(text, more)
  return reset && (reset.at - NOON) / 1000
}

const epochIn = (seconds: number): number => NOON / 1000 + seconds

describe('a delay in words', () => {
  test.each([
    ['Try again in 2 hours and 30 minutes', 9000, 'coarse'],
    ['Resets in 1wk 2d', 777_600, 'coarse'],
    ['Please wait for 1,200 seconds', 1200, 'second'],
    ['Retry in 1m2.5s', 62.5, 'second'],
    ['Try again in ~42 min', 2520, 'approximate'],
    ['Try again in about an hour', 3600, 'approximate'],
    ['Try again in 30-60 seconds', 60, 'second'],
    ['Retry after 45', 45, 'second'],
    ['Replenished in 1.02:00:05', 93_605, 'second'],
    ['retry_delay { seconds: 44 }', 44, 'second'],
    ['5 minutes until reset', 300, 'coarse'],
    ['请在 30 分钟后重试', 1800, 'coarse'],
    ['30秒後に再試行してください', 30, 'second'],
    ['Inténtalo de nuevo en 2 minutos', 120, 'coarse'],
  ])('%s', (text, seconds, precision) => {
    expect(resetOf(text)).toEqual({ at: NOON + seconds * 1000, source: 'text', precision })
  })
})

describe('a date or clock time', () => {
  test.each([
    ['resets 3pm', '2026-03-10T15:00Z'],
    ['resets 9am', '2026-03-11T09:00Z'],
    ['resets 11:30am', '2026-03-10T11:30Z'],
    ['resets 8pm (Asia/Tokyo)', '2026-03-10T11:00Z'],
    ['resets at midnight Pacific time', '2026-03-11T07:00Z'],
    ['resets at 9:10 PM GMT+5:30', '2026-03-10T15:40Z'],
    ['resets Mon 12:00am', '2026-03-16T00:00Z'],
    ['resets tomorrow at 1pm', '2026-03-11T13:00Z'],
    ['resets Jan 2, 9am', '2027-01-02T09:00Z'],
    ['resets on 2026-04-01', '2026-04-01T00:00Z'],
    ['resets 03/04/2026, 10:00', '2026-04-03T10:00Z'],
    ['resets 13 апр. 2026 г., 10:36', '2026-04-13T10:36Z'],
    ['resets 3월 13일 오후 1:05', '2026-03-13T13:05Z'],
    ['resets Fri Mar 13 13:00:00 UTC 2026', '2026-03-13T13:00Z'],
    ['resets at 2026-03-31 23:00:00 +0800 CST', '2026-03-31T15:00Z'],
    ['Your limit will reset at 2026-03-11 09:00:00', '2026-03-11T01:00Z'],
  ])('%s', (text, instant) => expect(resetOf(text)?.at).toBe(Date.parse(instant)))

  test("an ambiguous abbreviation counts only if it fits the user's zone", () => {
    expect(secondsOf('resets 9pm CST', { zone: 'Asia/Shanghai' })).toBe(3600)
    expect(secondsOf('resets 9pm CST', { zone: 'Europe/Paris' })).toBeNull()
  })
})

test.each([
  'Try again in a moment',
  'Come back tomorrow',
  'Limit: 50 per 86400s',
  'Limits reset every 5h',
  'Please wait, the most is 10 requests in 1 minute',
  'Retrying in 4 seconds… (attempt 4/10)',
  'Logged at 2026-03-10T13:00:00Z',
  'resets Feb 30, 3pm',
  'resets 25:61',
  'resets on 13 Brumaire at 3pm',
  'resets 3pm (Mars/Olympus)',
  'resets 3pm WAT',
  'Try again in 9999 days',
])('no time is invented for: %s', (text) => expect(resetOf(text)).toBeNull())

describe('of several sources', () => {
  const window = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '700' }

  test('the most trusted decides', () => {
    const text = 'Server requested 400s retry delay. Try again in 500s. Resets at 12:10.'
    const payload = { resets_in_seconds: 300 }
    const retry = { ...window, 'Retry-After': '200' }
    const headers = { ...retry, 'retry-after-ms': '100000' }
    expect([
      secondsOf(text, { payload, headers }),
      secondsOf(text, { payload, headers: retry }),
      secondsOf(text, { payload, headers: window }),
      secondsOf(text, { headers: window }),
      secondsOf('Resets at 12:10. Try again in 500s.', { headers: window }),
      secondsOf('Resets at 12:10.', { headers: window }),
      secondsOf('', { headers: window }),
    ]).toEqual([100, 200, 300, 400, 500, 600, 700])
  })

  test('a precise one replaces a rounded one that it agrees with', () => {
    expect(resetOf('Try again in ~12 min', { headers: window })).toEqual({
      at: NOON + 700_000,
      source: 'header',
      precision: 'second',
    })
  })
})

describe('headers', () => {
  const gauged = (name: string, remaining: number, reset: string) => ({
    [`x-ratelimit-remaining-${name}`]: String(remaining),
    [`x-ratelimit-reset-${name}`]: reset,
  })

  test.each([
    [{ ...gauged('requests', 0, '1s'), ...gauged('tokens', 9, '6m0s') }, 1],
    [{ ...gauged('requests', 0, '1s'), ...gauged('tokens', 0, '6m0s') }, 360],
    [gauged('tokens', 9, '6m0s'), null],
    [{ ratelimit: '"api";r=0;t=55' }, 55],
    [{ 'retry-after': 'Tue, 10 Mar 2026 12:05:00 GMT' }, 300],
    [{ 'retry-after': '0', 'x-ratelimit-reset-tokens': '-1' }, null],
  ])('%j', (headers, seconds) => expect(secondsOf('', { headers })).toBe(seconds))

  test('make no limit of another failure, and give it no reset', () => {
    const headers = { 'retry-after': '30', ...gauged('tokens', 0, '6m0s') }
    expect(read('Odd', { headers })).toMatchObject({ kind: 'other', reset: null })
    expect(read('Overloaded', { headers })?.reset?.at).toBe(NOON + 30_000)
    expect(read('Overloaded', { headers: gauged('tokens', 0, '6m0s') })?.reset).toBeNull()
  })
})

describe('a payload', () => {
  const codex = (primary: number, secondary: number, reopensIn = 1000) => ({
    codex_error_info: 'usage_limit_exceeded',
    rate_limits: {
      primary: { used_percent: primary, resets_at: epochIn(reopensIn) },
      secondary: { used_percent: secondary, resets_at: epochIn(90_000) },
    },
  })
  const limit = (seconds: number) => ({ kind: 'limit', reset: { at: NOON + seconds * 1000 } })

  test('records an epoch that beats the text', () => {
    const quotaLimits = { status: 'rejected', resetsAt: epochIn(77), overageResetsAt: epochIn(999) }
    expect(resetOf('resets 5pm', { payload: { error: 'rate_limit', quotaLimits } })).toEqual({
      at: NOON + 77_000,
      source: 'payload',
      precision: 'second',
    })
  })

  test('gives the latest of its exhausted windows, and no other', () => {
    const text = 'Try again at 1:00 PM.'
    expect(read(text, { payload: codex(100, 41) })).toMatchObject(limit(1000))
    expect(read(text, { payload: codex(100, 100) })).toMatchObject(limit(90_000))
    expect(read(text, { payload: codex(99, 41) })).toMatchObject(limit(3600))
    expect(read(text, { payload: codex(100, 41, -5000) })).toMatchObject(limit(3600))
  })

  test('with an exhausted window explains missing credits or silence, but not a fault', () => {
    const payload = { rate_limits: codex(100, 41).rate_limits }
    expect(read('Out of credits', { payload })).toMatchObject(limit(1000))
    expect(read('', { payload })).toMatchObject(limit(1000))
    expect(read('Connection lost', { payload })).toMatchObject({ kind: 'transient', reset: null })
  })

  test.each(['Out of credits', 'Check your plan and billing', 'To use this, upgrade to Plus'])(
    'coded as a limit does not outrank: %s',
    (text) => expect(read(text, { payload: codex(5, 5) })?.kind).toBe('billing'),
  )

  test('is read through Errors, strings of JSON, cycles and getters that throw', () => {
    const cause = new Error(JSON.stringify({ type: 'usage_limit_reached', resets_in_seconds: 9 }))
    const payload = {
      get broken(): never {
        throw new Error('no')
      },
      cause,
    }
    cause.cause = payload
    expect(read('Failed', { payload })).toMatchObject(limit(9))
  })

  test('gives its status, but not the request that it carries', () => {
    const payload = { info: { http_status_code: 401 }, request: { body: 'rate limit' } }
    expect(read('Failed', { payload })?.kind).toBe('auth')
  })
})
