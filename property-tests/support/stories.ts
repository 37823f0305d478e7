// Random things that happen to a world.
import * as fc from 'fast-check'
import { createWorld, SETTINGS, stopped } from './world.ts'

/** The second is a subagent of the first. */
export const AGENTS = ['a', 'b']
const agent = fc.constantFrom('a', ...AGENTS)
const oneOf = (...choices) =>
  fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })))
const action = (kind, fields) => fc.record({ kind: fc.constant(kind), agent, ...fields })

const resetIn = fc.constantFrom(null, -5000, 1000, 8000, 40_000, 600_000, 600_001)
const mostly = (usual, ...rare) => oneOf([5, fc.constant(usual)], [1, fc.constantFrom(...rare)])
const stop = (...kinds) =>
  action('stop', {
    why: fc.constantFrom(...kinds),
    resetIn,
    how: mostly('ended', 'found', 'relieved'),
  })

const settings = fc.record({
  enabled: mostly(true, true, false),
  automatic: mostly(true, false),
  grace: mostly(0, 3000),
  maxHold: mostly(null, 50_000),
  retryFaults: mostly(true, false),
})

const accounts = mostly({ a: 'one', b: 'one' }, {}, {}, { a: 'one', b: 'two' })

export const PORTS = ['look', 'claim', 'write', 'folder', 'read', 'keys', 'remove', 'switchModel']

const outage = action('outage', {
  port: fc.constantFrom(...PORTS),
  how: fc.constantFrom('fails', 'hangs'),
  ms: fc.constantFrom(15_000, 100_000),
})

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
    [1, action('switch', { mode: fc.constantFrom('on', 'off') })],
    [3, action('repeat', { which: fc.nat() })],
    [2, action('fault', { how: fc.constantFrom('lost', 'unconfirmed') })],
    [2, action('restart', { downtime: fc.constantFrom(2000, 700_000, 90_000_000) })],
    [5, outage],
    [2, action('served', { which: fc.nat(2) })],
    [1, action('usage', { usedPercent: fc.constantFrom(20, 100), which: fc.nat(2) })],
    [1, action('fork')],
    [1, action('set', { automatic: fc.boolean() })],
    [handovers, handover],
    ...more,
  )

const REQUESTS = ['continue', 'continue', 'cancel', 'cancel', 'resume-when-renewed', 'quit']
const UNREPORTED = [
  { status: 'running' },
  { status: 'awaiting-user' },
  { status: 'archived' },
  { status: 'idle' },
  { since: 'other' },
]

export const story = ({ rivals = false, maxLength = 30, handovers = 2, often } = {}) =>
  fc.record({
    deduplicates: fc.boolean(),
    settings,
    accounts,
    actions: fc.array(
      actions(handovers, [
        ...(rivals ? [[4, action('rival')]] : []),
        ...(often ? [[6, often]] : []),
      ]),
      {
        maxLength,
        size: 'max',
      },
    ),
  })

/** Makes a story's agents stop on limits more often, so that their waits overlap. */
export const limits = stop('limit')

const PLAY = {
  served: (world, { agent, which }) =>
    world.learn({ kind: 'served', route: world.routeOf(agent) }, which),
  usage: (world, { agent, usedPercent, which }) => {
    const windows = [
      { minutes: 300, models: '', usedPercent, resetsAt: world.clock.now() + 200_000 },
    ]
    return world.learn({ kind: 'usage', route: world.routeOf(agent), windows, paid: false }, which)
  },
  call: (world, { run }) => run(world),
  stop: (world, { agent, why, resetIn, how }) => {
    const states = resetIn !== null && (why === 'limit' || why === 'transient')
    const ending = stopped(why, states ? world.clock.now() + resetIn : null)
    const relief = { model: 'other/model', until: world.clock.now(), basis: 'header' }
    const more = { found: { kind: 'found' }, relieved: { relief } }[how]
    return world.endTurn(agent, ending, 'model', more)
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
    if (what === 'resume-when-renewed')
      Object.assign(world.agent(agent), { armed: true }).asked ??= what
    await world.ask(agent, what, which)
  },
  switch: async (world, { agent, mode }) => {
    await world.clock.advance(1000)
    world.agent(agent).mode = null
    await Promise.all(world.living().map((_, which) => world.ask(agent, mode, which)))
    // A switch that could not be saved is reported as such, and a restart may lose it.
    if (world.store.texts.get(agent)?.includes(`"mode":"${mode}"`)) world.agent(agent).mode = mode
  },
  set: (world, { automatic }) => Object.assign(world.settings, { automatic }),
  outage: (world, { port, how, ms }) =>
    (world.outages[port] = { how, until: world.clock.now() + ms }),
  fork: (world, { agent }) => world.fork(agent, 'fork'),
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
export async function play(
  { actions, deduplicates, settings, accounts },
  options,
  prepare = () => {},
) {
  const world = createWorld({
    deduplicates,
    accounts,
    settings: { ...SETTINGS, ...settings },
    ...options,
  })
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

/** All that the user and the provider saw. */
export const historyOf = ({ sends, notices }) => ({
  sends: sends.map(({ id, at }) => ({ id, at })),
  notices: notices.map(({ agent, text, at }) => ({ agent, text, at })),
})
