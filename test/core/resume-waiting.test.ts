import { describe, expect, test } from 'vitest'
import { dueAt } from '../../core/index.ts'
import { CANCELLED, CANCELLING, CLAIMING, DOUBTFUL, LOST, RIVALLED } from './resume-stories.ts'
import {
  failed,
  looked,
  ended,
  found,
  outcomes,
  play,
  progressed,
  spoke,
  stop,
} from './resume-stories.ts'
import { ARMED, ASKED, CLAIMED, OFFERED, QUEUED, RESUMED, SENT, WAITING } from './resume-stories.ts'
import { DAY, DUE, HOUR, LIMITED, MINUTE, SECOND, WON } from './resume-stories.ts'

const set = (settings) => ({ settings })
const MANUAL = set({ automatic: false })
const AGAIN = ended(stop('limit', 3 * HOUR))
const RETRYING = ended({ ...stop('limit', HOUR), retryAt: HOUR })
const sends = (at) => [at, 'tick', 'admitted', WON, looked('idle'), 'sent']
const FAULT = ended(stop('transient'))

describe('a turn that ends', () => {
  outcomes([
    ['on a limit is waited for', WAITING, 'waiting', 'waiting'],
    ['is only offered with automatic mode off', OFFERED, 'offered not-armed'],
    [
      'is waited for if the agent’s own switch is on',
      [MANUAL, 'on', LIMITED],
      'waiting',
      'waiting',
    ],
    ['is not if that switch is off', ['off', LIMITED], 'offered not-armed'],
    ['or resuming is disabled', [set({ enabled: false }), 'on', LIMITED], 'offered not-armed'],
    ['or the agent will retry by itself', [RETRYING], 'offered not-armed'],
    ['in silence is announced', [ended('silent')], 'offered not-armed', 'offered'],
    ['on a bad login is left alone', [ended(stop('auth'))], 'idle'],
    ['past the cap', [set({ maxResumes: 0 }), LIMITED], 'offered gave-up', 'gave-up resumes'],
    ['within the hold', [set({ maxHold: HOUR }), HOUR / 2, LIMITED], 'waiting', 'waiting'],
    ['past the hold', [set({ maxHold: MINUTE }), LIMITED], 'offered too-long', 'gave-up too-long'],
  ])
})

describe('a turn that is found', () => {
  const anyStop = (ending) => ({ ...found(ending), anyStop: true })
  outcomes([
    ['is only offered', [found(stop('limit', HOUR))], 'offered not-armed'],
    ['keeps its own wait', [...WAITING, { ...LIMITED, kind: 'found' }], 'waiting'],
    ['is announced again', [ended('cut-off'), found('cut-off')], 'offered not-armed', 'offered'],
    ['ends another’s wait', [...WAITING, found('finished')], 'idle', 'claim', 'cancelled moved'],
    ['on a bad login is left alone', [found(stop('auth'))], 'idle'],
    ['unless the user names another model', [anyStop(stop('auth'))], 'offered not-armed'],
    ['which does not revive finished work', [anyStop('finished')], 'idle'],
  ])
})

describe('a wait ends when', () => {
  outcomes([
    ['the user speaks', [...WAITING, spoke()], 'idle', 'cancelled spoke'],
    ['the user interrupts', [...WAITING, ended('interrupted')], 'idle', 'cancelled interrupted'],
    ['the user cancels', CANCELLED, 'offered cancelled', 'cancelled asked'],
    ['the user switches off', [...ARMED, 'off', WON], 'offered cancelled', 'cancelled off'],
    [
      'it is over a day late',
      [...WAITING, DUE + DAY + 1, 'tick'],
      'offered overdue',
      'expired late',
    ],
    ['the model answers', [...WAITING, progressed()], 'idle', 'cancelled went-on'],
    ['a later turn finishes', [...WAITING, ended('finished')], 'idle', 'cancelled went-on'],
    ['the agent is archived', [...WAITING, 'archived'], 'idle', 'cancelled archived'],
    ['the settings turn it off', [...QUEUED, MANUAL, 'tick'], 'offered cancelled', 'cancelled off'],
    [
      'they do so as its turn comes',
      [...QUEUED, MANUAL, 'admitted'],
      'offered cancelled',
      'cancelled off',
    ],
    ['they do so in mid-send', [...CLAIMED, MANUAL, 'tick'], 'offered cancelled', 'cancelled off'],
  ])
})

