import { describe, expect, test } from 'vitest'
import { askOf, dueAt, madeProgress, outlookOn, turnEndOf } from '../../core/index.ts'
import {
  failure,
  ledgerOf,
  left,
  limited,
  on,
  refused,
  resetAt,
  sent,
  served,
} from './quota-facts.ts'
import { triedEarly, usage, used } from './quota-facts.ts'
import { looked, outcomes, play, progressed, restored, stop, turn, WON } from './resume-stories.ts'
import {
  DAY,
  DUE,
  HOUR,
  MINUTE,
  QUEUED,
  RESUMED,
  ROUTE,
  SECOND,
  WAITING,
} from './resume-stories.ts'

const mine = (ending, id = 'first', at = 0) => ({
  kind: 'ended',
  end: { ...turn(ending, id, at), account: 'me' },
})
const known = (...facts) => ({ facts })
const set = (settings) => ({ settings })
const deferred = (until) => ({
  kind: 'deferred',
  admission: { kind: 'wait', until, why: 'refused' },
})
const ownFailure = (...args) => ({ ...failure(...args), agent: 'a' })
const NEWS = 'quota-changed'
const SENDS = ['tick', 'admitted', WON, looked('idle'), 'sent']
const STATED = mine(stop('limit', HOUR))
const BLIND = mine(stop('limit'))
const LIFTED = [MINUTE, known(served(MINUTE)), NEWS]
const EARLY = [STATED, ...LIFTED, ...SENDS]

test.for([
  ['a stated limit', [STATED], [limited(0, HOUR)]],
  ['a limit with no time', [BLIND], [refused(0, 5 * MINUTE, 'a')]],
  ['in a script too', [set({ maxHold: 1 }), BLIND], [refused(0, 5 * MINUTE, 'a')]],
  ['one that goes on', [known(refused(-9, 0)), BLIND], [refused(0, 5 * MINUTE, 'a', -9)]],
  [
    'a fault',
    [set({ retryFaults: false }), mine(stop('transient'))],
    [ownFailure(0, 'transient', 5 * MINUTE)],
  ],
  [
    'a fault after a resume',
    [STATED, DUE, ...SENDS, mine(stop('transient'), 'next')],
    [ownFailure(0, 'transient', DUE + 30 * SECOND)],
  ],
  ['billing', [mine(stop('billing'))], [ownFailure(0, 'billing')]],
  ['silence', [mine('silent')], [ownFailure(0, 'silent')]],
  ['a turn that was cut off', [mine('cut-off')], []],
  ['the host’s own retry', [mine({ ...stop('limit', HOUR), retryAt: HOUR })], [limited(0, HOUR)]],
  ['an unknown account', WAITING, []],
  [
    'its own try there',
    [...RESUMED, { kind: 'ended', end: turn(stop('limit', DAY)) }],
    [on({ account: '' }, limited(0, DAY))],
  ],
  ['a limit that is found', [{ ...STATED, kind: 'found' }], [limited(0, HOUR)]],
  ['or restored', [STATED, restored()], [limited(0, HOUR)]],
  ['but not once it is over', [STATED, HOUR, restored()], []],
  ['nor of an unknown account', [...WAITING, restored()], []],
  [
    'billing that is found',
    [{ ...mine(stop('billing')), kind: 'found' }],
    [ownFailure(0, 'billing')],
  ],
  ['but no other old failure', [{ ...mine(stop('other')), kind: 'found' }], []],
  [
    'a refused early try',
    [...EARLY, mine(stop('limit'), 'next', MINUTE)],
    [limited(MINUTE, HOUR), triedEarly(MINUTE)],
  ],
  [
    'one that states a time',
    [...EARLY, mine(stop('limit', DAY), 'next', MINUTE)],
    [limited(MINUTE, DAY), triedEarly(MINUTE)],
  ],
  [
    'one in a backoff',
    [BLIND, ...LIFTED, ...SENDS, mine(stop('limit'), 'next', MINUTE)],
    [refused(MINUTE, 5 * MINUTE, 'a'), triedEarly(MINUTE)],
  ],
  [
    'an early try that meets billing',
    [...EARLY, mine(stop('billing'), 'next')],
    [ownFailure(0, 'billing')],
  ],
  [
    'the end of its turn in the queue',
    [STATED, DUE, known(sent(DUE, true, 'a')), ...SENDS, progressed(DUE)],
    [served(DUE)],
  ],
  [
    'or a finish',
    [STATED, DUE, known(sent(DUE, true, 'a')), ...SENDS, mine('finished', 'next')],
    [served(DUE)],
  ],
  [
    'or any other end',
    [STATED, DUE, known(sent(DUE, true, 'a')), ...SENDS, mine('cut-off', 'next')],
    [left(DUE)],
  ],
  ['not of another’s', [STATED, DUE, known(sent(DUE)), ...SENDS, progressed(DUE)], []],
  ['nor before it is over', [STATED, DUE, known(sent(DUE, true, 'a')), ...SENDS], []],
  ['a turn that came too late', [known(sent(0, true, 'a')), 'admitted'], [left(0)]],
])('what the ledger learns from %s', ([, story, facts]) => {
  expect(play(story).effects.flatMap((effect) => effect.facts ?? [])).toEqual(facts)
})

