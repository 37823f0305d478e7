// The note of what happened while the user was away. Times are written as bare numbers.
import { expect, test } from 'vitest'
import { absenceAfter, awayNote, awayText, withReturn } from '../../core/recap/away.ts'

const RESUMED = { stoppedAt: 1, cause: 'limit', wentOnAt: 5 }
const HANDED = { stoppedAt: 6, cause: 'limit', wentOnAt: 6, handedTo: 'codex' }
const stepsOf = (away, state) => awayNote(away, state, String).slice(0, -1).split('; ').slice(1)
const state = (kind, since) => ({ kind, since, cause: '', until: null })

test.for([
  ['running', null, 'still working'],
  ['awaiting-user', null, 'waiting for your answer'],
  ['finished', 9, 'finished at 9'],
  ['finished', 5, 'finished at 5'],
])('it ends with work that is %s since %s', ([kind, since, words]) => {
  expect(stepsOf([RESUMED], state(kind, since))).toEqual(['resumed at 5', words])
})

test.for([
  ['of unknown date', RESUMED, null],
  ['from before the resume', RESUMED, 3],
  ['that is the very stop that was handed over', HANDED, 6],
])('it leaves out a state %s', ([, absence, since]) => {
  expect(stepsOf([absence], state('stopped', since))).toEqual(stepsOf([absence]))
})

test('its steps are in the order that they happened', () => {
  const away = withReturn([HANDED, { ...RESUMED, stoppedAt: 7, wentOnAt: 8 }], {
    to: 'opus',
    at: 9,
  })
  expect(stepsOf(away)).toEqual([
    'handed over to codex at 6',
    'last resumed at 8',
    'back on opus at 9',
  ])
})

test('a return belongs to the latest handover alone', () => {
  const returned = { to: 'opus', at: 9 }
  expect(withReturn([RESUMED, HANDED], returned)).toEqual([RESUMED, { ...HANDED, returned }])
})

test('a turn that the user interrupted begins no absence', () => {
  expect(absenceAfter({ at: 1, ending: { kind: 'interrupted' } }, 5)).toBeNull()
})

test('a recap that was stored with only its note keeps those words', () => {
  expect(awayText({ away: 'While you were away: it stopped.' }, String)).toBe(
    'While you were away: it stopped.',
  )
})
