// Random things that happen to a world.
import * as fc from 'fast-check'
import { createWorld, stopped } from './world.ts'

/** The second is a subagent of the first. */
export const AGENTS = ['a', 'b']
const agent = fc.constantFrom('a', ...AGENTS)
const oneOf = (...choices) =>
  fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })))
const action = (kind, fields) => fc.record({ kind: fc.constant(kind), agent, ...fields })

const resetIn = fc.constantFrom(null, -5000, 1000, 8000, 40_000, 600_000, 600_001)
const stop = (...kinds) => action('stop', { why: fc.constantFrom(...kinds), resetIn })

const handover = action('hand over', { how: fc.constantFrom('succeeds', 'fails', 'unconfirmed') })

const actions = (handovers, more) =>
  oneOf(
    [8, stop('limit', 'limit', 'transient')],
    [2, stop('billing', 'auth', 'context', 'other')],
    [1, action('end', { how: fc.constantFrom('finished', 'interrupted', 'cut-off', 'silent') })],
    [10, action('pass', { ms: fc.constantFrom(400, 2000, 9000, 45_000, 620_000) })],
    [1, action('sleep', { ms: fc.constantFrom(3_600_000, 90_000_000) })],
    [2, action('go on', { how: fc.constantFrom('spoke', 'progressed') })],
    [2, action('unreported', { change: fc.constantFrom(...UNREPORTED) })],
    [3, action('ask', { what: fc.constantFrom(...REQUESTS), which: fc.nat(1) })],
    [3, action('repeat', { which: fc.nat() })],
    [2, action('fault', { how: fc.constantFrom('lost', 'unconfirmed') })],
    [2, action('restart', { downtime: fc.constantFrom(2000, 700_000, 90_000_000) })],
    [handovers, handover],
    ...more,
  )

const REQUESTS = ['continue', 'continue', 'cancel', 'arm', 'on', 'off', 'quit']
const UNREPORTED = [
  { status: 'running' },
  { status: 'awaiting-user' },
  { status: 'archived' },
  { status: 'idle' },
  { since: 'other' },
]

export const story = ({ rivals = false, maxLength = 30, handovers = 2 } = {}) =>
  fc.record({
    deduplicates: fc.boolean(),
    actions: fc.array(actions(handovers, rivals ? [[4, action('rival')]] : []), {
      maxLength,
      size: 'max',
    }),
  })

const PLAY = {
  stop: (world, { agent, why, resetIn }) => {
    const states = resetIn !== null && (why === 'limit' || why === 'transient')
    return world.endTurn(agent, stopped(why, states ? world.clock.now() + resetIn : null))
  },
  end: (world, { agent, how }) => world.endTurn(agent, { kind: how }),
  pass: (world, { ms }) => world.clock.advance(ms),
  sleep: async (world, { ms }) => {
    await world.clock.advance(1000)
    world.clock.sleep(ms)
  },
  'go on': (world, { agent, how }) => world.goOn(agent, how),
  unreported: (world, { agent, change }) => Object.assign(world.agent(agent), change),
  ask: async (world, { agent, what, which }) => {
    await world.clock.advance(1000)
    if (what === 'continue') world.agent(agent).asked = what
    if (what === 'arm') world.agent(agent).asked ??= what
    await world.ask(agent, what, which)
  },
  'hand over': async (world, { agent, how }) => {
    await world.clock.advance(1000)
    void world.handOver(agent, agent === 'a' ? ['b'] : [], how)
  },
  repeat: (world, { which }) =>
    world.reported.length > 0 && world.report(...world.reported[which % world.reported.length]),
  fault: (world, { how }) => (world.fault = how),
  restart: (world, { downtime }) => world.restart(downtime),
  rival: (world) => world.living().length < 3 && world.launch(),
}

/** Plays a story in a new world, restarting after any crash, and lets what is pending finish. */
export async function play({ actions, deduplicates }, options, prepare = () => {}) {
  const world = createWorld({ deduplicates, ...options })
  prepare(world)
  await world.launch()
  const ending = [620_000, 90_000, 90_000].map((ms) => ({ kind: 'pass', ms }))
  for (const action of [...actions, ...ending]) {
    await world.clock.advance(1)
    while (world.living().length === 0) await world.restart()
    await PLAY[action.kind](world, action)
  }
  return world
}
