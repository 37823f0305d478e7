import { expect, test } from 'vitest'
import * as core from '../../core/index.ts'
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
import { DAY, HOUR, MINUTE, ROUTE } from './resume-stories.ts'

const WEEK = 10_080
const paid = (fact) => ({ ...fact, paid: true })

test.for([
  ['nothing', [], null],
  ['a stated reset', [limited(0, HOUR)], HOUR],
  ['the newest of them', [limited(1, HOUR), limited(0, DAY)], HOUR],
  ['which a refusal with no time does not erase', [limited(0, HOUR), refused(1, null)], HOUR],
  ['none that has passed', [limited(0, MINUTE)], null],
  ['none that a later reply disproves', [limited(0, HOUR), served(1)], null],
  ['but a reply that was already on its way does not', [limited(0, HOUR), served(0)], HOUR],
  ['nor one of another model', [limited(0, HOUR), on({ model: 'haiku' }, served(1))], HOUR],
  ['no other account’s', [on({ account: 'you' }, limited(0, HOUR))], null],
  ['the same account’s under another name', [on({ provider: 'mine' }, limited(0, HOUR))], HOUR],
  ['a full window', [usage(0, used(100, HOUR), used(99, DAY, WEEK))], HOUR],
  ['the latest of several', [usage(0, used(100, HOUR), used(100, DAY, WEEK))], DAY],
  ['in either order', [usage(0, used(100, DAY, WEEK), used(100, HOUR))], DAY],
  [
    'its own model’s',
    [usage(0, used(100, HOUR, WEEK, 'op'), used(100, DAY, WEEK, 'sonnet'))],
    HOUR,
  ],
  [
    'one that a later report leaves out',
    [usage(0, used(100, DAY, WEEK)), usage(1, used(5, HOUR))],
    DAY,
  ],
  ['none that has reopened', [usage(0, used(100, MINUTE))], null],
  ['none with no reset', [usage(0, used(100, null))], null],
  ['none that is paid past', [paid(usage(0, used(100, HOUR)))], null],
  ['none that has served since', [usage(0, used(100, HOUR)), served(1)], null],
  ['one that the last reply filled', [usage(1, used(100, HOUR)), served(1)], HOUR],
  [
    'a window behind the stated one',
    [limited(0, HOUR), usage(0, used(100, HOUR + MINUTE + 1))],
    HOUR + MINUTE + 1,
  ],
  ['not the stated one rounded', [limited(0, HOUR), usage(0, used(100, HOUR + MINUTE))], HOUR],
  [
    'none once a full window has room',
    [limited(0, HOUR), usage(0, used(100, HOUR)), usage(1, used(3, HOUR))],
    null,
  ],
  [
    'nor once one of no known reset has',
    [limited(0, HOUR), usage(0, used(100, null)), usage(1, used(3, null))],
    null,
  ],
  ['room that was always there proves nothing', [limited(0, HOUR), usage(1, used(3, HOUR))], HOUR],
  [
    'nor does a window that reset before',
    [limited(9, HOUR), usage(0, used(100, 9)), usage(10, used(3, DAY))],
    HOUR,
  ],
  [
    'nor room in only some',
    [limited(0, DAY), usage(0, used(100, HOUR)), usage(1, used(3, HOUR), used(100, DAY, WEEK))],
    DAY,
  ],
])('a route is held by %s', ([, facts, until]) => {
  expect(core.knownLimit(ledgerOf(facts), ROUTE, MINUTE)?.reset.at ?? null).toBe(until)
})

test('a full window is named, and covers a model in any letter case', () => {
  const ledger = ledgerOf([usage(0, used(100, DAY, WEEK, 'opus'))])
  expect(core.knownLimit(ledger, { ...ROUTE, model: 'Claude-Opus-5' }, 0)).toEqual({
    reset: resetAt(DAY, 'payload'),
    window: 'weekly opus',
  })
  expect([300, 7, null].map((minutes) => core.windowName(used(0, 0, minutes)))).toEqual([
    '5-hour',
    null,
    null,
  ])
})

