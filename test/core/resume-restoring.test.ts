import { describe, expect, test } from 'vitest'
import { dueAt, resumeFormat, turnEndFormat } from '../../core/index.ts'
import { ended, handover, looked, outcomes, play, restored, spoke, stop } from './resume-stories.ts'
import { ASKED, CLAIMED, CLAIMING, OFFERED, RESUMED, RIVALLED, SENT } from './resume-stories.ts'
import { DAY, DOUBTFUL, DUE, HOUR, SECOND, SUSPENDED, WAITING, WON } from './resume-stories.ts'
import { turn } from './resume-stories.ts'

const START = restored()
const FORK = restored('fork')
const MANUAL = { settings: { automatic: false } }
const HELD = { settings: { maxHold: DAY } }
const GIVEN_UP = ['offered unconfirmed', 'gave-up unconfirmed']

describe('at start-up, a wait', () => {
  outcomes([
    ['is kept if a day late', [...WAITING, DUE + DAY, START], 'waiting'],
    ['is offered if later', [...WAITING, DUE + DAY + 1, START], 'offered overdue', 'expired late'],
    [
      'or if the user had quit',
      [...WAITING, 'quit', DUE, START],
      'offered overdue',
      'expired quit',
    ],
    [
      'or had ended a held process',
      [HELD, ...WAITING, DUE, START],
      'offered overdue',
      'expired quit',
    ],
    ['is kept if the user is back in time', [...WAITING, 'quit', START, DUE, START], 'waiting'],
    ['is only offered in a fork', [...WAITING, FORK], 'offered copy', 'expired copy'],
  ])

  test.for([
    ['that is not yet due keeps its time', [...WAITING, HOUR], DUE],
    ['that is overdue gets a countdown', [...WAITING, 2 * HOUR], 2 * HOUR + 10 * SECOND],
    ['as does one that may have sent', [...SENT, 2 * HOUR], 2 * HOUR + 10 * SECOND],
  ])('%s', ([, story, due]) => {
    expect(dueAt(play([...story, START]).state)).toBe(due)
  })

  test('no longer counts what another process waited', () => {
    expect(play([...RESUMED, START]).state.counts).toMatchObject({ resumes: 1, waited: 0 })
  })
})

describe('at start-up, a send', () => {
  outcomes([
    ['with no claim yet is a wait again', [...CLAIMING, START], 'waiting'],
    ['as is one that a rival claimed', [...RIVALLED, START], 'waiting'],
    ['unless the user had asked for it', [...ASKED, START], ...GIVEN_UP],
    ['with a claim is in doubt', [...CLAIMED, DUE + DAY, START], 'sending doubtful'],
    ['whoever asked for it', [...ASKED, WON, START], 'sending doubtful'],
    ['is offered if over a day old', [...CLAIMED, DUE + DAY + 1, START], ...GIVEN_UP],
    ['or if the user had quit', [...DOUBTFUL, 'quit', START], ...GIVEN_UP],
    [
      'is never made once the user is quitting',
      [...CLAIMED, 'quit', looked('idle')],
      'waiting to recheck',
    ],
    ['nor at the next start', [...CLAIMED, 'quit', START], 'offered overdue', 'expired quit'],
    ['that was confirmed stands', [...RESUMED, START], 'resumed'],
    ['that found the agent busy is a wait', [...CLAIMED, looked('running'), START], 'waiting'],
    ['that was being cancelled is', [...WAITING, 'cancel', START], 'offered cancelled', 'claim'],
  ])

  test.for([[CLAIMED], [[...CLAIMED, START]], [DOUBTFUL], [[...DOUBTFUL, 'quit']]])(
    'that may have been made is counted once (%#)',
    ([story]) => expect(play([...story, START]).state.counts.resumes).toBe(1),
  )
})

describe('a fork', () => {
  outcomes([
    [
      'is offered a wait, whatever its own settings',
      [...WAITING, MANUAL, FORK],
      'offered copy',
      'expired copy',
    ],
    ['keeps an offer', [...OFFERED, FORK], 'offered not-armed'],
    ['forgets a send that was made', [...SENT, FORK], 'idle'],
    ['is offered one that was not', [...CLAIMED, FORK], 'offered copy', 'expired copy'],
  ])
})