test.for([
  ['is told no time takes the known reset', [known(limited(0, HOUR)), BLIND], DUE],
  ['even if that is learnt later', [BLIND, known(limited(1, MINUTE)), NEWS], MINUTE + SECOND],
  [
    'is told an earlier time takes a full window’s',
    [known(usage(0, used(100, DAY))), STATED],
    DAY + SECOND,
  ],
  [
    'keeps its own when they differ by a minute',
    [STATED, known(limited(1, HOUR + MINUTE)), NEWS],
    DUE,
  ],
  [
    'has no known account takes none',
    [known(on({ account: '' }, limited(1, DAY))), ...WAITING, NEWS],
    DUE,
  ],
  ['met a fault takes none', [known(limited(0, HOUR)), mine(stop('transient'))], 5 * MINUTE],
  ['backs off from one too far away', [BLIND, known(limited(1, 9 * DAY)), NEWS], 5 * MINUTE],
  [
    'unless the user armed it',
    [set({ automatic: false }), STATED, 'resume-when-renewed', known(limited(1, 9 * DAY)), NEWS],
    9 * DAY + SECOND,
  ],
  [
    'goes to another model takes none',
    [{ ...BLIND, relief: { model: 'b/c', until: 7, basis: 'text' } }, known(limited(1, DAY)), NEWS],
    7,
  ],
  ['sees a neighbour served comes forward', [STATED, ...LIFTED], MINUTE],
  ['does so from a backoff', [mine(stop('transient')), ...LIFTED], MINUTE],
  ['and from ten minutes', [mine(stop('limit', 10 * MINUTE)), ...LIFTED], MINUTE],
  [
    'but not from less',
    [1, mine(stop('limit', 10 * MINUTE), 'first', 1), ...LIFTED],
    10 * MINUTE + SECOND,
  ],
  [
    'nor with no known account',
    [...WAITING, MINUTE, known(on({ account: '' }, served(MINUTE))), NEWS],
    DUE,
  ],
  ['nor with its last resume', [set({ maxResumes: 1 }), STATED, ...LIFTED], DUE],
  [
    'nor on its way to another model',
    [{ ...STATED, relief: { model: 'b/c', until: DAY, basis: 'text' } }, ...LIFTED],
    DAY,
  ],
  ['nor on news from before it was opened', [STATED, MINUTE, restored(), ...LIFTED], DUE],
  ['nor after a newer limit', [STATED, ...LIFTED, known(refused(MINUTE, null)), NEWS], DUE],
  [
    'nor within 15 minutes of a refused try',
    [STATED, known(triedEarly(1)), ...LIFTED],
    15 * MINUTE + 1,
  ],
  [
    'nor before a guard allows',
    [STATED, ...LIFTED, 'tick', deferred(2 * MINUTE), NEWS],
    2 * MINUTE,
  ],
  ['is refused early gets its wait back', [...EARLY, mine(stop('limit'), 'next', MINUTE)], DUE],
  ['or its backoff', [BLIND, ...LIFTED, ...SENDS, mine(stop('limit'), 'next', MINUTE)], 5 * MINUTE],
  [
    'or the next step, if that is past',
    [BLIND, ...LIFTED, ...SENDS, 5 * MINUTE, mine(stop('limit'), 'next', MINUTE)],
    10 * MINUTE,
  ],
  [
    'meets a fault early tries again soon',
    [...EARLY, mine(stop('transient'), 'next', MINUTE)],
    MINUTE + 30 * SECOND,
  ],
])('an agent that %s', ([, story, due]) => {
  expect(dueAt(play(story).state)).toBe(due)
})

