import { describe, expect, test } from 'vitest'
import * as core from '../../core/index.ts'
import { DAY, HOUR, MINUTE, SECOND, stop } from './resume-stories.ts'

const [HOME, SPARE, THIRD, TINY] = ['a/home', 'b/spare', 'c/third', 'd/tiny']
const NOW = 10 * DAY

/** The conversation takes 90% of each window, but more of the tiny one. */
const FLEET = {
  tokens: 900,
  models: [HOME, SPARE, THIRD, TINY].map((name) => ({
    name,
    contextWindow: name === TINY ? 999 : 1000,
  })),
}

const known = (model, wait, rest) => ({
  model,
  since: NOW,
  until: wait === null ? null : NOW + wait,
  basis: 'text',
  ...rest,
})
const atHome = (...limits) => ({ away: null, limits })
const away = (...limits) => ({ away: { home: HOME, effort: 'high', on: SPARE }, limits })

/** A limit whose wait, margin included, is this long. */
const limitFor = (wait) => stop('limit', NOW + wait - SECOND)

function afterStop(detour, ending, fallback, name = detour.away?.on ?? HOME) {
  const [provider, model] = name.split('/')
  const { settings } = core.readAutoresume({ autoresume: { fallback } })
  const { counts } = core.initialState('a')
  return core.afterStop(detour, { ending, provider, model }, counts, FLEET, settings, NOW)
}

const reliefs = (rows) =>
  test.for(rows)('%s', ([, detour, ending, fallback, model, wait = 0]) => {
    const { relief } = afterStop(detour, ending, fallback)
    expect(relief && [relief.model, relief.until]).toEqual(model && [model, NOW + wait])
  })

describe('when the user’s own model stops', () => {
  const LONG = limitFor(5 * HOUR)
  const BOTH = [SPARE, THIRD]
  reliefs([
    ['the first listed model goes on', atHome(), LONG, [THIRD, SPARE], THIRD],
    ['no other provider is used unasked', atHome(), LONG, [], null],
    ['ten minutes are sat out', atHome(), limitFor(10 * MINUTE), BOTH, null],
    ['so is a first backoff', atHome(), stop('limit'), BOTH, null],
    ['a reset beyond the longest wait is not', atHome(), limitFor(30 * DAY), BOTH, SPARE],
    ['nor is a fault’s long delay', atHome(), stop('transient', NOW + HOUR), BOTH, SPARE],
    ['a bad login is left to the user', atHome(), stop('auth'), BOTH, null],
    ['a model must exist and fit', atHome(), LONG, ['x/gone', TINY, SPARE], SPARE],
    ['a free model beats a limited one', atHome(known(SPARE, HOUR)), LONG, BOTH, THIRD],
    [
      'one that renews sooner is waited for',
      atHome(known(SPARE, HOUR)),
      LONG,
      [SPARE],
      SPARE,
      HOUR,
    ],
    ['one that renews no sooner is not', atHome(known(SPARE, 5 * HOUR)), LONG, [SPARE], null],
    ['nor one that is broken', atHome(known(SPARE, null)), LONG, [SPARE], null],
    ['nor one over a week away', atHome(known(SPARE, 8 * DAY)), limitFor(9 * DAY), [SPARE], null],
  ])

  test('nothing is noted if no fallback is listed', () => {
    expect(afterStop(atHome(), LONG, []).detour).toEqual(atHome())
  })

  test.for([
    ['a stated limit lasts as stated', LONG, HOUR, 5 * HOUR, 'header'],
    ['an unknown one lasts a backoff at least', stop('limit'), MINUTE, 5 * MINUTE, 'backoff'],
    ['or as long again as it has', stop('limit'), HOUR, HOUR, 'backoff'],
    ['up to the longest backoff', stop('limit'), DAY, 2 * HOUR, 'backoff'],
    ['a short stated one is believed', limitFor(MINUTE), HOUR, MINUTE, 'header'],
  ])('%s', ([, ending, age, wait, basis]) => {
    const since = NOW - age
    const before = atHome(known(THIRD, DAY), known(HOME, 0, { since }))
    expect(afterStop(before, ending, BOTH).detour).toEqual(
      atHome(known(THIRD, DAY), known(HOME, wait, { since, basis })),
    )
  })

  test.for([
    ['the stated reset of the model that is waited for', [known(SPARE, HOUR)], 'text'],
    [
      'else the stop’s own',
      [known(THIRD, HOUR), known(SPARE, HOUR, { basis: 'backoff' })],
      'header',
    ],
  ])('a relief rests on %s', ([, limits, basis]) => {
    expect(afterStop(atHome(...limits), LONG, [SPARE]).relief.basis).toBe(basis)
  })
})

