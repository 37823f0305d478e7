// Which account of a turn is believed: a reply or a failure, the host's or the transcript's.
import { expect, test } from 'vitest'
import { endingOf } from '../../core/index.ts'
import { weighTurns } from '../../core/turn/weigh.ts'

const NOTICE = "You've hit your limit · resets 5pm (UTC)"

const user = { kind: 'user', text: 'Fix it' }
const says = (text) => ({ kind: 'assistant', text })
const turn = (kind, ...items) => ({ items: [user, ...items], outcome: { kind }, endedAt: 0 })
const failed = (text, ...items) => ({
  ...turn('failed', ...items),
  outcome: { kind: 'failed', failure: { text } },
})

const inUtc = (turn) => ({ ...turn, zone: 'UTC' })
const wordFor = ({ kind, stop }) => (stop?.reset ? `timed ${stop.kind}` : (stop?.kind ?? kind))

const DONE = turn('completed', says('Done.'))
const DIED = failed('exit code 1')
const LIMIT = failed('Usage limit reached')
const TIMED = failed(NOTICE)
const FAULT = failed('Overloaded')
const ECHO = turn('completed', says(NOTICE))
const RUNNING = { kind: 'tool', name: 'sh', status: 'running' }

test.for([
  ['a model’s own reply', { ...turn('completed', says(NOTICE)), modelReplied: true }, 'finished'],
  ['a failure with a cause, over a reply', failed('Overloaded', says(NOTICE)), 'transient'],
  ['a bare failure after prose', failed('Oops', says('Working.')), 'other'],
  ['a death after prose', failed('exit code 1', says('Working.')), 'cut-off'],
  ['a bare failure in a running call', failed('Oops', RUNNING), 'cut-off'],
])('%s', ([, told, expected]) => {
  expect(wordFor(endingOf(inUtc(told)))).toBe(expected)
})

test.for([
  ['the transcript decides where the host has no record', turn('unknown'), DONE, 'finished'],
  ['a stop stands if it is unsure too', turn('unknown', says(NOTICE)), turn('open'), 'timed limit'],
  ['it knows that a model wrote the reply', ECHO, ECHO, 'finished'],
  ['and that a reply was cut short', DONE, turn('truncated', says('So')), 'cut-off'],
  ['its cause outranks the host’s words', TIMED, failed('Insufficient balance'), 'billing'],
  ['a retry dies with its process', DIED, { ...FAULT, retryAt: 5000 }, 'cut-off'],
  ['a shutdown is not the user’s cancel', turn('open'), turn('cancelled'), 'cut-off'],
  ['it names the cause of a bare failure', DIED, LIMIT, 'limit'],
  ['or of a turn that looked finished', DONE, FAULT, 'transient'],
  ['it adds a reset', LIMIT, TIMED, 'timed limit'],
  ['it wins a tie', FAULT, LIMIT, 'limit'],
  ['it does not take a reset away', TIMED, LIMIT, 'timed limit'],
  ['nor a cause', FAULT, DIED, 'transient'],
  ['its bare failure does not undo a clean end', DONE, DIED, 'finished'],
  [
    'or as a retry, where the host has no record',
    turn('unknown'),
    { ...FAULT, retryAt: 5000 },
    'transient',
  ],
  ['its clean end does not undo a failure', FAULT, DONE, 'transient'],
  ['nor a turn that never ended', turn('open'), DONE, 'cut-off'],
  [
    'its cancel counts where the host has no record',
    turn('unknown'),
    turn('cancelled'),
    'interrupted',
  ],
  ['an error that it does not know is no cause', FAULT, failed('Oops'), 'transient'],
  ['a cancel by the user stands', turn('cancelled'), TIMED, 'interrupted'],
  ['as does a pending permission', { ...DONE, awaitingUser: true }, FAULT, 'awaiting-user'],
])('%s', ([, host, transcript, expected]) => {
  expect(wordFor(weighTurns(inUtc(host), inUtc(transcript)))).toBe(expected)
})

test.for([
  ['a limit', LIMIT],
  ['a fault', FAULT],
])('%s says when the agent will retry by itself, if it will', ([, told]) => {
  expect(endingOf(inUtc({ ...told, retryAt: 5000 })).retryAt).toBe(5000)
  expect(endingOf(inUtc(told))).not.toHaveProperty('retryAt')
})
