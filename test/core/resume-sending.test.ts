import { describe, expect, test } from 'vitest'
import { dueAt } from '../../core/index.ts'
import {
  ended,
  stop,
  failed,
  handover,
  looked,
  outcomes,
  play,
  progressed,
  spoke,
} from './resume-stories.ts'
import { ASKED, CLAIMED, CLAIMING, DOUBTFUL, RESUMED, RIVALLED, SENT } from './resume-stories.ts'
import { DAY, DUE, LIMITED, LOST, SECOND, SUSPENDED, WAITING, WON } from './resume-stories.ts'

const IDLE = looked('idle')
const BUSY = looked('running')
const MANUAL = { settings: { automatic: false } }
const PUT_OFF = 'waiting to recheck'
const RECHECKED = [...CLAIMED, BUSY, DUE + 5 * SECOND, 'tick']
const UNCONFIRMED = 'offered unconfirmed'

describe('a send', () => {
  outcomes([
    ['begins with a claim', CLAIMING, 'sending claiming', 'claim'],
    ['then looks at the agent', CLAIMED, 'sending claimed', 'look'],
    ['then goes to an idle one', SENT, 'sending sent', 'send'],
    ['and is reported when confirmed', RESUMED, 'resumed', 'resumed'],
    ['or when the agent answers first', [...SENT, progressed()], 'idle', 'resumed'],
    ['is off if the user speaks first', [...CLAIMED, spoke()], 'idle', 'cancelled spoke'],
    ['waits without a claim', [...CLAIMING, failed('claim')], PUT_OFF, 'delayed'],
    ['unless the user asked', [...ASKED, failed('claim')], UNCONFIRMED, 'gave-up error'],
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
    ['is running', [...CLAIMED, BUSY], PUT_OFF],
    ['awaits the user', [...CLAIMED, looked('awaiting-user')], PUT_OFF],
    ['has been busy for a day', [...CLAIMED, DUE + DAY, BUSY], PUT_OFF],
    ['or longer', [...CLAIMED, DUE + DAY + 1, BUSY], 'offered overdue', 'expired busy'],
    ['cannot be seen', [...CLAIMED, failed('look')], PUT_OFF, 'delayed'],
    ['is running, though the user asked', [...ASKED, WON, BUSY], 'sending claimed'],
    ['cannot be seen for the user', [...ASKED, WON, failed('look')], UNCONFIRMED, 'gave-up error'],
  ])
})

describe('an agent that could not be sent to', () => {
  outcomes([
    ['is looked at again, with no claim', RECHECKED, PUT_OFF, 'look'],
    ['stays so while it is busy', [...RECHECKED, BUSY], PUT_OFF],
    ['or out of reach', [...RECHECKED, failed('look')], PUT_OFF, 'delayed'],
    ['joins its queue once idle', [...RECHECKED, IDLE], 'queued'],
    ['and heeds no later answer', [...RECHECKED, IDLE, BUSY], 'queued'],
    ['nor one that was not asked for', [...CLAIMING, failed('claim'), IDLE], PUT_OFF],
    [
      'may have been spoken to',
      [...RECHECKED, looked('idle', 'other')],
      'idle',
      'cancelled went-on',
    ],
    ['or resumed by a rival', [...RECHECKED, looked('running', 'resume')], 'resumed', 'resumed'],
    [
      'is offered after a day',
      [...RECHECKED, DUE + DAY + 1, BUSY],
      'offered overdue',
      'expired busy',
    ],
  ])

  test('is tried after 30 s, then by the backoff, and then at its last step', () => {
    const story = [{ settings: { backoff: [60_000, 120_000] } }, ...CLAIMED]
    let now = DUE
    const delays = [1, 2, 3, 4].map((n) => {
      const due = dueAt(play([...story, failed('look')]).state)
      // Every other time the first look succeeds, and the one before the send fails.
      story.push(failed('look'), due, 'tick', ...(n % 2 ? [] : [IDLE, 'admitted', WON]))
      return -now + (now = due)
    })
    expect(delays).toEqual([30_000, 60_000, 120_000, 120_000])
  })

  test('has used nothing up', () => {
    expect(play(RECHECKED).state.counts).toEqual(play(WAITING).state.counts)
  })
})

