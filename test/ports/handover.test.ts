import { expect, test } from 'vitest'
import { createWorld, stopped } from '../../property-tests/support/world.ts'

/** A source and its subagent, both waiting, two seconds into a handover that takes five. */
async function handingOver(how) {
  const world = createWorld()
  await world.launch()
  for (const agent of ['a', 'b'])
    await world.endTurn(agent, stopped('limit', world.clock.now() + 2000))
  const result = world.handOver('a', ['b'], how)
  await world.clock.advance(2000)
  return { world, result }
}

const sentTo = async (world) => {
  await world.clock.advance(120_000)
  return world.deliveries.map(({ agent }) => agent)
}

test.for([
  ['succeeds', 'created', []],
  ['unconfirmed', 'unknown', []],
  ['fails', 'failed', ['a', 'b']],
])('when creation %s, the result is %s, and the resumed are %j', async ([how, kind, resumed]) => {
  const { world, result } = await handingOver(how)
  expect(await sentTo(world)).toEqual(resumed)
  expect(await result).toMatchObject({ kind })
})

test('a wait that is cancelled during a handover does not come back', async () => {
  const { world } = await handingOver('fails')
  await world.ask('a', 'cancel')
  expect(await sentTo(world)).toEqual(['b'])
})

test('a turn cannot be continued, armed or handed over again, during its handover or after', async () => {
  const { world } = await handingOver('succeeds')
  for (const why of ['under-way', 'moved-on']) {
    for (const request of ['continue', 'resume-when-renewed']) await world.ask('a', request)
    expect(await world.handOver('a', [], 'succeeds')).toEqual({ kind: 'refused', why })
    expect(await sentTo(world)).toEqual([])
  }
})

test('a stop during a handover arms nothing that a crash would leave behind', async () => {
  const { world } = await handingOver('succeeds')
  await world.endTurn('a', stopped('limit', world.clock.now() + 20_000))
  await world.restart()
  expect(await sentTo(world)).toEqual([])
})
