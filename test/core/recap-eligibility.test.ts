import { expect, test } from 'vitest'
import { defaultRecapSettings, recapEligibility } from '../../core/index.ts'

const [SECOND, MINUTE] = [1000, 60_000]

const user = { kind: 'user', text: 'Go on' }
const reply = { kind: 'assistant', text: 'Done.' }

/** By default, the third finished turn, as its ten quiet seconds end. */
const eligibility = ({ settings, turn, agent, now = 10 * SECOND }) =>
  recapEligibility(
    { ...defaultRecapSettings, automatic: true, ...settings },
    { ending: 'finished', endedAt: 0, sinceRecap: null, recapped: false, ...turn },
    { provider: 'claude', items: [user, user, user], ...agent },
    now,
  )

test.for([
  ['off', { settings: { automatic: false } }],
  ['already-recapped', { turn: { recapped: true } }],
  ['cancelled', { turn: { ending: 'interrupted' } }],
  ['awaiting-user', { turn: { ending: 'awaiting-user' } }],
  ['failed', { turn: { ending: 'stopped' } }],
  ['not-this-turn', { turn: { sinceRecap: 1 }, settings: { everyTurns: 2 } }],
  ['superseded', { agent: { running: true } }],
  ['awaiting-user', { agent: { awaitingUser: true } }],
  ['compacting', { agent: { compacting: true } }],
  ['subagent', { agent: { subagent: true } }],
  ['background', { agent: { background: true } }],
  ['too-early', { agent: { items: [user, reply, user, reply] } }],
])('a recap is skipped as %s with %j', ([reason, change]) => {
  expect(eligibility(change)).toEqual({ kind: 'skipped', reason })
})

const BUSY = { agent: { subagentsRunning: true } }
const HELD = { ...BUSY, settings: { waitForSubagents: true } }

test.for([
  ['for quiet', { now: 0 }, 'quiet', 10 * SECOND],
  ['15 s at a time for subagents', HELD, 'subagents', 25 * SECOND],
  ['for them ten minutes at most', { ...HELD, now: 10 * MINUTE - 1 }, 'subagents', 10 * MINUTE],
])('a recap waits %s', ([, change, reason, until]) => {
  expect(eligibility(change)).toEqual({ kind: 'waiting', reason, until })
})

test.for([
  ['after enough turns', { turn: { sinceRecap: 2 }, settings: { everyTurns: 2 } }],
  ['for a subagent, if asked for', { agent: { subagent: true }, settings: { subagents: true } }],
  ['while subagents run, by default', BUSY],
  ['after ten minutes of them', { ...HELD, now: 10 * MINUTE }],
])('a recap is due %s', ([, change]) => {
  expect(eligibility(change)).toEqual({ kind: 'due' })
})
