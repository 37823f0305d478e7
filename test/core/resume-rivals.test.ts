// What an agent counts when another process may have acted, and what it ignores.
import { describe, expect, test } from 'vitest'
import { dueAt, isUnsettled, lastEndOf, standingOf } from '../../core/index.ts'
import { on, sent } from './quota-facts.ts'
import { ended, failed, looked, outcomes, play, progressed, spoke, stop } from './resume-stories.ts'
import { CANCELLED, CANCELLING, CLAIMED, CLAIMING, DOUBTFUL, OFFERED } from './resume-stories.ts'
import {
  DAY,
  DUE,
  HOUR,
  LIMITED,
  MINUTE,
  RESUMED,
  SECOND,
  SENT,
  WAITING,
  WON,
} from './resume-stories.ts'

const AGAIN = ended(stop('limit', 3 * HOUR))
const IDLE = looked('idle')
const neighbour = (at) => ({ facts: [on({ account: '' }, sent(at))] })
const RELIEVED = { ...LIMITED, relief: { model: 'b/c', until: MINUTE, basis: 'text' } }

test.for([
  ['our own send, once', SENT, 1],
  ['even in doubt', DOUBTFUL, 1],
  ['a claim', CLAIMED, 1],
  ['a backoff from a distant reset', [ended(stop('limit', 30 * DAY), 'first')], 1],
  ['a wait for another model', [RELIEVED], 1],
  ['a wait, after a send on its route', [...WAITING, neighbour(0)], 1],
  ['but not after an older one', [...WAITING, neighbour(-1)], 0],
  ['an offer that a rival may not have dropped', CANCELLED, 1],
  ['an unarmed offer before its reset', OFFERED, 0],
  ['one at its reset', [...OFFERED, HOUR], 1],
  ['one with no reset', ['off', ended(stop('limit'), 'first')], 1],
  ['one that waiting cannot mend', [ended('cut-off', 'first')], 0],
  [
    'the host’s own retry of the same turn',
    [HOUR, ended({ ...stop('limit', HOUR), retryAt: HOUR })],
    0,
  ],
])('the resumes counted when a further stop follows %s', ([, story, resumes]) => {
  expect(play([...story, AGAIN]).state.counts.resumes).toBe(resumes)
})

describe('an event', () => {
  const other = (answer) => ({ ...answer, id: 'other' })
  const PUT_OFF = [...CLAIMED, failed('look')]
  const LATE = DUE + DAY + 1
  outcomes([
    ['that answers another look is ignored', [...CLAIMED, other(IDLE)], 'sending claimed'],
    ['or another send', [...SENT, other({ kind: 'sent' })], 'sending sent'],
    ['or another claim', [...CLAIMING, other(failed('claim'))], 'sending claiming'],
    ['or nothing at all', [other(IDLE)], 'idle'],
    [
      'or a look that a wait never asked for',
      [...WAITING, 'continue', failed('claim'), IDLE],
      'waiting to recheck',
    ],
    ['that repeats a cancel is ignored', [...CANCELLING, 'cancel'], 'cancelling'],
    [
      'of an older reply is ignored',
      [MINUTE, ended(stop('limit', HOUR), 'first', MINUTE), progressed(1)],
      'waiting',
    ],
    [
      'that the host is back tries a delayed wait',
      [...PUT_OFF, 'reachable'],
      'waiting to recheck',
      'look',
    ],
    ['but not twice', [...PUT_OFF, 'reachable', 'reachable'], 'waiting to recheck'],
    ['nor one that is in line', [...PUT_OFF, 'reachable', IDLE, 'reachable'], 'queued'],
    ['nor one that is not due', [...WAITING, 'reachable'], 'waiting'],
    [
      'that admits a wait which is not in line is ignored',
      [...WAITING, DUE, 'admitted'],
      'waiting',
    ],
    [
      'over a day into a send in doubt ends it',
      [...DOUBTFUL, LATE, 'tick'],
      'offered overdue',
      'expired busy',
    ],
    ['but not one that was made', [...SENT, LATE, 'sent'], 'resumed', 'resumed'],
    [
      'that a repeat failed is told',
      [{ deduplicates: true }, ...DOUBTFUL, IDLE, failed('send')],
      'sending doubtful',
      'delayed',
    ],
    [
      'that Continue failed leaves the wait',
      [...WAITING, 'continue', WON, failed('look')],
      'waiting to recheck',
      'delayed',
    ],
    [
      'that the agent is busy leaves Continue',
      [...WAITING, 'continue', WON, looked('running')],
      'sending claimed',
    ],
    [
      'arms nothing with no time to wait in',
      [{ settings: { maxWait: 0 } }, LIMITED],
      'offered not-armed',
    ],
    ['that automatic mode is on arms an offer', [...OFFERED, 'on', 'adopt'], 'waiting', 'waiting'],
    ['up to a day after its reset', [...OFFERED, 'on', HOUR + DAY, 'adopt'], 'waiting', 'waiting'],
    ['but no later', [...OFFERED, 'on', HOUR + DAY + 1, 'adopt'], 'offered not-armed'],
    ['nor while it is off', [...OFFERED, 'adopt'], 'offered not-armed'],
    ['nor one that was cancelled', [...CANCELLED, 'adopt'], 'offered cancelled'],
    ['nor one that waiting cannot mend', [ended('cut-off'), 'adopt'], 'offered not-armed'],
    [
      'to arm leaves an agent’s own switch',
      ['off', LIMITED, 'resume-when-renewed', spoke(), AGAIN],
      'offered not-armed',
    ],
    [
      'to arm replaces a backoff from a distant reset',
      [ended(stop('limit', 30 * DAY)), 'resume-when-renewed'],
      'waiting',
      'waiting',
    ],
  ])
})

