import { expect, test } from 'vitest'
import { handoverProblem, lookRefusal, suspendedTurn } from '../../core/index.ts'
import { CLAIMED, LIMITED, play, SUSPENDED, WAITING } from './resume-stories.ts'

const agent = (story, isSaved = true) => ({ state: play(story).state, isSaved })
const refused = (why) => ({ kind: 'refused', why })

test.for([
  ['a subagent is being sent to', 'first', [agent(CLAIMED)], 'busy'],
  ['its wait could not be put aside', 'first', [agent(WAITING)], 'unsaved'],
  ['or saved', 'first', [agent(SUSPENDED, false)], 'unsaved'],
  ['the user was looking at another turn', 'older', [], 'moved-on'],
])('a handover is refused if %s', ([, turn, subagents, why]) => {
  expect(suspendedTurn(turn, agent(SUSPENDED), subagents).left).toEqual(refused(why))
})

test('it goes ahead once every wait is put aside', () => {
  expect(suspendedTurn('first', agent(SUSPENDED), [agent([])]).right).toEqual({
    end: LIMITED.end,
    round: 1,
  })
})

test.for([
  ['idle', 'nothing', null],
  ['running', 'nothing', refused('busy')],
  ['archived', 'nothing', refused('moved-on')],
  ['idle', 'other', refused('moved-on')],
])('a last look at a source that is %s, with %s since', ([status, since, refusal]) => {
  expect(lookRefusal({ status, since })).toEqual(refusal)
})

test('a choice is refused in its own words', () => {
  expect(handoverProblem({ ...refused('choice'), problem: 'The brief is empty.' })).toBe(
    'The brief is empty.',
  )
})