describe('when a stand-in stops', () => {
  const AWAY = away(known(HOME, HOUR))
  reliefs([
    ['the user’s model comes first if free', away(), limitFor(DAY), [THIRD], HOME],
    ['even after a short limit', away(), limitFor(MINUTE), [THIRD], HOME],
    ['else the next listed one', AWAY, limitFor(DAY), [THIRD], THIRD],
    ['a short stated wait is sat out', AWAY, limitFor(MINUTE), [THIRD], null],
    ['a blind one is not', AWAY, stop('limit'), [THIRD], THIRD],
    ['a bad login waits for the user’s model', AWAY, stop('auth'), [], HOME, HOUR],
    ['as does silence', AWAY, { kind: 'silent' }, [], HOME, HOUR],
    ['a finished turn needs no relief', AWAY, { kind: 'finished' }, [THIRD], null],
  ])

  test('for good, it is noted as broken', () => {
    const broken = known(SPARE, null, { basis: 'backoff' })
    expect(afterStop(away(), stop('billing'), []).detour).toEqual(away(broken))
  })

  test('but the user has chosen another model, that one does not lead home', () => {
    expect(afterStop(away(), limitFor(DAY), [], THIRD).relief).toBeNull()
  })
})

describe('a detour', () => {
  test('remembers the user’s model and effort through every switch', () => {
    expect(core.afterSwitch(core.NO_DETOUR, HOME, 'high', SPARE)).toEqual(away())
    expect(core.afterSwitch(away(), SPARE, 'low', THIRD).away).toEqual({
      ...away().away,
      on: THIRD,
    })
  })

  test('ends at home, where broken stand-ins get another chance', () => {
    const detour = away(known(SPARE, null), known(THIRD, HOUR))
    expect(core.afterSwitch(detour, SPARE, 'low', HOME)).toEqual(atHome(known(THIRD, HOUR)))
  })

  test.for([
    ['once the limit is over', away(known(HOME, 0)), SPARE, FLEET, HOME],
    ['not before', away(known(HOME, 1)), SPARE, FLEET, null],
    ['not from a model that the user chose', away(), THIRD, FLEET, null],
    ['not if the conversation has outgrown it', away(), SPARE, { ...FLEET, tokens: 901 }, null],
    ['not if it never left', atHome(), HOME, FLEET, null],
  ])('leads home %s', ([, detour, current, fleet, home]) => {
    expect(core.homeIfFree(detour, current, fleet, NOW)).toBe(home)
  })

  test('is stored whole, or is damaged', () => {
    const stored = (detour) => core.detourFormat.read(core.detourFormat.write(detour))
    const detour = away(known(HOME, HOUR), known(THIRD, null, { basis: 'payload' }))
    expect(stored(detour).right).toEqual(detour)
    expect(stored({ ...detour, away: {} }).left).toBe('it is damaged')
    expect(stored({ ...detour, limits: [{}] }).left).toBe('it is damaged')
  })
})

test('the user can hand over to other providers’ models, the limited ones last', () => {
  expect(core.standIns(atHome(known(SPARE, HOUR), known(TINY, 0)), 'a', FLEET, NOW)).toEqual([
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
