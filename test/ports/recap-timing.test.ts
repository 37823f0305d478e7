import { expect, test } from 'vitest'
import { settle } from '../../adapters/node/testing.ts'
import { chat, recapWorld } from './recap-world.ts'

const MINUTE = 60_000

test('a recap follows ten quiet seconds, and its progress is reported', async () => {
  const { recapper, clock, requests, views, lines } = recapWorld()
  recapper.turnEnded('a', 'one', 'finished')
  await clock.advance(9999)
  expect(requests).toEqual([])
  await clock.advance(1)
  expect(lines).toMatchObject([{ id: 'a', recap: { summary: 'Recap 1.', turn: 'one' } }])
  expect(views.map(({ status }) => status.kind)).toEqual(['waiting', 'queued', 'writing', 'idle'])
  expect(views[2].message).toBe('Writing a recap with claude/haiku…')
  expect(views[3].history).toHaveLength(1)
  expect(clock.timers.size).toBe(0)
})

test.each([
  ['off', { automatic: false }, {}, 'finished'],
  ['cancelled', {}, {}, 'interrupted'],
  ['failed', {}, {}, 'stopped'],
  ['failed', {}, {}, 'silent'],
  ['awaiting-user', {}, {}, 'awaiting-user'],
  ['awaiting-user', {}, { awaitingUser: true }, 'finished'],
  ['superseded', {}, { running: true }, 'finished'],
  ['compacting', {}, { compacting: true }, 'finished'],
  ['subagent', {}, { subagent: true }, 'finished'],
  ['background', {}, { background: true }, 'finished'],
  ['too-early', {}, { items: chat(2) }, 'finished'],
])('skips as %s, yet a request works', async (reason, settings, agent, ending) => {
  const world = recapWorld(settings)
  Object.assign(world.agent, agent)
  const { status, message } = await world.turn('a', ending)
  expect(status).toEqual({ kind: 'skipped', reason })
  expect(message).toMatch(/^No new recap: \w/)
  expect(world.requests).toEqual([])
  expect((await world.recapper.generate('a')).history).toMatchObject([{ summary: 'Recap 1.' }])
})

test('subagents are recapped by setting', async () => {
  const world = recapWorld({ subagents: true })
  world.agent.subagent = true
  expect((await world.turn()).history).toHaveLength(1)
})

test('every N turns counts the finished turns since the last recap', async () => {
  const world = recapWorld({ everyTurns: 3 })
  const counts = []
  for (const ending of ['finished', 'finished', 'stopped', 'finished', 'finished', 'finished'])
    counts.push((await world.turn('a', ending)).history.length)
  expect(counts).toEqual([1, 1, 1, 1, 2, 2])
})

test('a sooner reply skips the turn', async () => {
  const { recapper, clock, requests } = recapWorld()
  recapper.turnEnded('a', 'one', 'finished')
  await clock.advance(5000)
  recapper.turnStarted('a')
  await clock.advance(MINUTE)
  expect(requests).toEqual([])
  expect((await recapper.view('a')).status).toEqual({ kind: 'skipped', reason: 'superseded' })
})

test.each([
  ['until they finish', 2],
  ['for ten minutes at most', Infinity],
])('a parent waits for its subagents %s', async (_, minutes) => {
  const world = recapWorld({ waitForSubagents: true })
  const start = world.clock.now()
  const elapsed = () => (world.clock.now() - start) / MINUTE
  world.host.conversation = async () => ({ ...world.agent, subagentsRunning: elapsed() < minutes })
  expect((await world.turn()).status).toMatchObject({ kind: 'waiting', reason: 'subagents' })
  await world.clock.advance(20 * MINUTE)
  expect(world.lines).toHaveLength(1)
  expect(world.views.filter(({ status }) => status.kind === 'queued')).toHaveLength(1)
  expect((world.lines[0].recap.at - start) / MINUTE).toBeCloseTo(Math.min(minutes, 10), 0)
})

test('switching recaps off stops one that is waiting', async () => {
  const world = recapWorld()
  world.recapper.turnEnded('a', 'one', 'finished')
  await settle()
  world.settings.automatic = false
  await world.clock.advance(MINUTE)
  expect(world.requests).toEqual([])
})

test('a request takes the place of a waiting recap, and a second one joins it', async () => {
  const { recapper, clock, requests } = recapWorld()
  recapper.turnEnded('a', 'one', 'finished')
  await settle()
  await Promise.all([recapper.generate('a'), recapper.generate('a')])
  await clock.advance(MINUTE)
  expect(requests).toHaveLength(1)
})

test('a newer turn does not discard a requested recap', async () => {
  const world = recapWorld()
  const held = world.holdAnswers()
  const done = world.recapper.generate('a')
  await settle()
  world.recapper.turnStarted('a')
  held[0]()
  expect((await done).history).toHaveLength(1)
})

test('of fifty agents two run at once, and a request goes first', async () => {
  const world = recapWorld()
  const held = world.holdAnswers()
  for (let n = 0; n < 50; n++) world.recapper.turnEnded(`agent ${n}`, 'one', 'finished')
  await world.clock.advance(10_000)
  void world.recapper.generate('agent 40')
  await settle()
  for (let answered = 0; answered < 50; answered++) {
    expect(held).toHaveLength(Math.min(answered + 2, 50))
    held[answered]()
    await settle()
  }
  expect(world.lines[2].id).toBe('agent 40')
  expect(new Set(world.lines.map(({ id }) => id)).size).toBe(50)
})

test('a discarded run keeps its slot until it has ended', async () => {
  const world = recapWorld()
  const held = world.holdAnswers()
  for (const id of 'abc') await world.turn(id)
  world.recapper.turnStarted('a')
  await settle()
  expect(world.requests.map(({ signal }) => signal.aborted)).toEqual([true, false])
  held[0]()
  await settle()
  expect(world.requests).toHaveLength(3)
  expect(world.lines).toEqual([])
})

test('stopping aborts the work, and leaves no timer', async () => {
  const world = recapWorld()
  world.answer = ({ signal }) =>
    new Promise((resolve) => signal.addEventListener('abort', () => resolve({ kind: 'cancelled' })))
  await world.turn('a')
  world.recapper.turnEnded('b', 'one', 'finished')
  await settle()
  await world.recapper.stop()
  expect(world.clock.timers.size).toBe(0)
  await world.turn('c')
  await world.recapper.generate('c')
  expect(world.requests).toHaveLength(1)
  expect(world.lines).toEqual([])
})
