import { expect, test } from 'vitest'
import { createResumer } from '../../ports/index.ts'
import { createWorld, SETTINGS, stopped } from '../../property-tests/support/world.ts'
import { fakeClock, memoryClaims, memoryStore } from '../../adapters/node/testing.ts'

const DAY = 86_400_000

async function limited(options, resetIn = 5000) {
  const world = createWorld(options)
  await world.launch()
  await world.endTurn('a', stopped('limit', world.clock.now() + resetIn))
  return world
}

const phaseOf = async (world) => (await world.stateOf('a')).phase

test('with automatic mode off, a wait that the user arms carries across limits until progress', async () => {
  const world = await limited({ settings: { ...SETTINGS, automatic: false } })
  expect(await phaseOf(world)).toMatchObject({ kind: 'offered' })
  await world.ask('a', 'arm')
  await world.clock.advance(7000)
  await world.endTurn('a', stopped('limit', world.clock.now() + 5000))
  await world.clock.advance(7000)
  expect(world.deliveries).toHaveLength(2)

  await world.goOn('a', 'progressed')
  await world.endTurn('a', stopped('limit', world.clock.now() + 5000))
  expect(await phaseOf(world)).toMatchObject({ kind: 'offered' })
})

test('turning automatic mode off in the settings drops its waits', async () => {
  const settings = { ...SETTINGS }
  const world = await limited({ settings })
  settings.automatic = false
  await world.clock.advance(60_000)
  expect(world.sends).toEqual([])
  expect(world.notices.at(-1)).toMatchObject({ kind: 'cancelled', why: 'off' })
})

test('a double tap on Continue sends once', async () => {
  const world = await limited()
  await Promise.all([world.ask('a', 'continue'), world.ask('a', 'continue')])
  await world.clock.advance(60_000)
  expect(world.sends).toHaveLength(1)
})

test('a sleeping machine resumes within 30 s of waking', async () => {
  const world = await limited({}, 500_000)
  world.clock.sleep(3 * DAY)
  await world.clock.advance(30_000)
  expect(world.deliveries).toHaveLength(1)
})

test('a stop is heard after the clock was set back', async () => {
  const world = await limited()
  await world.goOn('a', 'spoke')
  world.clock.sleep(-60_000)
  await world.endTurn('a', stopped('limit'))
  expect(await phaseOf(world)).toMatchObject({ kind: 'waiting' })
})

test.for([
  [DAY, 'waiting'],
  [DAY + 1, 'offered'],
])('a wait found %i ms late at start-up is %s', async ([late, kind]) => {
  const world = await limited()
  await world.restart(6000 + late)
  expect(await phaseOf(world)).toMatchObject({ kind })
})

test('a busy agent is resumed once it is idle, or offered after a day', async () => {
  const [soon, never] = [await limited(), await limited()]
  for (const world of [soon, never]) {
    world.agent('a').status = 'running'
    await world.clock.advance(60_000)
  }
  soon.agent('a').status = 'idle'
  never.clock.sleep(DAY)
  for (const world of [soon, never]) await world.clock.advance(5000)
  expect(soon.deliveries).toHaveLength(1)
  expect(never.notices.at(-1)).toMatchObject({ kind: 'expired', why: 'busy' })
})

test.for([
  ['unconfirmed', false, 1, '▶ resumed'],
  ['lost', true, 2, '▶ resumed'],
  ['lost', false, 1, 'autoresume · failed to resume: lost'],
])('a send that is %s (the host deduplicates: %s)', async ([fault, deduplicates, sends, text]) => {
  const world = await limited({ deduplicates })
  world.fault = fault
  await world.clock.advance(60_000)
  expect(world.sends).toHaveLength(sends)
  expect(world.notices.at(-1).text).toBe(text)
})

