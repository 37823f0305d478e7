import { expect, test } from 'vitest'
import { createResumer } from '../../ports/public.ts'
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
  await world.ask('a', 'resume-when-renewed')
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
  world.clock.sleep(DAY / 2)
  await world.clock.advance(30_000)
  expect(world.deliveries).toHaveLength(1)
})

test('a machine that slept for 30 days only offers', async () => {
  const world = await limited({}, 500_000)
  world.clock.sleep(30 * DAY)
  await world.clock.advance(30_000)
  expect(world.sends).toEqual([])
  expect(world.notices.at(-1)).toMatchObject({ kind: 'expired', why: 'late' })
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
  ['{"version":99,"value":{}}', 'a newer turnkeeper wrote it'],
])('%s is set aside, and other agents carry on', async ([text, why]) => {
  const world = await limited()
  await world.store.write('b', text)
  await world.restart()
  await world.clock.advance(60_000)
  expect(world.problems).toEqual([`saved state was set aside because ${why}`])
  expect(world.store.aside).toEqual([text])
  expect(world.deliveries).toHaveLength(1)

  await world.restart()
  await world.endTurn('b', stopped('limit'))
  expect((await world.stateOf('b')).phase.kind).toBe('offered')
})

/** Runs one limit, due in 20 s, through a resumer with some ports replaced. */
async function withPorts(replace, relief = null) {
  const [clock, sent, told] = [fakeClock(), [], []]
  const start = clock.now()
  const ports = {
    clock,
    store: memoryStore(),
    claim: memoryClaims(),
    host: {
      look: async () => ({ status: 'idle', since: 'nothing' }),
      send: async () => sent.push((clock.now() - start) / 1000),
    },
    display: { notify: (_, text) => told.push(text), warn: (_, text) => told.push(text) },
    settings: () => SETTINGS,
  }
  const between = (from, to, broken, port) => {
    const isBroken = () => clock.now() >= start + from * 1000 && clock.now() < start + to * 1000
    return (...args) => (isBroken() ? broken : port)(...args)
  }
  replace(ports, between)
  const resumer = createResumer(ports)
  const end = { id: '1', at: start, ending: stopped('limit'), provider: 'p', model: 'm' }
  await resumer.tell('a', { kind: 'ended', end, relief })
  await clock.advance(600_000)
  return { sent, told }
}

const fail = () => {
  throw new Error('disk full')
}
const hang = () => new Promise(() => {})

test.for([
  ['a look', 'host', 'look'],
  ['a claim', null, 'claim'],
  ['a save', 'store', 'write'],
])('a wait outlasts %s that fails or hangs when it falls due', async ([, group, name]) => {
  for (const [broken, said] of [
    [fail, 'disk full'],
    [hang, 'no answer in 30 s'],
  ]) {
    const { sent, told } = await withPorts((ports, between) => {
      const owner = ports[group] ?? ports
      owner[name] = between(15, 30, broken, owner[name])
    })
    expect(sent).toHaveLength(1)
    expect(sent[0]).toBeGreaterThanOrEqual(50)
    expect(told.join()).toContain(said)
  }
})

test('a claim that is won after its deadline is still ours', async () => {
  const { sent } = await withPorts((ports, between) => {
    const { claim, clock } = ports
    const slow = (id) =>
      claim(id).then((won) => new Promise((done) => clock.after(40_000, () => done(won))))
    ports.claim = between(15, 30, slow, claim)
  })
  expect(sent).toEqual([80])
})

test('nothing is sent while the wait cannot be saved, and that is said once', async () => {
  const { sent, told } = await withPorts(({ store }) => (store.write = fail))
  expect(told.filter((text) => text === 'could not save state: disk full')).toHaveLength(1)
  expect(sent).toEqual([])
})

test('a display or a `deduplicates` that throws stops nothing', async () => {
  const { sent } = await withPorts((ports) => {
    ports.display = { show: fail, notify: fail, warn: fail }
    ports.host.deduplicates = fail
  })
  expect(sent).toEqual([20])
})

test('a host that cannot change model gets no relief', async () => {
  const { sent, told } = await withPorts(() => {}, { model: 'q/n', until: 0, basis: 'text' })
  expect(sent).toEqual([20])
  expect(told.join()).not.toContain('q/n')
})

test('a secret in a port’s error reaches no display', async () => {
  const key = `sk-ant-${'a1B2'.repeat(10)}`
  const leak = () => Promise.reject(new Error(`bad key ${key}`))
  const seen = []
  await withPorts((ports) => {
    ports.host.send = leak
    ports.store.remove = ports.store.keys = leak
    const record = (...args) => seen.push(JSON.stringify(args))
    ports.display = { show: record, notify: record, warn: record }
  })
  expect(seen.join()).toContain('bad key [redacted]')
  expect(seen.join()).not.toContain(key)
})

test('a store written as a class, which fails at first, gives up its waits', async () => {
  const world = await limited({}, 500_000)
  const { texts } = world.store
  class Flaky {
    failures = { keys: 1, read: 1 }
    keys = Flaky.prototype.list
    async list() {
      return this.failures.keys-- > 0 ? fail() : [...texts.keys()]
    }
    async read(key) {
      return this.failures.read-- > 0 ? fail() : texts.get(key)
    }
    async write() {}
  }
  world.processes[0].alive = false
  const sent = []
  const look = async () => ({ status: 'idle', since: 'nothing' })
  await createResumer({
    clock: world.clock,
    store: new Flaky(),
    claim: memoryClaims(),
    host: { look, send: async (agent) => sent.push(agent) },
    display: { notify() {}, warn() {} },
    settings: () => SETTINGS,
  }).start()
  await world.clock.advance(600_000)
  expect(sent).toEqual(['a'])
})

test('a cancel stops a rival that is watching a busy agent, but does not claim to', async () => {
  const world = await limited()
  await world.launch()
  world.agent('a').status = 'running'
  await world.clock.advance(60_000)
  await world.ask('a', 'cancel', 1)
  expect(world.notices.at(-1)).toMatchObject({ kind: 'not-cancelled', why: 'rival' })
  world.agent('a').status = 'idle'
  await world.clock.advance(60_000)
  expect(world.sends).toEqual([])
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
