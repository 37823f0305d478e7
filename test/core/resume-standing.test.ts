import { expect, test } from 'vitest'
import { absenceOf, standingOf } from '../../core/index.ts'
import { ended, handover, looked, play, stop } from './resume-stories.ts'
import { ASKED, CLAIMED, OFFERED, RESUMED, SENT, WAITING } from './resume-stories.ts'
import { DUE, HOUR, LIMITED, SUSPENDED, WON } from './resume-stories.ts'

test.for([
  ['a wait for a limit', WAITING, 'waiting', ['continue', 'cancel', 'handover']],
  ['a wait for a fault', [ended(stop('transient'))], 'waiting', ['continue', 'cancel']],
  ['a send that can be stopped', CLAIMED, 'sending', ['cancel']],
  ['a send that was made', SENT, 'sending', []],
  ['a handover', SUSPENDED, 'handing-over', ['handover']],
  ['a limit with no wait', OFFERED, 'stopped', ['resume-when-renewed', 'handover']],
  ['a turn that was cut off', [ended('cut-off')], 'stopped', ['continue']],
])('the buttons for %s', ([, story, status, actions]) => {
  expect(standingOf(play(story).state, 0)).toMatchObject({ status, actions })
})

test.for([
  ['is idle', []],
  ['was resumed', RESUMED],
  ['was handed over', [...SUSPENDED, handover('created')]],
])('nothing is shown for an agent that %s', ([, story]) => {
  expect(standingOf(play(story).state, 0)).toBeNull()
})

test('a wait shows its end, and an offer when it turns into Continue', () => {
  const renewal = { at: HOUR, actions: ['continue', 'handover'] }
  expect(standingOf(play(WAITING).state, 0)).toMatchObject({ until: DUE, renewal: null })
  expect(standingOf(play(OFFERED).state, 0)).toMatchObject({ until: null, renewal })
  expect(standingOf(play(OFFERED).state, HOUR).renewal).toBeNull()
})

test('only a resume by a wait ends an absence', () => {
  const absence = (story) => absenceOf(play(story).state, DUE)
  const SENDS = [WON, looked('idle'), 'sent']
  const relieved = { ...LIMITED, relief: { model: 'codex/sol', until: 0, basis: 'header' } }
  expect(absence(RESUMED)).toEqual({ stoppedAt: 0, cause: 'limit', wentOnAt: DUE })
  expect(absence([relieved, 'tick', 'admitted', ...SENDS]).handedTo).toBe('codex/sol')
  expect(absence([...ASKED, ...SENDS])).toBeNull()
  expect(absence(WAITING)).toBeNull()
})

test.for([
  ['a limit', WAITING, 'limit'],
  ['a turn that was cut off', [ended('cut-off')], 'cut-off'],
  ['a silent turn', [ended('silent')], 'silent'],
  ['finished work', [ended('finished')], null],
])('the absence that ends when %s is handed over', ([, story, cause]) => {
  const absence = cause && { stoppedAt: 0, cause, wentOnAt: DUE, handedTo: 'codex' }
  expect(absenceOf(play(story).state, DUE, 'codex')).toEqual(absence)
})

test('once the user has changed model, a limit need not be waited out', () => {
  const on = (model) => standingOf(play(OFFERED).state, 0, model)
  expect(on('haiku')).toMatchObject({ actions: ['continue', 'handover'], renewal: null })
  expect(on('opus').actions).toEqual(['resume-when-renewed', 'handover'])
})
