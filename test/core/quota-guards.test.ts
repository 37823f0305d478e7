import { expect, test } from 'vitest'
import { admit, sentFact } from '../../core/index.ts'
import {
  failure,
  knowing,
  ledgerOf,
  left,
  limited,
  refused,
  sent,
  served,
  usage,
  used,
} from './quota-facts.ts'
import { DAY, HOUR, MINUTE, ROUTE, SECOND } from './resume-stories.ts'

const GO = { kind: 'go' }
const wait = (why, until) => ({ kind: 'wait', why, until })
const refuse = (why) => ({ kind: 'refuse', why })
const ask = (purpose) => ({ purpose, agent: 'a', route: ROUTE })
const FAR = 7 * DAY + SECOND

test.for([
  ['resume', 'nothing known', [], GO],
  ['resume', 'a known limit', [limited(0, HOUR)], wait('limited', HOUR + SECOND)],
  ['resume', 'one within its margin', [limited(0, 1)], wait('limited', SECOND + 1)],
  ['resume', 'one a week away', [limited(0, FAR)], wait('limited', FAR + SECOND)],
  ['resume', 'one too far to wait for', [limited(0, FAR + 1)], GO],
  ['fallback', 'the same', [limited(0, FAR + 1)], wait('limited', FAR + 1 + SECOND)],
  ['resume', 'another’s refusal', [refused(0, MINUTE)], wait('refused', MINUTE + SECOND)],
  ['resume', 'its own', [refused(0, MINUTE, 'a')], wait('refused', MINUTE)],
  ['resume', 'one that is over', [refused(0, SECOND, 'a')], GO],
  ['resume', 'one whose agent gave up', [refused(0, null)], GO],
  ['resume', 'one that a reply followed', [refused(0, MINUTE), served(1)], GO],
  ['resume', 'one that a stated reset followed', [refused(0, MINUTE), limited(1, 0)], GO],
  ['fallback', 'a refusal', [refused(0, MINUTE)], wait('refused', MINUTE + SECOND)],
  ['recap', 'a refusal', [refused(0, MINUTE)], GO],
  ['resume', 'two guards', [refused(0, HOUR), sent(0)], wait('refused', HOUR + SECOND)],
  [
    'resume',
    'a refusal within a known limit',
    [limited(0, MINUTE), refused(1, HOUR)],
    wait('limited', MINUTE + SECOND),
  ],
  ['resume', 'another’s fault', [failure(0, 'transient', MINUTE)], GO],
  ['fallback', 'a fault', [failure(0, 'transient', MINUTE)], wait('failed', MINUTE)],
  ['fallback', 'a bad login', [failure(0, 'auth')], refuse('failed')],
  ['fallback', 'one an hour ago', [failure(SECOND - HOUR, 'auth')], GO],
  [
    'recap',
    '90% of one window',
    [usage(0, used(90, DAY), used(1, DAY, 9))],
    refuse('nearly-spent'),
  ],
  ['recap', 'less', [usage(0, used(89, DAY))], GO],
  ['recap', 'a window that has reset', [usage(0, used(99, SECOND))], GO],
  ['resume', '90%', [usage(0, used(90, DAY))], GO],
  ['recap', 'a timeout', [failure(0, 'timed-out', 0)], wait('resting', 10 * MINUTE)],
  ['recap', 'one that a reply followed', [failure(0, 'timed-out', 0), served(1)], GO],
  ['resume', 'a first try', [sent(0)], wait('queue', 30 * SECOND)],
  ['resume', 'its own', [sent(0, true, 'a')], GO],
  ['resume', 'one that was served', [sent(0), served(0), left(0)], wait('queue', 5 * SECOND)],
  ['resume', 'one that left', [sent(0), left(0)], GO],
  ['resume', 'news of earlier ones', [sent(0), left(-1), served(-1)], wait('queue', 30 * SECOND)],
  ['resume', 'a follower', [sent(0, false), left(0)], wait('queue', 5 * SECOND)],
  ['fallback', 'a queue', [sent(0)], GO],
])('a %s after %s', ([purpose, , facts, admission]) => {
  expect(admit(ask(purpose), knowing(facts, SECOND))).toEqual(admission)
})

test.for([
  ['with nobody before it', [], 0, true],
  ['after one that ran its time', [limited(-1, 0), sent(0)], 30, false],
  ['or was served', [sent(0), served(0)], 10, false],
  ['long after it', [sent(0), served(0)], 11, true],
  ['after one that left', [sent(0), left(0)], 1, true],
  ['after a further limit', [sent(0, false), limited(0, 1)], 5, true],
])('whether a send is the first, %s', ([, facts, seconds, first]) => {
  const at = seconds * SECOND
  expect(sentFact(ask('resume'), ledgerOf(facts), at)).toEqual(sent(at, first, 'a'))
})

test('two sends never share an instant', () => {
  expect(sentFact(ask('resume'), ledgerOf([sent(7)]), 7).at).toBe(8)
})

test('in an outage one agent tries for all whom it stopped', () => {
  const after = (fact, route = ROUTE) =>
    admit({ ...ask('resume'), route, afterFault: true }, knowing([{ ...fact, route }], SECOND))
  const fault = failure(0, 'transient', MINUTE)
  expect(after({ ...fault, agent: 'a' })).toEqual(wait('outage', MINUTE))
  expect(after({ ...fault, agent: 'b' })).toEqual(wait('outage', MINUTE + SECOND))
  expect(after(fault, { ...ROUTE, account: '' })).toEqual(GO)
  expect(after(failure(0, 'failed', MINUTE))).toEqual(GO)
})