describe('what is stored', () => {
  test.for([
    ['a new wait', WAITING, 'save'],
    ['a wait’s new time', [...WAITING, DUE, START], 'save'],
    ['an offer of another turn', [ended('silent', 'first'), ended('silent')], 'save'],
    ['an offer’s new reason', [...OFFERED, 'suspend'], 'save'],
    ['a claim, before the look', CLAIMED, 'save'],
    ['a claim for the user', [...ASKED, WON], 'save'],
    ['the agent’s switch', ['on'], 'save'],
    ['the counts, once the turn is over', [...RESUMED, ended('finished')], 'save'],
    ['nothing once the wait is gone', [...WAITING, spoke()], 'forget'],
    ['nothing once the agent is archived', ['on', ...RESUMED, 'archived'], 'forget'],
    ['no ordinary turn', [ended('finished')], undefined],
    ['no step between the claim and its result', [...CLAIMED, looked('idle')], 'send'],
  ])('%s', ([, story, firstEffect]) => {
    expect(play(story).effects[0]?.kind).toBe(firstEffect)
  })

  test.for([
    ['an idle agent', ['on']],
    ['an offer', ['off', ...OFFERED]],
    ['a cancel under way', [...WAITING, 'cancel']],
    ['a cancelled wait', [...WAITING, 'cancel', WON]],
    ['a busy agent', [...CLAIMED, looked('running')]],
    ['a lost switch', ['damaged']],
    ['a wait that was too long', [{ settings: { maxHold: 1 } }, ...WAITING]],
    ['a wait that was given up', [{ settings: { maxResumes: 0 } }, ...WAITING]],
    ['an overdue wait', [...WAITING, 2 * DAY, START]],
    ['a fork’s copy', [...WAITING, FORK]],
    ['a backoff', [ended(stop('transient'))]],
    ['a send with no claim', CLAIMING],
    ['a send with a rival', RIVALLED],
    ['a send with a claim', CLAIMED],
    ['a send that was made', SENT],
    ['a send in doubt', DOUBTFUL],
    ['a send that was given up', [...DOUBTFUL, looked('idle')]],
    ['a resume', RESUMED],
    ['a handover under way', SUSPENDED],
    ['a handover that succeeded', [...SUSPENDED, handover('created')]],
    ['a handover in doubt', [...SUSPENDED, handover('unknown')]],
  ])('%s reads back', ([, story]) => {
    const { state } = play(story)
    expect(resumeFormat.read(resumeFormat.write(state)).right).toEqual(state)
  })

  const reset = (source, precision) => ({
    kind: 'stopped',
    stop: { kind: 'limit', rule: 'test', reset: { at: HOUR, source, precision } },
  })

  test.for([
    ...['finished', 'interrupted', 'awaiting-user', 'cut-off', 'silent'],
    ...['billing', 'auth', 'context', 'other'].map((kind) => stop(kind)),
    reset('payload', 'approximate'),
    reset('text', 'coarse'),
  ])('the ending %j reads back', (ending) => {
    expect(turnEndFormat.read(turnEndFormat.write(turn(ending))).right).toEqual(turn(ending))
  })

  test.for([
    ['mode', WAITING],
    ['id', ['on']],
    ['attempts', WAITING],
    ['until', WAITING],
    ['via', [{ ...WAITING[0], relief: { model: 'codex/sol', until: 0, basis: 'text' } }]],
    ['rule', WAITING],
    ['precision', WAITING],
    ['held', SUSPENDED],
    ['stage', CLAIMED],
    ['model', RESUMED],
  ])('a state whose %s is of the wrong type is damaged', ([key, story]) => {
    const text = resumeFormat.write(play(story).state)
    const damaged = JSON.parse(text, (name, value) => (name === key ? [] : value))
    expect(resumeFormat.read(JSON.stringify(damaged)).left).toBe('it is damaged')
  })
})
