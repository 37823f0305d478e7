import * as E from 'fp-ts/lib/Either.js'
import { expect, test } from 'vitest'
import { resumeFormat, turnEndFormat, type TurnEnd } from '../../core/index.ts'
import { sharedFormat } from '../../core/quota/format.ts'
import { CANCELLING, OFFERED, play, ROUTE, stop, WAITING } from './resume-stories.ts'

const end: TurnEnd = { id: 't', at: 0, ending: { kind: 'silent' }, provider: 'p', model: 'm' }
const stored = (at: number) => turnEndFormat.read(turnEndFormat.write({ ...end, at }))

test('a stored time is read only if a date can hold it', () => {
  expect(stored(8.64e15)).toEqual(E.right({ ...end, at: 8.64e15 }))
  expect(stored(1e61)).toEqual(E.left('it is damaged'))
  expect(stored(-1e61)).toEqual(E.left('it is damaged'))
})

const reopened = (format, value) => format.read(format.write(value))
const inPhase = (story, change) => {
  const { state } = play(story)
  return { ...state, phase: { ...state.phase, ...change } }
}

test.for([
  ['held by a guard', inPhase(OFFERED, { reason: 'held' })],
  ['being cancelled by the user', inPhase(CANCELLING, { why: 'asked' })],
  ['being cancelled as resuming is off', inPhase(CANCELLING, { why: 'off' })],
  ['being cancelled for a handover', inPhase(CANCELLING, { why: 'handed-over' })],
  [
    'for a reset from a payload',
    inPhase(WAITING, { wait: { ...play(WAITING).state.phase.wait, basis: 'payload' } }),
  ],
])('a wait that is %s opens as it was saved', ([, state]) => {
  expect(reopened(resumeFormat, state)).toEqual(E.right(state))
})

const stopped = stop('limit')
test.for([
  ['an unknown ending', turnEndFormat, { ...end, ending: { kind: 'bored' } }],
  [
    'a number for a window',
    turnEndFormat,
    { ...end, ending: { ...stopped, stop: { ...stopped.stop, window: 5 } } },
  ],
  ['a number for a branch', turnEndFormat, { ...end, workspace: { branch: 1, commit: null } }],
  ['an unknown phase', resumeFormat, inPhase(WAITING, { kind: 'bored' })],
  ['a recheck with no count', resumeFormat, inPhase(WAITING, { recheck: { at: 1 } })],
  [
    'a word for the user’s consent to pay',
    resumeFormat,
    { ...play(WAITING).state, user: { spokeAt: 0, paid: 'no' } },
  ],
  ['an unknown fact', sharedFormat, { at: 0, facts: [{ kind: 'bored', route: ROUTE, at: 0 }] }],
])('a record with %s is damaged', ([, format, value]) => {
  expect(reopened(format, value)).toEqual(E.left('it is damaged'))
})

test('a shared record keeps that the user was notified', () => {
  const record = { at: 0, facts: [{ kind: 'notified', route: ROUTE, at: 0, about: 5 }] }
  expect(reopened(sharedFormat, record)).toEqual(E.right(record))
})
