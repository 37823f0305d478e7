import { expect, test } from 'vitest'
import { completionFailure, nextAttempt, setbackOf, usageIn } from '../../core/index.ts'

const MINUTE = 60_000
const HAIKU = { provider: 'claude', model: 'haiku' }
const LUNA = { provider: 'codex', model: 'gpt-6-luna' }

const attempt = (plan, known) =>
  nextAttempt(plan, { automatic: true, setbacks: [], failures: [], now: 0, ...known })

test.for([
  ['limit', 'limited'],
  ['billing', 'limited'],
  ['auth', 'not-logged-in'],
  ['transient', 'failed'],
  [null, 'failed'],
])('a refusal of kind %s means %s', ([stop, kind]) => {
  expect(completionFailure(stop && { kind: stop }, 'No.')).toEqual({ kind, detail: 'No.' })
})

test.for([
  ['not-installed', 'pass'],
  ['not-logged-in', 'pass'],
  ['limited', 'pass'],
  ['timed-out', 'pass'],
  ['unsafe', 'pass'],
  ['unreadable', 'ask'],
  ['other-endpoint', 'ask'],
  ['failed', 'ask'],
])('for ten minutes after %s, the move for that provider is %s', ([kind, move]) => {
  const failures = [setbackOf({ ...HAIKU, model: 'sonnet' }, { kind }, 0)]
  const moveFor = (model, now) => attempt({ models: [model] }, { failures, now }).kind
  expect(moveFor(HAIKU, 10 * MINUTE - 1)).toBe(move)
  expect(moveFor(HAIKU, 10 * MINUTE)).toBe('ask')
  expect(moveFor(LUNA, 0)).toBe('ask')
})

test('a provider at 90% is passed over, and not named as held back', () => {
  const usage = { claude: 90 }
  const setback = { model: HAIKU, kind: 'nearly-spent', detail: '', at: 0 }
  expect(attempt({ models: [HAIKU] }, { usage })).toEqual({ kind: 'pass', setback })
  expect(attempt({ models: [], heldBack: HAIKU }, { usage }).heldBack).toBeNull()
})

test.for([
  [{ 'anthropic-ratelimit-unified-5h-utilization': '0.25' }, 25],
  [{ 'Anthropic-Ratelimit-Unified-7d_opus-Utilization': '0.5' }, 50],
  [{ 'x-codex-primary-used-percent': '40', 'x-codex-secondary-used-percent': '95' }, 95],
  [{ 'x-codex-primary-used-percent': '40', 'content-type': 'text/plain' }, 40],
  [{ 'anthropic-ratelimit-unified-overage-utilization': '0.9' }, 0],
  [{ 'content-length': '99' }, 0],
  [{}, 0],
])('the headers %j show a usage of %i', ([headers, percent]) => {
  expect(usageIn(headers)).toBe(percent)
})