const paid = { ...usage(0, used(100, HOUR)), paid: true }
const QUIET = { quietHours: { from: 0, to: 2 * HOUR } }

test.for([
  ['fallback', 'paid usage', [paid], {}, wait('paidOverage', HOUR + SECOND)],
  ['recap', 'paid usage', [{ ...paid, windows: [] }], {}, refuse('paidOverage')],
  [
    'fallback',
    'the reserve',
    [usage(0, used(95, HOUR))],
    { reserve: 5 },
    wait('reserve', HOUR + SECOND),
  ],
  [
    'resume',
    'quiet hours that outlast a limit',
    [limited(0, HOUR)],
    QUIET,
    wait('quietHours', 2 * HOUR),
  ],
  ['resume', 'a limit that outlasts them', [limited(0, DAY)], QUIET, wait('limited', DAY + SECOND)],
  [
    'resume',
    'a refusal within a limit too far to wait for',
    [limited(0, 2 * FAR), refused(1, MINUTE, 'a')],
    {},
    wait('refused', MINUTE),
  ],
  [
    'resume',
    'a try after one that showed nothing',
    [limited(-9, -MINUTE), left(-5), sent(0, false)],
    {},
    wait('queue', 30 * SECOND),
  ],
  [
    'resume',
    'the same, after a reply',
    [limited(-9, -MINUTE), left(-5), served(-4), sent(0, false)],
    {},
    wait('queue', 5 * SECOND),
  ],
  [
    'resume',
    'the same, after a new limit',
    [left(-5), limited(-4, -MINUTE), sent(0, false)],
    {},
    wait('queue', 5 * SECOND),
  ],
])('a %s, given %s', ([purpose, , facts, settings, admission]) => {
  expect(admit(ask(purpose), knowing(facts, SECOND, settings))).toEqual(admission)
})

test('a time that the user named outranks a refusal and an outage', () => {
  const situation = knowing([refused(0, HOUR), failure(0, 'transient', HOUR)], SECOND)
  expect(admit({ ...ask('resume'), afterFault: true, pinned: true }, situation)).toEqual(GO)
})

test.for([
  ['a workspace that is gone', { is: null }, refuse('workspace')],
  ['one that was not known at the stop', { is: { branch: 'main', commit: null } }, GO],
])('a send, given %s', ([, workspace, admission]) => {
  expect(admit({ ...ask('send'), workspace }, knowing([], 0))).toEqual(admission)
})

test('a rival with the same agent takes its first turn again', () => {
  const firstAfter = (agent) =>
    sentFact(ask('resume'), ledgerOf([sent(0, true, agent)]), SECOND).first
  expect([firstAfter('a'), firstAfter('b')]).toEqual([true, false])
})

const PAID = { ...usage(0, used(100, HOUR)), paid: true }

test('a fallback does not run on paid usage', () => {
  expect(admit(ask('fallback'), knowing([PAID], SECOND))).toEqual(
    wait('paidOverage', HOUR + SECOND),
  )
})

test('a recap does not run on paid usage, even with room in its windows', () => {
  const paid = { ...usage(0, used(10, HOUR)), paid: true }
  expect(admit(ask('recap'), knowing([paid], SECOND))).toMatchObject({ why: 'paidOverage' })
})

test('a fallback leaves the reserve alone', () => {
  const situation = knowing([usage(0, used(95, HOUR))], SECOND, { reserve: 10 })
  expect(admit(ask('fallback'), situation)).toEqual(wait('reserve', HOUR + SECOND))
})

test('of two guards, the one that holds longer is named', () => {
  const situation = knowing([usage(0, used(95, HOUR)), limited(0, DAY)], SECOND, { reserve: 10 })
  expect(admit(ask('resume'), situation)).toEqual(wait('limited', DAY + SECOND))
})

test('a send is refused on another branch, but not where the first branch is unknown', () => {
  const [main, fix] = ['main', 'fix'].map((branch) => ({ branch, commit: 'a' }))
  const sendFrom = (was, is) => admit({ ...ask('send'), workspace: { was, is } }, knowing([], 0))
  expect(sendFrom(main, fix)).toEqual(refuse('workspace'))
  expect(sendFrom(undefined, fix)).toEqual(GO)
})

test.for([
  ['a refusal', refused(0, MINUTE)],
  ['an outage', failure(0, 'transient', MINUTE)],
])('a time that the user named outranks %s', ([, fact]) => {
  const resume = { ...ask('resume'), afterFault: true }
  expect(admit(resume, knowing([fact], SECOND)).kind).toBe('wait')
  expect(admit({ ...resume, pinned: true }, knowing([fact], SECOND))).toEqual(GO)
})

test('a refusal still holds during a limit that is too far away to wait for', () => {
  const situation = knowing([limited(0, 30 * DAY), refused(1, HOUR)], SECOND)
  expect(admit(ask('resume'), situation)).toEqual(wait('refused', HOUR + SECOND))
})

test('after a try that showed nothing, the next is waited for as a first try', () => {
  const nextAfter = (...facts) =>
    admit(ask('resume'), knowing([...facts, sent(SECOND, false)], SECOND))
  expect(nextAfter(left(1))).toEqual(wait('queue', 31 * SECOND))
  expect(nextAfter(left(1), served(2))).toEqual(wait('queue', 6 * SECOND))
})

test('a rival that has the same agent takes the first try again', () => {
  expect(sentFact(ask('resume'), ledgerOf([sent(0, true, 'a')]), SECOND).first).toBe(true)
})