describe('a wait carries on', () => {
  outcomes([
    ['across a further limit', [...WAITING, AGAIN], 'waiting', 'waiting'],
    ['after a send that is not yet confirmed', [...SENT, AGAIN], 'waiting', 'resumed', 'waiting'],
    ['if the user armed it', [...ARMED, AGAIN], 'waiting', 'waiting'],
    ['even into a fault', [...ARMED, FAULT], 'waiting', 'waiting'],
    ['even in a script', [set({ retryFaults: false }), ...RESUMED, FAULT], 'waiting', 'waiting'],
    ['through the host’s own retry', [...RESUMED, RETRYING], 'resumed'],
    ['but not into a bad login', [...ARMED, ended(stop('auth'))], 'idle', 'cancelled went-on'],
    ['nor once automatic mode is off', [...RESUMED, MANUAL, AGAIN], 'offered not-armed'],
    ['until its time', [...WAITING, DUE - 1, 'tick'], 'waiting'],
    ['in line from then', QUEUED, 'queued'],
    ['if admitted before its time', [...WAITING, 'admitted'], 'waiting'],
    ['as the user’s own send', [...WAITING, 'continue', MANUAL, WON], 'sending claimed', 'look'],
  ])

  test.for([
    ['a first fault', [...RESUMED, FAULT], 30 * SECOND],
    [
      'a second',
      [...RESUMED, FAULT, ...sends(DUE + 30 * SECOND), ended(stop('transient'), 'third')],
      5 * MINUTE + 30 * SECOND,
    ],
    [
      'a fault with a stated delay',
      [...RESUMED, ended(stop('transient', DUE + SECOND))],
      2 * SECOND,
    ],
    [
      'a reset that has passed',
      [...RESUMED, ended(stop('limit', HOUR), 'later', DUE)],
      30 * SECOND,
    ],
    ['a limit with no reset', [...RESUMED, ended(stop('limit'))], 5 * MINUTE],
  ])('after %s', ([, story, delay]) => {
    expect(dueAt(play(story).state)).toBe(DUE + delay)
  })

  test('to the time that its queue names, once it is in line', () => {
    const deferred = { kind: 'deferred', admission: { kind: 'wait', until: DAY, why: 'limited' } }
    expect(dueAt(play(QUEUED).state)).toBeNull()
    expect(dueAt(play([...QUEUED, deferred]).state)).toBe(DAY)
    expect(dueAt(play([...WAITING, deferred]).state)).toBe(DUE)
  })
})

describe('a request', () => {
  outcomes([
    ['to arm waits for the renewal', ARMED, 'waiting', 'waiting'],
    [
      'to arm needs a known renewal',
      [ended(stop('billing')), 'resume-when-renewed'],
      'offered not-armed',
    ],
    ['to arm leaves a wait as it is', [...WAITING, 'resume-when-renewed'], 'waiting'],
    ['to continue starts a send', ASKED, 'sending claiming', 'claim'],
    ['to continue cuts a wait short', [...WAITING, 'continue'], 'sending claiming', 'claim'],
    ['to continue does not start a second', [...CLAIMED, 'continue'], 'sending claimed'],
    ['to cancel stops a send', [...CLAIMED, 'cancel'], 'offered cancelled', 'cancelled asked'],
    [
      'to cancel is too late once it is sent',
      [...SENT, 'cancel'],
      'sending sent',
      'not-cancelled sent',
    ],
    ['to cancel is too late once resumed', [...RESUMED, 'cancel'], 'resumed'],
    ['to cancel leaves an offer', [...OFFERED, 'cancel'], 'offered not-armed'],
    ['to cancel nothing does nothing', ['cancel'], 'idle'],
  ])

  test('to cancel after the send keeps the wait from carrying on', () => {
    expect(play([...RESUMED, 'cancel']).state.phase.wait).toBeNull()
  })
})