test('routes of no known account are kept apart by provider, and from every account', () => {
  const keys = [
    {},
    { account: 'claude' },
    { account: '' },
    { account: '', provider: 'codex' },
    { model: 'haiku' },
  ]
  expect(new Set(keys.map((change) => core.routeKey({ ...ROUTE, ...change }))).size).toBe(5)
})

test('facts that it has leave the ledger the very same, and a tie has one winner', () => {
  const facts = [limited(0, HOUR), limited(0, DAY), usage(0, used(100, HOUR))]
  const ledger = ledgerOf(facts)
  expect(core.withFacts(ledger, facts)).toBe(ledger)
  expect(ledgerOf(facts.toReversed())).toEqual(ledger)
  expect(ledgerOf(core.factsIn(ledger))).toEqual(ledger)
})

test.for([
  [[failure(0, 'billing')], true],
  [[on({ model: 'haiku' }, failure(0, 'billing')), served(0)], true],
  [[failure(0, 'billing'), on({ model: 'haiku' }, served(1))], false],
  [[failure(0, 'billing'), sent(1)], true],
  [[failure(-1, 'billing')], false],
  [[failure(0, 'auth')], false],
])('whether an account is out of credit (%#)', ([facts, is]) => {
  expect(core.isOutOfCredit(ledgerOf(facts), ROUTE, DAY)).toBe(is)
})

test.for([
  ['a limit', [], limited(0, HOUR), true],
  ['but only once', [limited(0, HOUR)], limited(0, HOUR), false],
  ['and not of an unknown account', [], on({ account: '' }, limited(0, HOUR)), false],
  ['no ordinary reply', [served(0), usage(0, used(5, DAY))], served(1), false],
  ['a reply after a limit', [served(0), limited(0, HOUR)], served(1), true],
  ['or a send', [sent(0)], served(1), true],
  ['or a full window', [usage(0, used(100, DAY))], served(1), true],
  ['but only the first', [limited(0, HOUR), served(1)], served(2), false],
  ['first figures', [], usage(0, used(5, DAY)), true],
  ['not the same again', [usage(0, used(5, DAY))], usage(MINUTE - 1, used(5.5, DAY)), false],
  ['unless a minute has passed', [usage(0, used(5, DAY))], usage(MINUTE, used(5, DAY)), true],
  ['a percent more', [usage(0, used(5, DAY))], usage(1, used(6, DAY)), true],
  ['paying', [usage(0, used(5, DAY))], paid(usage(1, used(5, DAY))), true],
])('other processes need %s', ([, facts, fact, is]) => {
  expect(core.isNews(ledgerOf(facts), fact)).toBe(is)
})

test('a fact is kept until a newer one replaces it, for 35 days, unless it is from the future', () => {
  const ledger = ledgerOf([served(5), usage(5, used(1, DAY))])
  const facts = [
    served(4),
    served(5),
    limited(1, HOUR),
    usage(4, used(1, DAY)),
    usage(4, used(1, DAY, WEEK)),
  ]
  expect(facts.map((fact) => core.isCurrent(ledger, fact))).toEqual([
    false,
    true,
    true,
    false,
    true,
  ])
  expect(core.isCurrent({}, served(4))).toBe(true)
  const times = [-35 * DAY, 1 - 35 * DAY, MINUTE, MINUTE + 1]
  expect(times.map((at) => core.isTimely(served(at), 0))).toEqual([false, true, true, false])
})

const FACTS = [
  usage(0, used(1, null, null)),
  limited(0, HOUR, 'weekly'),
  refused(0, null),
  failure(0, 'auth', 1),
  sent(0),
  served(0),
  left(0),
  triedEarly(0),
]

test('a shared record reads back', () => {
  const record = { at: 1, facts: FACTS }
  expect(core.sharedFormat.read(core.sharedFormat.write(record)).right).toEqual(record)
})

test.for([
  'facts',
  'kind',
  'account',
  'usedPercent',
  'paid',
  'window',
  'since',
  'cause',
  'first',
  'precision',
])('a shared record whose %s is of the wrong type is damaged', (key) => {
  const text = JSON.stringify({ version: 1, value: { at: 1, facts: FACTS } }, (name, value) =>
    name === key ? {} : value,
  )
  expect(core.sharedFormat.read(text).left).toBe('it is damaged')
})
