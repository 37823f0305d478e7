import { expect, test, vi } from 'vitest'
import { fakeClock, memoryFolder } from '../../adapters/node/testing.ts'
import { awayText, DAY, HOUR, MINUTE } from '../../core/index.ts'
import { chat, HAIKU, recapWorld } from './recap-world.ts'

const writerAfter = async (world, id) => (await world.turn(id)).history[0].writer
const [MODEL, LOCAL] = [HAIKU, null]

/** Each call gives another process of one machine. */
function machine() {
  const [clock, folder] = [fakeClock(), memoryFolder()]
  return (maxPerDay) => recapWorld({ maxPerDay }, { clock, shared: folder() })
}

test('processes that recap at the same moment share the daily limit', async () => {
  const worlds = Array.from({ length: 10 }, machine().bind(null, 4))
  for (const { recapper } of worlds) recapper.turnEnded('a', 'turn', 'finished')
  await worlds[0].clock.advance(MINUTE)
  await vi.waitUntil(() => worlds.every(({ lines }) => lines.length === 1))
  expect(worlds.flatMap(({ requests }) => requests)).toHaveLength(4)
})

test('the daily limit holds across agents, an archive and a restart, but not against a request', async () => {
  const start = machine()
  const first = start(3)
  for (const id of 'abc') expect(await writerAfter(first, id)).toEqual(MODEL)
  await first.recapper.forget('b')
  await first.recapper.stop()

  const world = start(2)
  expect((await world.turn('c')).notes).toEqual([expect.stringContaining('daily limit')])
  expect(world.requests).toEqual([])
  expect((await world.recapper.generate('c')).history[0].writer).toEqual(MODEL)
  await world.clock.advance(DAY)
  expect(await writerAfter(world, 'c')).toEqual(MODEL)
})

test('an agent that nobody watches gets one model recap an hour', async () => {
  const world = recapWorld({ quietSeconds: 0 })
  world.agent.unwatched = true
  for (let turns = 0; turns < 24; turns += 1) {
    expect(await writerAfter(world)).toEqual(turns % 12 === 0 ? MODEL : LOCAL)
    await world.clock.advance(5 * MINUTE)
  }
})

test('a request for a local recap sends nothing', async () => {
  const world = recapWorld()
  const view = await world.recapper.generate('a', { local: true })
  expect(view).toMatchObject({ history: [{ writer: null }], notes: [] })
  expect(world.requests).toEqual([])
})

test('one resumed message gets a recap, whose away note runs to the present', async () => {
  const world = recapWorld()
  const { recapper, clock } = world
  const start = clock.now()
  const minutes = (at) => `+${Math.round((at - start) / MINUTE)}`
  world.agent.items = chat(1)
  recapper.absent('a', { stoppedAt: start, cause: 'limit', wentOnAt: start, handedTo: 'spare' })
  await clock.advance(HOUR)
  recapper.returned('a', 'large')
  const story =
    'While you were away: stopped at +0 on a usage limit; handed over to spare at +0; back on large at +60'
  expect(awayText((await world.turn()).history[0], minutes)).toBe(`${story}; finished at +60.`)

  const stop = { kind: 'limit', rule: 'usage', window: 'weekly', reset: { at: start + 2 * HOUR } }
  await world.turn('a', { kind: 'stopped', stop })
  await recapper.generate('a')
  await recapper.stop()
  const [stored] = (await recapWorld({}, world).recapper.view('a')).history
  expect(awayText(stored, minutes)).toBe(
    `${story}; stopped again at +60 on the weekly limit until +120.`,
  )
})