test('an early try uses no attempt, but is a resume', () => {
  const counts = { attempts: 0, fruitless: 0, resumes: 1, waited: MINUTE }
  expect(play(EARLY).state.counts).toEqual(counts)
  expect(play([BLIND, ...LIFTED, ...SENDS]).state.counts).toEqual(counts)
})

test('a borrowed reset comes with its window', () => {
  const weekly = mine({ kind: 'stopped', stop: { ...stop('limit').stop, window: 'weekly' } })
  const stopAfter = (...story) => play(story).state.phase.end.ending.stop
  expect(stopAfter(known(limited(0, HOUR, 'daily')), weekly)).toMatchObject({
    reset: resetAt(HOUR),
    window: 'daily',
  })
  expect(stopAfter(known(limited(0, HOUR)), weekly).window).toBe('weekly')
  expect(
    stopAfter(weekly, known(limited(1, HOUR)), NEWS, known(limited(2, DAY)), NEWS),
  ).not.toHaveProperty('window')
  expect(stopAfter(known(limited(0, HOUR)), { ...BLIND, kind: 'found' }).reset).toEqual(
    resetAt(HOUR),
  )
})

describe('a wait', () => {
  const HELD = set({ maxHold: 2 * HOUR })
  const TOO_LONG = ['offered too-long', 'gave-up too-long']
  const refusal = { kind: 'deferred', admission: { kind: 'refuse', why: 'failed' } }
  outcomes([
    [
      'says when it takes a known reset',
      [BLIND, known(limited(1, HOUR)), NEWS],
      'waiting',
      'waiting',
    ],
    ['gives up if that is past its hold', [HELD, BLIND, known(limited(1, DAY)), NEWS], ...TOO_LONG],
    ['or if a guard puts it past that', [HELD, ...QUEUED, deferred(2 * HOUR + 1)], ...TOO_LONG],
    ['but not up to it', [HELD, ...QUEUED, deferred(2 * HOUR)], 'waiting'],
    ['gives up if a guard refuses', [...QUEUED, refusal], 'offered held', 'gave-up guard'],
    [
      'is not sent early on news that is gone',
      [STATED, ...LIFTED, 'tick', known(refused(MINUTE, null)), 'admitted'],
      'waiting',
    ],
    ['outlasts a turn that the host began', [...WAITING, 'started'], 'waiting'],
    ['which ends a mere offer', ['off', ...WAITING, 'started'], 'idle'],
  ])

  test('that is put off says why', () => {
    expect(play([...QUEUED, deferred(DAY)]).state.phase).toMatchObject({
      heldBy: 'refused',
      earlyAt: null,
    })
  })

  test('asks on the route that it will be sent on', () => {
    const route = { account: 'you', provider: 'b', model: 'c' }
    const relief = { model: 'b/c', until: 0, basis: 'text' }
    expect(askOf(play([STATED]).state)).toMatchObject({
      purpose: 'resume',
      agent: 'a',
      route: ROUTE,
      afterFault: false,
      isDue: false,
    })
    expect(askOf(play([{ ...STATED, relief: { ...relief, route } }, 'tick']).state)).toMatchObject({
      route,
      isDue: true,
    })
    expect(askOf(play([{ ...STATED, relief }]).state).route.model).toBe('b/c')
    expect(askOf(play(RESUMED).state)).toBeNull()
  })
})

