import { expect, test } from 'vitest'
import { approach, gateAfter } from '../../core/index.ts'
import { ended, play, progressed, spoke, stop } from './resume-stories.ts'
import { CLAIMING, HOUR, OFFERED, QUEUED, RESUMED, SECOND, WAITING } from './resume-stories.ts'

const gate = (kind, by, seconds) => ({ kind, by, until: seconds * SECOND })
const go = (...args) => ({ kind: 'go', gate: gate(...args) })

test.for([
  ['goes first through an open gate', null, go('probing', 'a', 30)],
  ['is held while another tries', gate('probing', 'b', 9), { kind: 'hold', until: 9000 }],
  ['follows once that has run its time', gate('probing', 'b', 0), go('flowing', 'a', 5)],
  ['waits with one that is limited again', gate('shut', 'b', 9), { kind: 'defer', until: 9000 }],
  ['goes first once that limit is over', gate('shut', 'b', 0), go('probing', 'a', 30)],
  ['is not held by its own gate', gate('shut', 'a', 9), go('probing', 'a', 30)],
])('the head of a lane %s', ([, before, passage]) => {
  expect(approach(before, 'a', 0)).toEqual(passage)
})

test.for([
  [
    'progress lets the rest follow',
    gate('probing', 'a', 30),
    'progressed',
    gate('flowing', 'a', 5),
  ],
  ['leaving opens the gate', gate('probing', 'a', 30), 'left', null],
  [
    'a limit shuts it, whoever went first',
    gate('probing', 'b', 30),
    'limited',
    gate('shut', 'a', 60),
  ],
  ['joining changes nothing', gate('shut', 'a', 9), 'joined', gate('shut', 'a', 9)],
  ['nor does a follower’s leaving', gate('flowing', 'a', 2), 'left', gate('flowing', 'a', 2)],
  ['nor a bystander’s', gate('probing', 'b', 30), 'left', gate('probing', 'b', 30)],
  ['an open gate stays open', null, 'progressed', null],
])('%s', ([, before, kind, after]) => {
  expect(gateAfter(before, 'a', { kind, until: 60 * SECOND }, 0)).toEqual(after)
})

const LIMITED_AGAIN = ended(stop('limit', 3 * HOUR))

test.for([
  ['falls due', QUEUED, [{ kind: 'joined' }]],
  ['is not yet due', [...WAITING, 'tick'], []],
  ['is in line already', [...QUEUED, 'tick'], []],
  ['is admitted', CLAIMING, []],
  ['skips the line', [...WAITING, 'continue'], []],
  ['was never waiting', [...OFFERED, spoke()], []],
  ['makes progress', [...RESUMED, progressed()], [{ kind: 'progressed' }]],
  ['finishes', [...RESUMED, ended('finished')], [{ kind: 'progressed' }]],
  [
    'is limited again',
    [...RESUMED, LIMITED_AGAIN],
    [{ kind: 'limited', until: 3 * HOUR + SECOND }],
  ],
  ['is limited before its turn', [...QUEUED, LIMITED_AGAIN], [{ kind: 'left' }]],
  ['meets a fault', [...RESUMED, ended(stop('transient'))], [{ kind: 'left' }]],
  ['is interrupted', [...RESUMED, ended('interrupted')], [{ kind: 'left' }]],
  ['cancels', [...QUEUED, 'cancel'], [{ kind: 'left' }]],
])('what a lane hears of an agent that %s', ([, story, news]) => {
  const told = play(story).effects.filter(({ kind }) => kind === 'queue')
  expect(told.map((effect) => effect.news)).toEqual(news)
})
