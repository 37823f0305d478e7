import { expect, test } from 'vitest'
import { exhaustedUntil, isLimited, withUsage } from '../../core/index.ts'
import { ended, play, stop } from './resume-stories.ts'
import { DAY, HOUR, MINUTE, OFFERED, RESUMED, WAITING } from './resume-stories.ts'

const OPUS = { provider: 'claude', model: 'opus' }

const used = (usedPercent, resetsAt, models = '') => ({ models, usedPercent, resetsAt })
const claude = (...windows) => ({ provider: 'claude', windows })

test.for([
  ['a full window', [claude(used(100, HOUR), used(99, DAY))], HOUR],
  ['the latest of several', [claude(used(100, DAY), used(100, HOUR))], DAY],
  ['its own model’s window', [claude(used(100, HOUR, 'opus'), used(100, DAY, 'sonnet'))], HOUR],
  ['no window that has reopened', [claude(used(100, 0))], null],
  ['no other provider’s', [{ provider: 'codex', windows: [used(100, HOUR)] }], null],
  ['none when two logins could be meant', [claude(used(100, HOUR)), claude()], null],
])('a model is held up by %s', ([, accounts, until]) => {
  expect(exhaustedUntil(accounts, { ...OPUS, model: 'Claude-Opus-5' }, 0)).toBe(until)
})

test.for([
  ['that it waits for', WAITING, OPUS, 0, true],
  ['that it was offered', OFFERED, OPUS, 0, true],
  ['that has renewed', OFFERED, OPUS, HOUR, false],
  ['that it was resumed from', RESUMED, OPUS, 0, false],
  ['with no reset', [ended(stop('limit'))], OPUS, 0, false],
  ['of another model', WAITING, { ...OPUS, model: 'haiku' }, 0, false],
  ['of another provider', WAITING, { ...OPUS, provider: 'zai' }, 0, false],
])('whether an agent shows a model to be limited, by a limit %s', ([, story, model, now, is]) => {
  expect(isLimited(play(story).state, model, now)).toBe(is)
})

test.for([
  ['no reset', stop('limit')],
  ['an earlier reset', stop('limit', DAY - MINUTE - 1)],
])('a limit with %s takes that of a full window', ([, ending]) => {
  const reset = { at: DAY, source: 'payload', precision: 'second' }
  expect(withUsage(ending, DAY)).toEqual({ ...ending, stop: { ...ending.stop, reset } })
})

test.for([
  ['the same reset, rounded', stop('limit', DAY - MINUTE), DAY],
  ['a limit with no full window', stop('limit'), null],
  ['a fault', stop('transient'), DAY],
  ['a silent turn', { kind: 'silent' }, DAY],
])('usage does not change %s', ([, ending, until]) => {
  expect(withUsage(ending, until)).toEqual(ending)
})