describe('a change of model that fails', () => {
  const relief = { model: 'codex/sol', until: 0, basis: 'header' }
  const switching = (event) => [
    { ...event, relief },
    'tick',
    'admitted',
    WON,
    IDLE,
    failed('switch'),
  ]
  outcomes([
    ['leaves a wait for the limit', switching(LIMITED), 'waiting', 'delayed', 'waiting'],
    ['or else an offer', switching(ended(stop('billing'))), UNCONFIRMED, 'gave-up error'],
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
    ['for as long as it fails', [...REPEATED, failed('send'), IDLE], 'sending sent', 'send'],
    [
      'but not after a cancel',
      [...REPEATED, 'cancel', failed('send'), IDLE],
      UNCONFIRMED,
      'gave-up error',
    ],
    [
      'once, for the user',
      [SAFE, ...BY_HAND, IDLE, failed('send'), IDLE],
      UNCONFIRMED,
      'gave-up error',
    ],
    ['and only if it did then', [...DOUBTFUL, SAFE, IDLE], UNCONFIRMED, 'gave-up error'],
    ['and does now', [SAFE, ...DOUBTFUL, UNSAFE, IDLE], UNCONFIRMED, 'gave-up error'],
  ])
})

test.for([
  ['a busy agent', [...CLAIMED, BUSY], 5],
  ['a rival’s claim', RIVALLED, 2],
  ['an unconfirmed send', DOUBTFUL, 2],
  ['a failed look', [...CLAIMED, failed('look')], 30],
  ['a failed look at a rival’s claim', [...RIVALLED, failed('look')], 30],
  ['a failed look at an unconfirmed send', [...DOUBTFUL, failed('look')], 30],
  ['a second one', [...DOUBTFUL, failed('look'), failed('look')], 300],
  ['a busy agent after an unconfirmed send', [...DOUBTFUL, BUSY], 5],
  ['a repeat that failed', [{ deduplicates: true }, ...DOUBTFUL, IDLE, failed('send')], 30],
  ['a cancel that could not be recorded', [...WAITING, DUE, 'cancel', failed('claim')], 5],
])('%s is looked at again shortly', ([, story, seconds]) => {
  expect(dueAt(play(story).state)).toBe(DUE + seconds * SECOND)
})

describe('an answer is ignored', () => {
  outcomes([
    ['if it is to another send', [...CLAIMING, { ...WON, id: 'other' }], 'sending claiming'],
    ['if it comes twice', [...SENT, IDLE], 'sending sent'],
    ['if it comes early', [...CLAIMED, 'sent'], 'sending claimed'],
    ['if it comes after a cancel', [...CLAIMED, 'cancel', IDLE], 'offered cancelled'],
  ])
})

test.for([
  ['the first', CLAIMING, 0],
  ['one after a cancel', [...WAITING, 'cancel', WON, 'continue'], 1],
  ['one after a busy agent', [...RECHECKED, IDLE, 'admitted'], 1],
  ['one after a failed claim', [...CLAIMING, failed('claim'), DAY, 'tick', IDLE, 'admitted'], 0],
  ['one after the settings stopped a send', [...CLAIMED, MANUAL, 'continue'], 1],
  ['one after a rival’s', [...ASKED, LOST, IDLE], 1],
  ['one after a failed handover', [...SUSPENDED, handover('failed'), 'continue'], 1],
])('every process gives a claim the same name: %s', ([, story, round]) => {
  expect(play(story).effects.at(-1)).toEqual({ kind: 'claim', id: `turnkeeper:a:first:${round}` })
})
