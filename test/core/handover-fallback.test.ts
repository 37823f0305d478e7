import { describe, expect, test } from 'vitest'
import * as core from '../../core/index.ts'
import { failure, knowing, limited, refused, served } from './quota-facts.ts'
import { DAY, HOUR, MINUTE, SECOND, stop } from './resume-stories.ts'

const [HOME, SPARE, THIRD, TINY] = ['a/home', 'b/spare', 'c/third', 'd/tiny']
const NOW = 10 * DAY

const routeTo = (name) => ({ account: name[0], provider: name[0], model: name.slice(2) })

/** The conversation takes 90% of each window, but more of the tiny one. */
const CATALOGUE = {
  tokens: 900,
  models: [HOME, SPARE, THIRD, TINY].map((name) => ({
    name,
    route: routeTo(name),
    contextWindow: name === TINY ? 999 : 1000,
  })),
}

const of = (name, fact) => ({ ...fact, route: routeTo(name) })
const known = (name, wait) =>
  of(name, wait === null ? failure(NOW, 'auth') : limited(NOW, NOW + wait - SECOND))
const AT_HOME = { away: null }
const AWAY = { away: { home: HOME, effort: 'high', on: SPARE } }

/** A limit whose wait, margin included, is this long. */
const limitFor = (wait) => stop('limit', NOW + wait - SECOND)

function reliefFor(state, facts, ending, fallback, current = state.away?.on ?? HOME) {
  const { settings } = core.readAutoresume({ autoresume: { fallback } })
  const stopped = { end: { ending, at: NOW, ...routeTo(current) }, current, catalogue: CATALOGUE }
  return core.reliefFor(state, core.initialState('a'), stopped, knowing(facts, NOW, settings))
}

const reliefs = (state, rows) =>
  test.for(rows)('%s', ([, facts, ending, fallback, model, wait = 0]) => {
    const relief = reliefFor(state, facts, ending, fallback)
    expect(relief && [relief.model, relief.until]).toEqual(model && [model, NOW + wait])
  })

describe('when the user’s own model stops', () => {
  const LONG = limitFor(5 * HOUR)
  const BOTH = [SPARE, THIRD]
  const blindFor = (age) => of(HOME, refused(NOW - 1, null, 'a', NOW - age))
  reliefs(AT_HOME, [
    ['the first listed model goes on', [], LONG, [THIRD, SPARE], THIRD],
    ['no other provider is used unasked', [], LONG, [], null],
    ['ten minutes are sat out', [], limitFor(10 * MINUTE), BOTH, null],
    ['so is a first backoff', [], stop('limit'), BOTH, null],
    [
      'but not a limit that has already lasted longer',
      [blindFor(11 * MINUTE)],
      stop('limit'),
      BOTH,
      SPARE,
    ],
    ['nor one whose reset a neighbour knows', [known(HOME, HOUR)], stop('limit'), BOTH, SPARE],
    ['nor a reset beyond the longest wait', [], limitFor(30 * DAY), BOTH, SPARE],
    ['nor a fault’s long delay', [], stop('transient', NOW + HOUR), BOTH, SPARE],
    ['a bad login is left to the user', [], stop('auth'), BOTH, null],
    ['a model must exist and fit', [], LONG, ['x/gone', TINY, SPARE], SPARE],
    ['a free model beats a limited one', [known(SPARE, HOUR)], LONG, BOTH, THIRD],
    ['one that renews sooner is waited for', [known(SPARE, HOUR)], LONG, [SPARE], SPARE, HOUR],
    ['one that renews no sooner is not', [known(SPARE, 5 * HOUR)], LONG, [SPARE], null],
    ['nor one that is broken', [known(SPARE, null)], LONG, [SPARE], null],
    ['nor one over a week away', [known(SPARE, 7 * DAY + 1)], limitFor(9 * DAY), [SPARE], null],
    ['a week is', [known(SPARE, 7 * DAY)], limitFor(9 * DAY), [SPARE], SPARE, 7 * DAY],
  ])

  test('a relief has its route, and rests on that model’s reset, or else the stop’s', () => {
    const inText = {
      ...known(SPARE, HOUR),
      reset: { at: NOW + HOUR, source: 'text', precision: 'second' },
    }
    expect(reliefFor(AT_HOME, [inText], LONG, [SPARE])).toMatchObject({
      basis: 'text',
      route: routeTo(SPARE),
    })
    expect(reliefFor(AT_HOME, [], LONG, [SPARE]).basis).toBe('header')
    expect(reliefFor(AWAY, [], stop('limit'), []).basis).toBe('backoff')
  })

  test('the catalogue is not worth reading if no fallback is listed', () => {
    expect(core.mayFallBack(AT_HOME, { ending: LONG }, HOME, { fallback: [] })).toBe(false)
    expect(
      core.mayFallBack(AWAY, { ending: { kind: 'finished' } }, SPARE, { fallback: BOTH }),
    ).toBe(false)
  })
})