test('ordinary turns store nothing, and archiving removes what was stored', async () => {
  const world = await limited()
  await world.goOn('b', 'spoke')
  await world.endTurn('b', { kind: 'finished' })
  expect(await world.store.keys()).toEqual(['a'])
  await world.report('a', { kind: 'archived' })
  expect(await world.store.keys()).toEqual([])
})

test.for([
  ['{"version":1,', 'it is damaged'],
  ['{"version":1,"value":{"agent":"b"}}', 'it is damaged'],
  ['{"version":2,"value":{}}', 'a newer turnkeeper wrote it'],
])('%s is set aside, and other agents carry on', async ([text, why]) => {
  const world = await limited()
  await world.store.write('b', text)
  await world.restart()
  await world.clock.advance(60_000)
  expect(world.problems).toEqual([`saved state was set aside because ${why}`])
  expect(world.store.aside).toEqual([text])
  expect(world.deliveries).toHaveLength(1)
})

/** Runs one limit through a resumer of which some ports throw. */
async function withBroken(broken) {
  const [clock, sent, told] = [fakeClock(), [], []]
  const resumer = createResumer({
    clock,
    store: { ...memoryStore(), ...broken.store },
    claim: broken.claim ?? memoryClaims(),
    host: {
      look: async () => ({ status: 'idle', since: 'nothing' }),
      send: async (_, text) => sent.push(text),
    },
    display: broken.display ?? {
      notify: (_, text) => told.push(text),
      warn: (_, text) => told.push(text),
    },
    settings: () => SETTINGS,
  })
  const end = { id: '1', at: clock.now(), ending: stopped('limit'), provider: 'p', model: 'm' }
  await resumer.tell('a', { kind: 'ended', end })
  await clock.advance(60_000)
  return { sent, told }
}

const fail = () => {
  throw new Error('disk full')
}

test('a failed write is shown, and the wait is still kept', async () => {
  const { sent, told } = await withBroken({ store: { write: fail } })
  expect(told).toContain('could not save state: disk full')
  expect(sent).toHaveLength(1)
})

test('nothing is sent without a claim', async () => {
  const { sent, told } = await withBroken({ claim: fail })
  expect(told.at(-1)).toBe('autoresume · failed to resume: disk full')
  expect(sent).toEqual([])
})

test('a display that throws stops nothing', async () => {
  const { sent } = await withBroken({ display: { show: fail, notify: fail, warn: fail } })
  expect(sent).toHaveLength(1)
})

test('a wait that the user armed does not carry to a fault', async () => {
  const world = await limited({ settings: { ...SETTINGS, automatic: false } })
  await world.ask('a', 'arm')
  await world.clock.advance(7000)
  await world.endTurn('a', stopped('transient'))
  expect(await phaseOf(world)).toMatchObject({ kind: 'offered' })
})

test('after a handover, neither the source nor a running subagent arms until the user speaks', async () => {
  const world = await limited()
  const create = async () => ({ kind: 'created', agent: 'new' })
  const handover = { source: 'a', turn: world.agent('a').end.id, subagents: ['b'], create }
  await world.living()[0].resumer.handOver(handover)
  await world.restart()
  for (const agent of 'ab') await world.endTurn(agent, stopped('limit'))
  await world.clock.advance(600_000)
  expect(world.sends).toEqual([])

  await world.goOn('a', 'spoke')
  await world.endTurn('a', stopped('limit'))
  expect(await phaseOf(world)).toMatchObject({ kind: 'waiting' })
})

test('an agent’s id may be any string', async () => {
  const world = createWorld()
  await world.launch()
  await world.endTurn('half \ud83d', stopped('limit'))
  await world.clock.advance(60_000)
  expect(world.deliveries).toHaveLength(1)
})

test('a `create` that resolves to nothing leaves the outcome unknown', async () => {
  const world = await limited()
  const handover = {
    source: 'a',
    turn: world.agent('a').end.id,
    subagents: [],
    create: async () => {},
  }
  expect(await world.living()[0].resumer.handOver(handover)).toMatchObject({ kind: 'unknown' })
})
