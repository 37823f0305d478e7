import { expect, test } from 'vitest'
import { completionFailure, nextAttempt, withFacts } from '../../core/index.ts'

const MINUTE = 60_000
const HAIKU = { provider: 'claude', model: 'haiku' }
const LUNA = { provider: 'codex', model: 'gpt-6-luna' }

const attempt = (plan, { facts, now = 0 }) =>
  nextAttempt(plan, {
    automatic: true,
    setbacks: [],
    offer: { accounts: { claude: 'me' } },
    ledger: withFacts({}, facts),
    now,
  })

const about = (model, fact) => ({
  route: { account: 'me', provider: 'claude', model },
  at: 0,
  ...fact,
})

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
  const facts = [about('sonnet', { kind: 'failed', cause: kind, detail: '', retryAt: 0 })]
  const moveFor = (model, now) => attempt({ models: [model] }, { facts, now }).kind
  expect(moveFor(HAIKU, 10 * MINUTE - 1)).toBe(move)
  expect(moveFor(HAIKU, 10 * MINUTE)).toBe('ask')
  expect(moveFor(LUNA, 0)).toBe('ask')
})

test('a provider at 90% is passed over, and not named as held back', () => {
  const windows = [{ minutes: 300, models: '', usedPercent: 90, resetsAt: null }]
  const facts = [about('', { kind: 'usage', windows, paid: false })]
  const setback = { model: HAIKU, kind: 'nearly-spent', detail: '', at: 0 }
  expect(attempt({ models: [HAIKU] }, { facts })).toEqual({ kind: 'pass', setback })
  expect(attempt({ models: [], heldBack: HAIKU }, { facts }).heldBack).toBeNull()
})

test('a model that is known to be limited is passed over', () => {
  const reset = { at: MINUTE, source: 'text', precision: 'second' }
  const facts = [about('haiku', { kind: 'limited', reset, window: null })]
  expect(attempt({ models: [HAIKU] }, { facts }).setback.kind).toBe('limited')
})

test('a rest concerns one vendor of a CLI that reaches several, and keeps its reason', () => {
  const facts = [about('a/big', { kind: 'failed', cause: 'unsafe', detail: 'why', retryAt: 0 })]
  const moveFor = (model) => attempt({ models: [{ ...HAIKU, model }] }, { facts, now: MINUTE })
  expect(moveFor('a/small').setback).toMatchObject({ kind: 'unsafe', detail: 'why', at: 0 })
  expect(moveFor('b/small').kind).toBe('ask')
})

test('a model whose use would be paid for is passed over as nearly spent', () => {
  const windows = [{ minutes: 300, models: '', usedPercent: 100, resetsAt: 60 * MINUTE }]
  const facts = [about('', { kind: 'usage', windows, paid: true })]
  expect(attempt({ models: [HAIKU] }, { facts }).setback.kind).toBe('nearly-spent')
})
