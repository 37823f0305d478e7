import { describe, expect, test } from 'vitest'
import { dueAt } from '../../core/index.ts'
import { failed, handover, looked, outcomes, play, progressed, spoke } from './resume-stories.ts'
import { ASKED, CLAIMED, CLAIMING, DOUBTFUL, RESUMED, RIVALLED, SENT } from './resume-stories.ts'
import { DAY, DUE, LIMITED, LOST, SECOND, SUSPENDED, WAITING, WON } from './resume-stories.ts'

const IDLE = looked('idle')
const BUSY = looked('running')
const MANUAL = { settings: { automatic: false } }
const UNCONFIRMED = 'offered unconfirmed'

describe('a send', () => {
  outcomes([
    ['begins with a claim', CLAIMING, 'sending claiming', 'claim'],
    ['then looks at the agent', CLAIMED, 'sending claimed', 'look'],
    ['then goes to an idle one', SENT, 'sending sent', 'send'],
    ['and is reported when confirmed', RESUMED, 'resumed', 'resumed'],
    ['or when the agent answers first', [...SENT, progressed()], 'idle', 'resumed'],
    ['is off if the user speaks first', [...CLAIMED, spoke()], 'idle', 'cancelled spoke'],
    ['is off without a claim', [...CLAIMING, failed('claim')], UNCONFIRMED, 'gave-up error'],
  ])

  test('that fails tells the user the error', () => {
    expect(play([...DOUBTFUL, IDLE]).effects.at(-1).notice).toMatchObject({ error: 'no luck' })
  })

  test('that the user asks for keeps the wait, unless that is for another model', () => {
    const relief = { model: 'codex/sol', until: SECOND, basis: 'header' }
    const waitOf = (...story) => play([...story, WON, IDLE]).effects.at(-1).wait
    expect(waitOf(LIMITED, 'continue')).toMatchObject({ until: DUE })
    expect(waitOf({ ...LIMITED, relief }, 'continue')).toBeNull()
    expect(waitOf({ ...LIMITED, relief }, SECOND, 'tick', 'admitted').via).toBe('codex/sol')
  })
})

describe('an agent that, just before the send,', () => {
  outcomes([
    ['is archived', [...CLAIMED, looked('archived')], 'idle', 'cancelled archived'],
    ['was spoken to', [...CLAIMED, looked('idle', 'other')], 'idle', 'cancelled went-on'],
    ['has our message', [...CLAIMED, looked('running', 'resume')], 'resumed', 'resumed'],
    ['is running', [...CLAIMED, BUSY], 'sending claimed'],
    ['awaits the user', [...CLAIMED, looked('awaiting-user')], 'sending claimed'],
    ['has been busy for a day', [...CLAIMED, DUE + DAY, BUSY], 'sending claimed'],
    ['or longer', [...CLAIMED, DUE + DAY + 1, BUSY], 'offered overdue', 'expired busy'],
    ['cannot be seen', [...CLAIMED, failed('look')], 'sending claimed'],
    ['cannot be seen for the user', [...ASKED, WON, failed('look')], UNCONFIRMED, 'gave-up error'],
  ])
})

describe('a claim that a rival holds', () => {
  outcomes([
    ['is watched', [...RIVALLED, DUE + 2 * SECOND, 'tick'], 'sending rivalled', 'look'],
    ['counts if the rival sent', [...RIVALLED, looked('running', 'resume')], 'resumed', 'resumed'],
    ['is offered if it did not', [...RIVALLED, IDLE], UNCONFIRMED, 'gave-up unconfirmed'],
    ['is replaced if the user is asking', [...ASKED, LOST, IDLE], 'sending claiming', 'claim'],
    ['however often', [...ASKED, LOST, IDLE, LOST, IDLE], 'sending claiming', 'claim'],
  ])
})

describe('an unconfirmed send', () => {
  const [SAFE, UNSAFE] = [{ deduplicates: true }, { deduplicates: false }]
  const REPEATED = [SAFE, ...DOUBTFUL, IDLE]
  const BY_HAND = [...ASKED, WON, IDLE, failed('send')]
  outcomes([
    ['counts if it shows', [...DOUBTFUL, looked('running', 'resume')], 'resumed', 'resumed'],
    ['is offered if it does not', [...DOUBTFUL, IDLE], UNCONFIRMED, 'gave-up error'],
    ['even if the user asked for it', [...BY_HAND, IDLE], UNCONFIRMED, 'gave-up error'],
    ['is repeated if the host deduplicates', REPEATED, 'sending sent', 'send'],
    ['but only once', [...REPEATED, failed('send'), IDLE], UNCONFIRMED, 'gave-up error'],
    ['and only if it did then', [...DOUBTFUL, SAFE, IDLE], UNCONFIRMED, 'gave-up error'],
    ['and does now', [SAFE, ...DOUBTFUL, UNSAFE, IDLE], UNCONFIRMED, 'gave-up error'],
  ])
})

test.for([
  ['a busy agent', [...CLAIMED, BUSY], 5],
  ['a rival’s claim', RIVALLED, 2],
  ['an unconfirmed send', DOUBTFUL, 2],
  ['a failed look', [...CLAIMED, failed('look')], 5],
  ['a failed look at a rival’s claim', [...RIVALLED, failed('look')], 5],
  ['a failed look at an unconfirmed send', [...DOUBTFUL, failed('look')], 5],
])('%s is looked at again shortly', ([, story, seconds]) => {
  expect(dueAt(play(story).state)).toBe(DUE + seconds * SECOND)
})

describe('an answer is ignored', () => {
  outcomes([
    ['if it is to another send', [...CLAIMING, { ...WON, id: 'other' }], 'sending claiming'],
    ['if it comes twice', [...SENT, IDLE], 'sending sent'],
    ['if it comes early', [...CLAIMED, 'sent'], 'sending claimed'],
    ['if it comes after a cancel', [...CLAIMING, 'cancel', WON], 'offered cancelled'],
  ])
})

test.for([
  ['the first', CLAIMING, 0],
  ['one after a cancel', [...WAITING, 'cancel', 'continue'], 1],
  ['one after the settings stopped a send', [...CLAIMED, MANUAL, 'continue'], 1],
  ['one after a rival’s', [...ASKED, LOST, IDLE], 1],
  ['one after a failed handover', [...SUSPENDED, handover('failed'), 'continue'], 1],
])('every process gives a claim the same name: %s', ([, story, round]) => {
  expect(play(story).effects.at(-1)).toEqual({ kind: 'claim', id: `turnkeeper:a:first:${round}` })
})