describe('when a stand-in stops', () => {
  const SHUT = [known(HOME, HOUR)]
  reliefs(AWAY, [
    ['the user’s model comes first if free', [], limitFor(DAY), [THIRD], HOME],
    ['even after a short limit', [], limitFor(MINUTE), [THIRD], HOME],
    ['else the next listed one', SHUT, limitFor(DAY), [THIRD], THIRD],
    ['a short stated wait is sat out', SHUT, limitFor(MINUTE), [THIRD], null],
    ['a blind one is not', SHUT, stop('limit'), [THIRD], THIRD],
    ['a bad login waits for the user’s model', SHUT, stop('auth'), [], HOME, HOUR],
    ['as does silence', SHUT, { kind: 'silent' }, [], HOME, HOUR],
    ['a finished turn needs no relief', SHUT, { kind: 'finished' }, [THIRD], null],
  ])

  test('but the user has chosen another model, that one does not lead home', () => {
    expect(reliefFor(AWAY, [], limitFor(DAY), [], THIRD)).toBeNull()
  })
})

describe('an agent on a stand-in', () => {
  test('remembers the user’s model and effort through every switch, until it is home', () => {
    expect(core.afterSwitch(AT_HOME, { name: HOME, effort: 'high' }, SPARE)).toEqual(AWAY)
    const from = { name: SPARE, effort: 'low' }
    expect(core.afterSwitch(AWAY, from, THIRD).away).toEqual({ ...AWAY.away, on: THIRD })
    expect(core.afterSwitch(AWAY, from, HOME)).toEqual(AT_HOME)
  })

  const blind = (ago, age) => of(HOME, refused(NOW - ago, null, 'a', NOW - ago - age))
  const VIRTUAL = { away: { ...AWAY.away, route: routeTo(THIRD) } }

  test.for([
    ['once the limit is over', AWAY, [known(HOME, 0)], true],
    ['not before', AWAY, [known(HOME, HOUR)], false],
    [
      'unless it has served a neighbour',
      AWAY,
      [known(HOME, HOUR), of(HOME, served(NOW + 1))],
      true,
    ],
    ['after as long again as an unknown limit had lasted', AWAY, [blind(HOUR, HOUR)], true],
    ['and no sooner', AWAY, [blind(HOUR - 1, HOUR)], false],
    ['up to the longest backoff', AWAY, [blind(2 * HOUR, DAY)], true],
    ['by the model that served a virtual one', VIRTUAL, [known(THIRD, HOUR)], false],
    ['not if the conversation has outgrown it', { away: { ...AWAY.away, home: TINY } }, [], false],
    ['not if it never left', AT_HOME, [], false],
  ])('goes home %s', ([, state, facts, does]) => {
    expect(core.isHomeFree('a', state, CATALOGUE, knowing(facts, NOW))).toBe(does)
  })

  test('is stored whole, or is damaged', () => {
    const stored = (state) => core.fallbackFormat.read(core.fallbackFormat.write(state))
    expect(stored(VIRTUAL).right).toEqual(VIRTUAL)
    for (const state of [
      {},
      { away: {} },
      { away: { ...AWAY.away, route: 1 } },
      { ...AWAY, limits: [{}] },
    ])
      expect(stored(state).left).toBe('it is damaged')
  })

  test('gives the ledger what version 1 knew', () => {
    const limits = [
      { model: HOME, since: 1, until: HOUR + SECOND },
      { model: SPARE, since: 2, until: null },
      { model: 'x/gone', since: 3, until: null },
    ]
    const reset = { at: HOUR, source: 'payload', precision: 'second' }
    expect(core.storedLimits({ limits }, CATALOGUE)).toEqual([
      { ...of(HOME, limited(1, HOUR)), reset },
      of(SPARE, failure(2, 'other')),
    ])
    expect(core.storedLimits(AWAY, CATALOGUE)).toEqual([])
  })
})

test('the user can hand over to other providers’ models, the limited ones last', () => {
  const situation = knowing([known(SPARE, HOUR), known(TINY, 0)], NOW)
  expect(core.standIns('a', 'a', CATALOGUE, situation)).toEqual([
    { model: THIRD, limited: false },
    { model: TINY, limited: false },
    { model: SPARE, limited: true },
  ])
})

test.for([
  [' a/big ', 'a/big'],
  ['A/BIG', 'a/Big'],
  ['a/small', undefined],
])('the model typed as %j is %s', ([typed, name]) => {
  const models = [{ name: 'a/Big' }, { name: 'a/big' }]
  expect(core.modelNamed({ models }, typed)).toBe(name)
})