test('waits are woken by a new reset or a reply, and by nothing else', () => {
  const outlook = (...facts) => outlookOn(ledgerOf([limited(0, HOUR), ...facts]), ROUTE, 0)
  expect(outlook(limited(1, HOUR + SECOND), sent(2))).toBe(outlook())
  const changes = [[], [limited(1, DAY)], [served(1)], [served(2)]]
  expect(new Set(changes.map((facts) => outlook(...facts))).size).toBe(4)
})

const [USER, TOOL] = [
  { kind: 'user', text: 'Go' },
  { kind: 'tool', name: 'read', status: 'completed' },
]

test.for([
  ['it finished', { items: [] }, 'finished', 'other', true],
  ['it called a tool', { items: [USER, { kind: 'thought' }, TOOL] }, 'stopped', 'user', true],
  ['the call was in an earlier turn', { items: [TOOL, USER] }, 'stopped', 'turnkeeper', false],
  ['it only thought', { items: [USER, { kind: 'thought' }] }, 'stopped', 'user', false],
  ['no message began it', { items: [USER, TOOL] }, 'stopped', 'other', false],
  ['the host says so', { items: [], progressed: true }, 'stopped', 'other', true],
  ['the host says not', { items: [TOOL], progressed: false }, 'stopped', 'user', false],
])('whether a turn made progress when %s', ([, told, kind, by, made]) => {
  expect(madeProgress(told, { kind }, by)).toBe(made)
})

test('a turn is judged with its route, and its transcript if there is one', () => {
  const told = { items: [USER], outcome: { kind: 'unknown' }, endedAt: 5, zone: 'UTC' }
  const recorded = { ...told, outcome: { kind: 'truncated' } }
  expect(turnEndOf('t', ROUTE, told)).toEqual({
    ...ROUTE,
    id: 't',
    at: 5,
    ending: { kind: 'silent' },
  })
  expect(turnEndOf('t', ROUTE, told, recorded).ending.kind).toBe('cut-off')
})

describe('a guard that holds a due wait', () => {
  const quiet = (until) => ({
    kind: 'deferred',
    admission: { kind: 'wait', until, why: 'quietHours' },
  })
  outcomes([
    ['says so', [...QUEUED, quiet(DAY)], 'waiting', 'held'],
    ['says so once', [...QUEUED, quiet(DAY), DAY, 'tick', quiet(DAY + HOUR)], 'waiting'],
    ['says nothing if the time stays', [...QUEUED, quiet(DUE)], 'waiting'],
  ])
})

test('only a passing fault waits behind an outage', () => {
  const asks = [stop('transient'), stop('limit')].map((ending) => askOf(play([mine(ending)]).state))
  expect(asks.map(({ afterFault }) => afterFault)).toEqual([true, false])
})

test('an agent that was overtaken while its look hung leaves the queue', () => {
  const overtaken = [STATED, DUE, 'tick', 'admitted', WON, known(sent(DUE + MINUTE))]
  const learnt = (event) => play([...overtaken, event]).effects.flatMap(({ facts = [] }) => facts)
  expect(learnt(looked('running'))).toEqual([left(DUE)])
  expect(learnt(looked('archived'))).toEqual([])
})

describe('a guard on spending that first holds a wait when it is due', () => {
  const held = (until, why = 'reserve') => ({
    kind: 'deferred',
    admission: { kind: 'wait', until, why },
  })
  outcomes([
    ['says so', [...QUEUED, held(2 * HOUR)], 'waiting', 'held'],
    ['says nothing if it delays nothing', [...QUEUED, held(DUE)], 'waiting'],
    ['says so only once', [...QUEUED, held(2 * HOUR), 2 * HOUR, 'tick', held(3 * HOUR)], 'waiting'],
  ])
})

test('a resume gives way to an outage only if a fault stopped it', () => {
  expect(askOf(play([mine(stop('transient'))]).state).afterFault).toBe(true)
  expect(askOf(play(WAITING).state).afterFault).toBe(false)
})

test('an agent that is overtaken before it sends leaves the queue, dated before the next try', () => {
  const overtaken = [...QUEUED, 'admitted', WON, known(on({ account: '' }, sent(DUE)))]
  const { effects } = play([...overtaken, looked('running')])
  expect(effects.flatMap(({ facts = [] }) => facts)).toMatchObject([{ kind: 'left', at: DUE - 1 }])
})
