import { expect, test } from 'vitest'
import { defaultResumeSettings as defaults, offersFor, planFor } from '../../core/index.ts'

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000]
const NONE = { attempts: 0, fruitless: 0, resumes: 0, waited: 0 }

const stop = (kind, at = null, precision = 'second') => ({
  kind: 'stopped',
  stop: { kind, rule: 'test', reset: at === null ? null : { at, source: 'text', precision } },
})
const plan = (ending, counts, settings) => {
  const { terms, ...rest } = planFor(ending, { ...defaults, ...settings }, 0, {
    ...NONE,
    ...counts,
  })
  return { ...rest, ...terms }
}

test.for([
  ['second', 0, SECOND],
  ['approximate', 0, 30 * SECOND],
  ['coarse', 0, MINUTE],
  ['coarse', 2 * MINUTE, 2 * MINUTE],
])('a %s reset with a grace of %i ms gets a margin of %i ms', ([precision, grace, margin]) => {
  expect(plan(stop('limit', HOUR, precision), {}, { grace })).toEqual({
    kind: 'wait',
    until: HOUR + margin,
    basis: 'text',
    attempt: 0,
  })
})

test('a reset that has passed is resumed now', () => {
  expect(plan(stop('limit', -HOUR)).until).toBe(0)
})

test.for([
  ['a limit with no reset', stop('limit')],
  ['a reset beyond the longest wait', stop('limit', 7 * DAY + 1)],
  ['a fault with no delay', stop('transient')],
])('%s backs off five times', ([, ending]) => {
  const plans = [0, 1, 2, 3, 4].map((attempts) => plan(ending, { attempts }))
  expect(plans.map(({ until }) => until / MINUTE)).toEqual([5, 15, 30, 60, 120])
  expect(plans.map(({ attempt }) => attempt)).toEqual([1, 2, 3, 4, 5])
  expect(plan(ending, { attempts: 5 })).toEqual({ kind: 'give-up', why: 'attempts' })
})

test('a reset exactly at the longest wait is waited for, whatever attempts are spent', () => {
  expect(plan(stop('limit', 7 * DAY), { attempts: 5, fruitless: 2 }).until).toBe(7 * DAY + SECOND)
})

test('after three false resets, a wait is the longer of the stated one and the backoff', () => {
  const counts = { fruitless: 3, attempts: 1 }
  expect(plan(stop('limit', MINUTE), counts)).toMatchObject({
    until: 15 * MINUTE,
    basis: 'backoff',
    attempt: 2,
  })
  expect(plan(stop('limit', HOUR), counts)).toMatchObject({
    until: HOUR + SECOND,
    basis: 'text',
    attempt: 2,
  })
})

test('500 resumes are the most between two messages', () => {
  expect(plan(stop('limit', HOUR), { resumes: 499 }).kind).toBe('wait')
  expect(plan(stop('limit', HOUR), { resumes: 500 })).toEqual({ kind: 'give-up', why: 'resumes' })
})

test('a held process waits only for a limit or a stated delay, within its budget', () => {
  const held = (ending, waited = 0) =>
    plan(ending, { waited }, { maxHold: HOUR, retryFaults: false })
  expect(held(stop('transient'))).toEqual({ kind: 'nothing' })
  expect(held(stop('transient', MINUTE)).kind).toBe('wait')
  expect(held(stop('limit'), 55 * MINUTE).kind).toBe('wait')
  expect(held(stop('limit'), 55 * MINUTE + 1)).toEqual({ kind: 'give-up', why: 'too-long' })
  expect(held(stop('limit', 9 * DAY))).toEqual({ kind: 'give-up', why: 'too-long' })
})

test.for([
  ['a limit that renews later', stop('limit', 30 * DAY), ['resume-when-renewed', 'handover']],
  ['a limit that has renewed', stop('limit', 0), ['continue', 'handover']],
  ['a limit with no reset', stop('limit'), ['continue', 'handover']],
  ['a transient fault', stop('transient', HOUR), ['continue']],
])('%s is offered', ([, ending, offers]) => {
  expect(offersFor(ending, 0)).toEqual(offers)
})

test.for([
  [{ kind: 'silent' }, ['continue', 'handover']],
  [{ kind: 'cut-off' }, ['continue']],
  [stop('billing'), ['continue', 'handover']],
  ...['auth', 'context'].map((kind) => [stop(kind), []]),
  [stop('other'), ['continue']],
  ...['finished', 'interrupted', 'awaiting-user'].map((kind) => [{ kind }, []]),
])('%j is never waited for', ([ending, offers]) => {
  expect(plan(ending)).toEqual({ kind: 'nothing' })
  expect(offersFor(ending, 0)).toEqual(offers)
})

test('a limit that the agent is waiting out by itself is left to it', () => {
  expect(plan({ ...stop('limit', HOUR), retryAt: HOUR })).toEqual({ kind: 'nothing' })
})

test('nothing is offered until the agent’s own retry is due', () => {
  const ending = { ...stop('limit', HOUR), retryAt: HOUR }
  expect(offersFor(ending, HOUR - 1)).toEqual([])
  expect(offersFor(ending, HOUR)).toEqual(['continue', 'handover'])
})
