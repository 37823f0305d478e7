import { describe, expect, test } from 'vitest'
import {
  admit,
  isSameWindow,
  paidFor,
  usageInHeaders,
  warningFor,
  warningText,
} from '../../core/index.ts'
import { knowing, ledgerOf, on, usage, used } from './quota-facts.ts'
import {
  ended,
  looked,
  outcomes,
  play,
  progressed,
  spoke,
  stop,
  turn,
  WON,
} from './resume-stories.ts'
import { DAY, HOUR, MINUTE, ROUTE, SECOND } from './resume-stories.ts'

const paid = (...args) => ({ ...usage(...args), paid: true })
const FRESH = 15 * MINUTE

test.for([
  [
    'until the last full window resets',
    paid(0, used(100, HOUR), used(100, 2 * HOUR, 9), used(5, DAY, 7)),
    0,
    2 * HOUR,
  ],
  ['no longer', paid(0, used(100, HOUR)), HOUR, null],
  ['not unless the report says so', usage(0, used(100, HOUR)), 0, null],
  ['with no end, if no window is full', paid(0, used(5, HOUR)), FRESH - 1, Infinity],
  ['for as long as that is fresh', paid(0), FRESH, null],
  ['if it was said of the whole account', on({ model: '' }, paid(0)), 0, Infinity],
  ['but not of another model', on({ model: 'haiku' }, paid(0)), 0, null],
  ['if a full window names no reset', paid(0, used(100, null)), FRESH - 1, Infinity],
  ['until that is stale', paid(0, used(100, null)), FRESH, null],
])('requests are paid for %s', ([, fact, now, until]) => {
  expect(paidFor(ledgerOf([fact]), ROUTE, now)?.until ?? null).toBe(until)
})

test('extra usage lasts until the plan’s reset, if no header names the full window', () => {
  const headers = (more) =>
    Object.fromEntries(
      Object.entries({ reset: '9', ...more }).map(([name, value]) => [
        `anthropic-ratelimit-unified-${name}`,
        value,
      ]),
    )
  const extra = { 'overage-in-use': 'true', '7d-utilization': '0.5' }
  const week = used(50, null, 10_080)
  expect(usageInHeaders(headers(extra)).windows).toEqual([week, used(100, 9000, null)])
  expect(usageInHeaders(headers({ ...extra, '5h-utilization': '1' })).windows).toEqual([
    week,
    used(100, null),
  ])
  expect(usageInHeaders(headers({}))).toBeNull()
})

test.for([
  [0, 100, undefined],
  [10, 89, undefined],
  [10, 90, HOUR + SECOND],
])('a reserve of %i at %i%% holds a step until %s', ([reserve, percent, until]) => {
  const situation = knowing([usage(0, used(percent, HOUR))], 0, { reserve })
  expect(admit({ purpose: 'step', agent: 'a', route: ROUTE }, situation).until).toBe(until)
})

describe('between tool calls', () => {
  const mine = (...args) => ({ kind: 'ended', end: { ...turn(...args), account: 'me' } })
  const WORKING = [
    spoke(),
    mine(stop('limit', 1), 'first'),
    MINUTE,
    'tick',
    'admitted',
    WON,
    looked('idle'),
    'sent',
    progressed(MINUTE),
  ]
  const FULL = { facts: [paid(MINUTE, used(100, 9 * DAY))] }
  const STEP = { kind: 'between-tools', end: { ...ROUTE, id: 'step', at: MINUTE } }
  outcomes([
    ['work goes on if no guard objects', [...WORKING, STEP], 'idle'],
    ['as does the user’s own', [...WORKING, spoke(MINUTE), FULL, STEP], 'idle'],
    ['else it waits', [...WORKING, FULL, STEP], 'waiting', 'waiting'],
    ['once', [...WORKING, FULL, STEP, STEP], 'waiting'],
    [
      'but not with automatic mode off',
      [...WORKING, { settings: { automatic: false } }, FULL, STEP],
      'offered held',
      'gave-up guard',
    ],
    [
      'nor with no end in sight',
      [...WORKING, { facts: [paid(MINUTE)] }, STEP],
      'offered held',
      'gave-up guard',
    ],
    [
      'nor a day after the last message',
      [...WORKING, DAY, FULL, STEP],
      'offered held',
      'gave-up guard',
    ],
  ])

  const REPLY = { ...progressed(2), route: ROUTE }
  const paidAt = (at, more) => ({ facts: [{ ...paid(at, used(100, DAY)), ...more }] })
  test.for([
    ['a paid reply to the user', [spoke(1), paidAt(1), REPLY], true],
    ['not a free one', [spoke(1), REPLY, paidAt(3), mine(stop('transient'))], false],
    ['nor one that may have filled the window', [spoke(1), paidAt(2, { since: 2 }), REPLY], false],
    ['nor a payment before the message', [paidAt(1), spoke(1.5), REPLY], false],
    ['nor a reply with no message', [paidAt(1), REPLY], false],
    [
      'nor one whose route is not known',
      [spoke(1), paidAt(1), { ...REPLY, route: undefined }],
      false,
    ],
    ['nor one to a resume', [...WORKING, FULL, { ...REPLY, at: MINUTE + 1 }], false],
  ])('consent to pay: %s', ([, story, consents]) => {
    expect(play(story).state.user.paid).toBe(consents)
  })

  test('the wait is for the window’s reset, however far, and teaches the ledger no limit', () => {
    const { state, effects } = play([...WORKING, FULL, STEP, { kind: 'restored', agent: 'a' }])
    expect(state.phase.wait).toMatchObject({ until: 9 * DAY + 2 * SECOND, byUser: false })
    expect(effects).toEqual([])
  })
})

