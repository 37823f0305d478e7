import { describe, expect, test } from 'vitest'
import { dueAt } from '../../core/index.ts'
import { ended, found, outcomes, play, progressed, spoke, stop } from './resume-stories.ts'
import { ARMED, ASKED, CLAIMED, OFFERED, QUEUED, RESUMED, SENT, WAITING } from './resume-stories.ts'
import { DAY, DUE, HOUR, LIMITED, MINUTE, SECOND, WON } from './resume-stories.ts'

const set = (settings) => ({ settings })
const MANUAL = set({ automatic: false })
const AGAIN = ended(stop('limit', 3 * HOUR))
const RETRYING = ended({ ...stop('limit', HOUR), retryAt: HOUR })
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
    ['the user cancels', [...WAITING, 'cancel'], 'offered cancelled', 'claim', 'cancelled asked'],
    ['the user switches off', [...ARMED, 'off'], 'offered cancelled', 'claim', 'cancelled off'],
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
    ['but not into a fault', [...ARMED, FAULT], 'offered not-armed', 'cancelled went-on'],
    ['nor if automatic mode did', [...RESUMED, MANUAL, AGAIN], 'offered not-armed'],
    ['until its time', [...WAITING, DUE - 1, 'tick'], 'waiting'],
    ['in line from then', QUEUED, 'queued'],
    ['if admitted before its time', [...WAITING, 'admitted'], 'waiting'],
    ['as the user’s own send', [...WAITING, 'continue', MANUAL, WON], 'sending claimed', 'look'],
  ])

  test('to the time that its queue names, once it is in line', () => {
    const deferred = { kind: 'deferred', until: DAY }
    expect(dueAt(play(QUEUED).state)).toBeNull()
    expect(dueAt(play([...QUEUED, deferred]).state)).toBe(DAY)
    expect(dueAt(play([...WAITING, deferred]).state)).toBe(DUE)
  })
})

describe('a request', () => {
  outcomes([
    ['to arm waits for the renewal', ARMED, 'waiting', 'waiting'],
    ['to arm needs a known renewal', [ended(stop('billing')), 'arm'], 'offered not-armed'],
    ['to arm leaves a wait as it is', [...WAITING, 'arm'], 'waiting'],
    ['to continue starts a send', ASKED, 'sending claiming', 'claim'],
    ['to continue cuts a wait short', [...WAITING, 'continue'], 'sending claiming', 'claim'],
    ['to continue does not start a second', [...CLAIMED, 'continue'], 'sending claimed'],
    ['to cancel stops a send', [...CLAIMED, 'cancel'], 'offered cancelled', 'cancelled asked'],
    ['to cancel is too late once it is sent', [...SENT, 'cancel'], 'sending sent'],
    ['to cancel is too late once resumed', [...RESUMED, 'cancel'], 'resumed'],
    ['to cancel leaves an offer', [...OFFERED, 'cancel'], 'offered not-armed'],
    ['to cancel nothing does nothing', ['cancel'], 'idle'],
  ])

  test('to cancel after the send keeps the wait from carrying on', () => {
    expect(play([...RESUMED, 'cancel']).state.phase.wait).toBeNull()
  })
})

describe('a report', () => {
  const RECENT = [MINUTE, ended(stop('limit', HOUR), 'first', MINUTE)]
  outcomes([
    ['that is repeated is ignored', [...WAITING, 'cancel', LIMITED], 'offered cancelled'],
    ['even after other news', [...WAITING, spoke(), LIMITED], 'idle'],
    ['even after archiving', [...WAITING, 'archived', LIMITED], 'idle'],
    ['of an older turn is ignored', [...RECENT, ended('finished', 'older', SECOND)], 'waiting'],
    ['of an older message is ignored', [...RECENT, spoke(SECOND)], 'waiting'],
    ['counts if the clock was set back', [...RECENT, SECOND, spoke()], 'idle', 'cancelled spoke'],
  ])
})

describe('the counts', () => {
  const BACKED_OFF = [ended(stop('limit'), 'first'), 5 * MINUTE, 'tick', 'admitted', WON]
  const GIVES_UP = [set({ backoff: [] }), ended(stop('limit'))]

  test.for([
    ['a wait that has not sent uses nothing', QUEUED, [0, 0, 0]],
    ['a stated reset uses no attempt', CLAIMED, [0, 1, 1]],
    ['a backoff uses one', BACKED_OFF, [1, 0, 1]],
    ['Continue uses nothing', [...WAITING, 'continue', WON], [0, 0, 0]],
    ['a further stop clears nothing', [...BACKED_OFF, AGAIN], [1, 0, 1]],
    ['progress clears all but the resumes', [...BACKED_OFF, progressed()], [0, 0, 1]],
    ['so does a turn that is not a stop', [...CLAIMED, ended('silent')], [0, 0, 1]],
    ['so does giving up', [...BACKED_OFF, ...GIVES_UP], [0, 0, 1]],
    ['a message clears only the resumes', [...BACKED_OFF, spoke()], [1, 0, 0]],
  ])('%s', ([, story, [attempts, fruitless, resumes]]) => {
    expect(play(story).state.counts).toMatchObject({ attempts, fruitless, resumes })
  })

  test('time waited adds up from when each wait was armed', () => {
    const twice = [...RESUMED, AGAIN, 3 * HOUR + SECOND, 'tick', 'admitted', WON]
    expect(play(twice).state.counts.waited).toBe(3 * HOUR + SECOND)
  })
})
