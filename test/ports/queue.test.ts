import { expect, test } from 'vitest'
import { createWorld, stopped } from '../../property-tests/support/world.ts'

/** Agents a, b and c share a model and a limit that lifts at second 0. */
async function limitedTogether() {
  const world = createWorld()
  await world.launch()
  const start = world.clock.now() + 10_000
  for (const agent of 'abc') await world.endTurn(agent, stopped('limit', start - 1000))
  await world.clock.advance(10_000)
  const sent = () => world.deliveries.map(({ at }) => (at - start) / 1000)
  const [first] = world.deliveries.map(({ agent }) => agent)
  return { world, sent, first }
}

test('one goes first, and the rest 5 s apart once it has run 30 s', async () => {
  const { world, sent } = await limitedTogether()
  await world.clock.advance(60_000)
  expect(sent()).toEqual([0, 30, 35])
  expect(world.clock.timers.size).toBe(0)
})

test('the rest follow sooner when the first makes progress', async () => {
  const { world, sent, first } = await limitedTogether()
  await world.clock.advance(2000)
  await world.goOn(first, 'progressed')
  await world.clock.advance(60_000)
  expect(sent()).toEqual([0, 5, 10])
})

test('when the first is limited again, the rest wait with it and spend nothing', async () => {
  const { world, sent, first } = await limitedTogether()
  await world.clock.advance(2000)
  const reset = world.clock.now() + 97_000
  await world.endTurn(first, stopped('limit', reset))
  for (const agent of [...'abc'].filter((name) => name !== first))
    expect(await world.stateOf(agent)).toMatchObject({
      phase: { wait: { until: reset + 1000 } },
      counts: { attempts: 0, fruitless: 0, resumes: 0 },
    })
  await world.clock.advance(200_000)
  expect(sent()).toEqual([0, 100, 130, 135])
})

test('when the first leaves in another way, the next goes first', async () => {
  const { world, sent, first } = await limitedTogether()
  await world.clock.advance(2000)
  await world.endTurn(first, stopped('auth'))
  await world.clock.advance(60_000)
  expect(sent()).toEqual([0, 2, 32])
})

test('an agent that cancels gives up its place', async () => {
  const { world, sent, first } = await limitedTogether()
  await world.ask(first === 'b' ? 'c' : 'b', 'cancel')
  await world.clock.advance(60_000)
  expect(sent()).toEqual([0, 30])
})

test('agents on different models do not wait for each other, and share one timer', async () => {
  const world = createWorld()
  await world.launch()
  const reset = world.clock.now() + 5000
  for (const agent of 'abc') await world.endTurn(agent, stopped('limit', reset), agent)
  expect(world.clock.timers.size).toBe(1)
  await world.clock.advance(6000)
  expect(world.deliveries).toHaveLength(3)
})
