import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createWorld, SETTINGS, stopped } from './support/world.ts'

const AGENTS = ['a', 'b', 'c', 'd']
const MINUTE = 60_000

const scene = fc.record({
  /** The agents of each process. An agent in two has rivals. */
  processes: fc.constantFrom(
    [AGENTS],
    AGENTS.map((agent) => [agent]),
    [
      ['a', 'b'],
      ['c', 'd'],
    ],
    [AGENTS, AGENTS],
    [['a', 'b', 'c'], ['b', 'c', 'd'], ['a']],
  ),
  stated: fc.array(fc.constantFrom(null, 20_000, 11 * MINUTE), { minLength: 4, maxLength: 4 }),
  apart: fc.constantFrom(1, 700, 6000),
  liftsIn: fc.constantFrom(15_000, 100_000, 12 * MINUTE),
  /** What a refusal says: nothing, the truth, or a time that is too soon. */
  restates: fc.constantFrom('nothing', 'truth', 'soon'),
  answersIn: fc.constantFrom(100, 4000, 20_000),
  grace: fc.constantFrom(0, 3000),
  deduplicates: fc.boolean(),
  outage: fc.option(
    fc.record({
      port: fc.constantFrom('folder', 'look', 'claim', 'write'),
      how: fc.constantFrom('fails', 'hangs'),
      ms: fc.constantFrom(25_000, 100_000),
    }),
    { freq: 2 },
  ),
})

/** Stops every agent on one account's limit. */
async function limited({
  processes,
  stated,
  apart,
  liftsIn,
  restates,
  answersIn,
  grace,
  deduplicates,
  outage,
}) {
  const backoff = [20_000, MINUTE, 2 * MINUTE, 4 * MINUTE, 8 * MINUTE, 8 * MINUTE]
  const world = createWorld({
    deduplicates,
    accounts: Object.fromEntries(AGENTS.map((agent) => [agent, 'one'])),
    settings: { ...SETTINGS, backoff, grace, maxWait: 60 * MINUTE, maxResumes: 50 },
  })
  const { clock } = world
  const start = clock.now()
  Object.assign(world, { liftsAt: start + liftsIn, tries: [] })
  world.onDelivery = (agent) => {
    const { at } = world.deliveries.findLast((send) => send.agent === agent)
    const isServed = at >= world.liftsAt
    world.tries.push({ agent, at, isServed, until: clock.now() + answersIn })
    clock.after(answersIn, async () => {
      const reset = { nothing: null, truth: world.liftsAt, soon: clock.now() + 10_000 }[restates]
      if (!isServed) return world.endTurn(agent, stopped('limit', reset))
      for (const { quota, has } of world.living())
        if (has(agent)) void quota.learn([{ kind: 'served', route: world.routeOf(agent), at }])
      await world.goOn(agent, 'progressed')
    })
  }

  for (const owns of processes) await world.launch(owns)
  for (const [index, agent] of AGENTS.entries()) {
    await world.endTurn(agent, stopped('limit', stated[index] && start + stated[index]))
    await clock.advance(apart)
  }
  if (outage) world.outages[outage.port] = { how: outage.how, until: clock.now() + outage.ms }
  return world
}

const servedIn = ({ tries }) =>
  tries.flatMap(({ agent, isServed }) => (isServed ? agent : [])).sort()

test('law 15: while a limit holds, its account and model get one try at a time; once it lifts, every wait is resumed', async () => {
  let refused = 0
  await fc.assert(
    fc.asyncProperty(scene, async (told) => {
      const world = await limited(told)
      await world.clock.advance(45 * MINUTE)
      expect(servedIn(world)).toEqual(AGENTS)
      // Without the folder, each process works alone.
      if (told.outage?.port === 'folder' && told.processes.length > 1) return
      // The first agent's 30 s run from when it is let go, and a save that hangs can use them up.
      if (told.outage?.port === 'write' && told.outage.how === 'hangs') return
      const refusals = world.tries.filter(({ isServed }) => !isServed)
      for (const [index, { at }] of refusals.entries())
        expect(at).toBeGreaterThanOrEqual(refusals[index - 1]?.until ?? 0)
      refused += Math.max(0, refusals.length - 1)
    }),
    { seed: 15, numRuns: 200 },
  )
  expect(refused).toBeGreaterThan(100)
})

test('law 15: once a neighbour is served, long waits come forward, at least 5 s apart', async () => {
  await fc.assert(
    fc.asyncProperty(scene, fc.nat(3), async (told, neighbour) => {
      const stated = AGENTS.map(() => 50 * MINUTE)
      const world = await limited({ ...told, stated, liftsIn: MINUTE, outage: null })
      await world.clock.advance(2 * MINUTE)
      expect(world.tries).toEqual([])

      const servedAt = world.clock.now()
      await world.learn({ kind: 'served', route: world.routeOf('a') }, neighbour)
      await world.clock.advance(2 * MINUTE)
      expect(servedIn(world)).toEqual(AGENTS)
      const times = world.tries.map(({ at }) => at)
      expect(times[0] - servedAt).toBeLessThanOrEqual(15_000)
      for (const [index, at] of times.slice(1).entries())
        expect(at - times[index]).toBeGreaterThanOrEqual(4990)
    }),
    { seed: 15, numRuns: 60 },
  )
})
