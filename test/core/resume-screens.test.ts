// The rules that only a host with a screen uses.
import { expect, test } from 'vitest'
import { guardProblem, guardsAsFile, heldUntil, resumeAllAction } from '../../core/host.ts'
import { noticeSentence, standingSentence } from '../../core/host.ts'
import { defaultResumeSettings, standingOf } from '../../core/public.ts'
import {
  CANCELLED,
  DAY,
  DUE,
  ended,
  handover,
  HOUR,
  LOST,
  MINUTE,
  OFFERED,
} from './resume-stories.ts'
import { outcomes, play, stop, SUSPENDED, WAITING, CANCELLING } from './resume-stories.ts'

const MANUAL = { settings: { automatic: false } }
const AUTOMATIC = { settings: { automatic: true } }
const FAR = [ended(stop('limit', 30 * DAY))]

outcomes([
  [
    'automatic mode takes up a limit on offer',
    [...OFFERED, AUTOMATIC, 'adopt'],
    'waiting',
    'waiting',
  ],
  ['but not while it is off', [...OFFERED, 'adopt'], 'offered not-armed'],
  [
    'nor one that renewed over a day ago',
    [...OFFERED, HOUR + DAY + 1, AUTOMATIC, 'adopt'],
    'offered not-armed',
  ],
  ['nor one whose wait was cancelled', [...CANCELLED, 'adopt'], 'offered cancelled'],
  [
    'nor a turn that was cut off',
    [MANUAL, ended('cut-off'), AUTOMATIC, 'adopt'],
    'offered not-armed',
  ],
  [
    'a wait that passed over its renewal can be armed for it',
    [...FAR, 'resume-when-renewed'],
    'waiting',
    'waiting',
  ],
  ['one that is for its renewal stays as it is', [...WAITING, 'resume-when-renewed'], 'waiting'],
])

test('a wait shows its renewal only if it is not waiting for that', () => {
  const actions = ['continue', 'cancel', 'handover']
  expect(standingOf(play(FAR).state, 0)).toMatchObject({
    status: 'waiting',
    until: 5 * MINUTE,
    actions: ['resume-when-renewed', ...actions],
    renewal: { at: 30 * DAY, actions },
  })
  for (const story of [WAITING, [...FAR, 'resume-when-renewed'], [ended(stop('limit'))]])
    expect(standingOf(play(story).state, 0)).toMatchObject({ actions, renewal: null })
})

test.for([
  ['a limit that renews later', OFFERED, 0, 'resume-when-renewed'],
  ['a limit that has renewed', OFFERED, HOUR, { resumeAt: HOUR }],
  ['a provider error', [MANUAL, ended(stop('transient'))], 5, { resumeAt: 5 }],
  ['a turn that was cut off', [ended('cut-off')], 5, { resumeAt: 5 }],
  ['spent credit', [ended(stop('billing'))], 0, null],
  ['an armed wait', WAITING, 0, null],
  ['a message in doubt', [...CANCELLING, LOST], 0, null],
  ['a handover in doubt', [...SUSPENDED, handover('unknown')], 0, null],
])('Resume all, given %s', ([, story, now, action]) => {
  expect(resumeAllAction(play(story).state, now)).toEqual(action)
})

test('a wait that quiet hours will hold says why, and until when', () => {
  const quietHours = { from: HOUR, to: 3 * HOUR }
  const settings = { ...defaultResumeSettings, automatic: true, quietHours }
  const situation = { now: 0, zone: 'UTC', ledger: {}, settings }
  const { state, effects } = play([{ settings }, ...WAITING])
  const { notice } = effects.at(-1)
  const why = 'it falls in your quiet hours (quietHours)'

  expect(heldUntil(state, DUE, situation)).toBe(3 * HOUR)
  expect(heldUntil(state, 3 * HOUR, situation)).toBe(null)
  expect(heldUntil(play(OFFERED).state, DUE, situation)).toBe(null)
  expect(standingSentence(state, settings)).toBe(`Usage limit reached · held, as ${why}`)
  expect(standingSentence(play(WAITING).state)).toBe('Usage limit reached')
  expect(noticeSentence(notice)).toEqual({
    text: `Held · ${why} · Continue now goes ahead, or it resumes at`,
    at: 3 * HOUR,
  })
  expect(noticeSentence({ ...notice, until: null })).toEqual({
    text: `Will not resume by itself · ${why} · Continue now goes ahead`,
    at: null,
  })
})

test.for([
  [{}, {}],
  [
    { reserve: '20%', paidOverage: 'allow' },
    { reserve: '20%', paidOverage: true },
  ],
  [{ paidOverage: 'never' }, { paidOverage: false }],
])('of the guards %j, only those filled in override the machine’s', ([typed, autoresume]) => {
  const blank = { maxUnattended: '', reserve: '', quietHours: ' ', paidOverage: '' }
  expect(guardsAsFile({ ...blank, ...typed })).toEqual({ autoresume })
})

test.for([
  ['20 %', null],
  [' ', null],
  ['half', 'Enter a whole number from 0 to 99.'],
])('a reserve of “%s”', ([typed, problem]) => {
  expect(guardProblem('reserve', typed)).toBe(problem)
})