describe('a cancel', () => {
  const UNRECORDED = [...CANCELLING, failed('claim')]
  const TAKEN = ['offered unconfirmed', 'claim', 'not-cancelled rival']
  outcomes([
    ['is not reported before its claim is won', CANCELLING, 'cancelling', 'claim'],
    ['uses a claim that is on its way', [...CLAIMING, 'cancel'], 'cancelling'],
    ['says so if a rival has the claim', [...CANCELLING, LOST], ...TAKEN],
    ['or is known to', [...RIVALLED, 'cancel'], ...TAKEN],
    [
      'or if we may have sent',
      [...DOUBTFUL, 'cancel'],
      'offered unconfirmed',
      'not-cancelled sent',
    ],
    ['or if it cannot be recorded', UNRECORDED, 'cancelling', 'not-cancelled error'],
    ['which is tried again', [...UNRECORDED, MINUTE, 'tick'], 'cancelling', 'claim'],
    ['and said once', [...UNRECORDED, MINUTE, 'tick', failed('claim')], 'cancelling'],
    ['until it is', [...UNRECORDED, MINUTE, 'tick', WON], 'offered cancelled', 'cancelled asked'],
    ['gives way to Continue', [...UNRECORDED, 'continue'], 'sending claiming', 'claim'],
    ['or to a message', [...UNRECORDED, spoke()], 'idle', 'cancelled spoke'],
  ])
})

describe('an agent whose saved state was damaged', () => {
  outcomes([
    ['is not resumed unasked', ['damaged', spoke(), LIMITED], 'offered not-armed'],
    ['until it is switched on', ['damaged', 'on', LIMITED], 'waiting', 'waiting'],
    ['or armed', ['damaged', LIMITED, 'resume-when-renewed', spoke(), AGAIN], 'waiting', 'waiting'],
  ])
})

describe('a report', () => {
  const RECENT = [MINUTE, ended(stop('limit', HOUR), 'first', MINUTE)]
  outcomes([
    ['that is repeated is ignored', [...CANCELLED, LIMITED], 'offered cancelled'],
    ['even after other news', [...WAITING, spoke(), LIMITED], 'idle'],
    ['even after archiving', [...WAITING, 'archived', LIMITED], 'idle'],
    ['of an older turn is ignored', [...RECENT, ended('finished', 'older', SECOND)], 'waiting'],
    ['of an older message is ignored', [...RECENT, spoke(SECOND)], 'waiting'],
    ['of the host’s own retry hides no later one', [RETRYING, AGAIN], 'waiting', 'waiting'],
    ['and meanwhile Continue does nothing', [RETRYING, 'continue'], 'offered not-armed'],
    ['nor does arming', [RETRYING, 'resume-when-renewed'], 'offered not-armed'],
    ['counts though a message was stamped late', [5, spoke(5), LIMITED], 'waiting', 'waiting'],
    ['or a reply', [5, progressed(5), LIMITED], 'waiting', 'waiting'],
    ['even if that is repeated', [5, spoke(5), LIMITED, spoke(5)], 'waiting'],
    ['but not long after a message', [MINUTE, spoke(MINUTE), LIMITED], 'idle'],
    ['counts if the clock was set back', [...RECENT, SECOND, spoke()], 'idle', 'cancelled spoke'],
  ])
})

describe('the counts', () => {
  const BACKED_OFF = [ended(stop('limit'), 'first'), ...sends(5 * MINUTE)]
  const GIVES_UP = [set({ backoff: [] }), ended(stop('limit'))]

  test.for([
    ['a wait that has not sent uses nothing', QUEUED, [0, 0, 0]],
    ['a stated reset uses no attempt', SENT, [0, 1, 1]],
    ['a backoff uses one', BACKED_OFF, [1, 0, 1]],
    ['Continue uses nothing', [...WAITING, 'continue', WON, looked('idle')], [0, 0, 0]],
    ['a rival’s resume counts as ours', [...RIVALLED, looked('running', 'resume')], [0, 1, 1]],
    ['so does one that we did not see', [...QUEUED, AGAIN], [0, 0, 1]],
    ['but no turn before the reset', [...WAITING, AGAIN], [0, 0, 0]],
    ['a further stop clears nothing', [...BACKED_OFF, AGAIN], [1, 0, 1]],
    ['progress clears all but the resumes', [...BACKED_OFF, progressed()], [0, 0, 1]],
    ['so does a turn that is not a stop', [...CLAIMED, ended('silent')], [0, 0, 1]],
    ['so does giving up', [...BACKED_OFF, ...GIVES_UP], [0, 0, 1]],
    ['a message clears only the resumes', [...BACKED_OFF, spoke()], [1, 0, 0]],
  ])('%s', ([, story, [attempts, fruitless, resumes]]) => {
    expect(play(story).state.counts).toMatchObject({ attempts, fruitless, resumes })
  })

  test('time waited adds up from when each wait was armed', () => {
    const twice = [...RESUMED, AGAIN, ...sends(3 * HOUR + SECOND)]
    expect(play(twice).state.counts.waited).toBe(3 * HOUR + SECOND)
  })
})