describe('a time that the user names', () => {
  const AT = { kind: 'arm-at', until: HOUR }
  outcomes([
    ['arms even a turn that was cut off', [ended('cut-off'), AT], 'waiting', 'waiting'],
    ['with automatic mode off', ['off', ended('cut-off'), AT, HOUR, 'tick'], 'queued'],
    [
      'but not one that the host will retry',
      [ended({ ...stop('limit'), retryAt: 9 }), AT],
      'offered not-armed',
    ],
  ])
})

describe('a warning', () => {
  const reading = (at, ...window) => ({ ...used(...window), at })
  const warned = (...args) => warningFor({}, ROUTE, reading(...args))

  test.for([
    ['not under 80%', [], reading(0, 79.9, HOUR), undefined],
    ['at 80%', [], reading(0, 80, HOUR), 80],
    ['once', [warned(0, 80, HOUR)], reading(1, 94, HOUR), undefined],
    ['and again at 95%', [warned(0, 80, HOUR)], reading(1, 95, HOUR), 95],
    ['not for a full window', [], reading(0, 100, HOUR), undefined],
    ['nor one that has reset', [], reading(HOUR, 80, HOUR), undefined],
    [
      'for each window',
      [warned(0, 80, HOUR), warned(0, 80, HOUR, 9, 'opus')],
      reading(1, 80, HOUR, 9),
      80,
    ],
    [
      'and remembers each',
      [warned(0, 80, HOUR), warned(1, 80, HOUR, 9), warned(1, 80, HOUR, 300, 'opus')],
      reading(2, 80, HOUR),
      undefined,
    ],
    ['anew after a reset', [warned(0, 80, HOUR)], reading(HOUR, 80, DAY), 80],
  ])('is given %s', ([, facts, now, level]) => {
    expect(warningFor(ledgerOf(facts), ROUTE, now)?.level).toBe(level)
  })

  test('takes a window with no reset to last its length, or five hours', () => {
    const isSame = (minutes, at) =>
      isSameWindow(reading(0, 1, null, minutes), reading(at, 1, null, minutes))
    expect([
      isSame(60, HOUR - 1),
      isSame(60, HOUR),
      isSame(null, 5 * HOUR - 1),
      isSame(null, 5 * HOUR),
    ]).toEqual([true, false, true, false])
  })

  test.for([
    [
      reading(HOUR, 80, 5 * HOUR),
      undefined,
      '5-hour 80%, resets 05:00 · about 15m left at this rate',
    ],
    [
      reading(HOUR, 80, 5 * HOUR),
      reading(55 * MINUTE, 79),
      '5-hour 80%, resets 05:00 · about 1h 40m left at this rate',
    ],
    [
      reading(HOUR, 80, 5 * HOUR),
      reading(56 * MINUTE, 79),
      '5-hour 80%, resets 05:00 · about 15m left at this rate',
    ],
    [
      reading(HOUR, 80, 5 * HOUR),
      reading(0, 80),
      '5-hour 80%, resets 05:00 · about 15m left at this rate',
    ],
    [reading(4 * HOUR, 80, 5 * HOUR), undefined, '5-hour 80%, resets 05:00 · enough at this rate'],
    [
      reading(50 * HOUR, 80, 7 * DAY, 10_080),
      undefined,
      'weekly 80%, resets Jan 8 00:00 · about 13h left at this rate',
    ],
    [reading(HOUR, 80.9, null, null), undefined, 'usage 80%'],
  ])('says how long the rest lasts (%#)', ([now, earlier, words]) => {
    expect(warningText(ROUTE, now, earlier, 'UTC')).toBe(`◦ claude ${words}`)
  })
})