test('a repeat that keeps failing is tried by the backoff', () => {
  const again = [IDLE, failed('send')]
  expect(dueAt(play([{ deduplicates: true }, ...DOUBTFUL, ...again, ...again]).state)).toBe(
    DUE + 5 * MINUTE,
  )
})

test('a change of model that fails leaves the limit’s own wait', () => {
  const { phase } = play([RELIEVED, MINUTE, 'tick', 'admitted', WON, IDLE, failed('switch')]).state
  expect(phase.wait).toMatchObject({ until: DUE, byUser: false })
})

test('a quick retry after a fault is a backoff that uses no step, three times at most', () => {
  const sends = [DAY, 'tick', 'admitted', WON, IDLE, 'sent']
  const waitAfter = (...story) =>
    play([...story, ended(stop('transient'), 'last')]).state.phase.wait
  expect(waitAfter(...RESUMED)).toMatchObject({
    basis: 'backoff',
    attempt: 0,
    until: DUE + 30 * SECOND,
  })
  const limits = ['second', 'third'].flatMap((id) => [
    ended(stop('limit', DAY - SECOND), id),
    ...sends,
  ])
  expect(waitAfter(...RESUMED, ...limits)).toMatchObject({ attempt: 1, until: DAY + 5 * MINUTE })
})

test('no two agents share a claim, whatever their ids', () => {
  const claimOf = (id) => play([ended('cut-off', id), 'continue']).effects.at(-1).id
  expect(new Set(['a:b', 'a/b', 'ab'].map(claimOf)).size).toBe(3)
})

test('a cancel is unsettled until its claim is answered, and meanwhile offers only Continue', () => {
  const stories = [CANCELLING, [...CANCELLING, failed('claim')], CANCELLED]
  expect(stories.map((story) => isUnsettled(play(story).state))).toEqual([true, false, false])
  expect(standingOf(play(CANCELLING).state, 0)).toMatchObject({
    status: 'stopped',
    actions: ['continue'],
  })
  expect([[], WAITING].map((story) => lastEndOf(play(story).state))).toEqual([null, LIMITED.end])
})

describe('a turn that nobody typed', () => {
  test('does not undo a cancel, though a message does', () => {
    const twice = [...CANCELLED, 'started', AGAIN, 'started', ended(stop('limit'), 'third')]
    expect(play(twice).state.phase).toMatchObject({ reason: 'cancelled', end: { id: 'third' } })
    expect(play([...CANCELLED, spoke(), AGAIN]).state.phase.kind).toBe('waiting')
  })

  test.for(['silent', 'cut-off'])('keeps the wait if it is %s', (ending) => {
    const { phase } = play([...WAITING, 'started', ended(ending, 'empty')]).state
    expect(phase).toMatchObject({ kind: 'waiting', end: { id: 'empty' }, wait: { until: DUE } })
  })
})
