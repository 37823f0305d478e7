import { expect, test } from 'vitest'
import { usageInCodex, usageInHeaders, usageInPaseo } from '../../core/index.ts'
import { used } from './quota-facts.ts'

const free = (...windows) => ({ windows, paid: false })
const paid = (...windows) => ({ windows, paid: true })
const inferred = (...windows) => ({ ...paid(...windows), inferred: true })
const prefixed = (prefix) => (headers) =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [prefix + name, value]))
const anthropic = prefixed('Anthropic-Ratelimit-Unified-')
const codex = prefixed('x-codex-')

test.for([
  [anthropic({ '5h-utilization': '0.57', '5h-reset': '99' }), free(used(57, 99_000))],
  [anthropic({ '7d_opus-utilization': '1.02' }), free(used(102, null, 10_080, 'opus'))],
  [anthropic({ '5h-utilization': '1', 'overage-in-use': 'true' }), paid(used(100, null))],
  [anthropic({ 'overage-in-use': 'true' }), paid()],
  [anthropic({ 'overage-utilization': '0.9', 'overage-in-use': 'false' }), null],
  [anthropic({ '5h-utilization-x': '0.9', '5h-utilization': ' ', '7d-utilization': '-1' }), null],
  [{ 'x-anthropic-ratelimit-unified-5h-utilization': '0.9' }, null],
  [
    codex({
      'primary-used-percent': '0',
      'primary-window-minutes': '300',
      'primary-reset-at': '9',
    }),
    free(used(0, 9000)),
  ],
  [codex({ 'secondary-used-percent': '0', 'secondary-window-minutes': '0' }), null],
  [
    codex({ 'secondary-used-percent': '100', 'credits-has-credits': 'True' }),
    inferred(used(100, null, null)),
  ],
  [
    codex({ 'primary-used-percent': '100', 'credits-has-credits': 'False' }),
    free(used(100, null, null)),
  ],
  [codex({ 'primary-used-percent': '1e12' }), null],
  [{ 'content-length': '99' }, null],
])('the headers %j', ([headers, usage]) => {
  expect(usageInHeaders(headers)).toEqual(usage)
})

const window = (percent, minutes = 300) => ({
  used_percent: percent,
  window_minutes: minutes,
  reset_at: 9,
})
const credits = { has_credits: true }

test.for([
  [
    'a frame',
    { rate_limits: { primary: window(99), secondary: null }, credits },
    free(used(99, 9000)),
  ],
  [
    'a frame on credits',
    { rate_limits: { primary: window(100), secondary: window(5, 10_080) }, credits },
    inferred(used(100, 9000), used(5, 9000, 10_080)),
  ],
  [
    'a rollout',
    { primary: { used_percent: '100', resets_at: 9 }, credits },
    inferred(used(100, 9000, null)),
  ],
  [
    'the daemon',
    {
      primary: { usedPercent: 100, windowDurationMins: 300, resetsAt: 9 },
      credits: { hasCredits: true },
    },
    inferred(used(100, 9000)),
  ],
  ['nonsense', { primary: { used_percent: true }, secondary: 7 }, null],
  ['nothing', null, null],
])('Codex’s usage in %s', ([, value, usage]) => {
  expect(usageInCodex(value)).toEqual(usage)
})

const paseo = (...windows) => usageInPaseo({ status: 'available', windows })

test.for([
  ['five_hour', 300, ''],
  ['session', 300, ''],
  ['18000s', 300, ''],
  ['Seven Day', 10_080, ''],
  ['weekly_model_opus', 10_080, 'opus'],
  ['gpt-6_spark:primary', null, 'gpt-6-spark'],
  ['secondary', null, ''],
  ['daily', 1440, ''],
  ['monthly', 43_200, ''],
  ['', null, ''],
])('Paseo’s window %j', ([id, minutes, models]) => {
  expect(paseo({ id, usedPct: 5 })).toEqual(free(used(5, null, minutes, models)))
})

test('Paseo’s figures may be what is left, and count only while they are available', () => {
  const resetsAt = '1970-01-01T00:00:09Z'
  expect(paseo({ id: '5h', remainingPct: 30, resetsAt })).toEqual(free(used(70, 9000)))
  expect(paseo({ id: '5h', usedPct: 1, resetsAt: 2001 }).windows[0].resetsAt).toBeNull()
  expect(paseo({ id: '5h' }, { usedPct: 1 }, null)).toBeNull()
  expect(usageInPaseo({ status: 'error', windows: [{ id: '5h', usedPct: 1 }] })).toBeNull()
  expect(usageInPaseo({ status: 'available' })).toBeNull()
})
