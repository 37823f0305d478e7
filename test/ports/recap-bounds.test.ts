import { expect, test } from 'vitest'
import { awayText, DAY, HOUR, MINUTE, recapWriter } from '../../core/index.ts'
import { chat, recapWorld } from './recap-world.ts'

const writerAfter = async (world, id) => recapWriter((await world.turn(id)).history[0])
const [MODEL, LOCAL] = ['Written by claude/haiku', 'Written locally, with no model']

test('the daily limit holds across agents, an archive and a restart, but not against a request', async () => {
  const first = recapWorld({ maxPerDay: 2 })
  expect([await writerAfter(first, 'a'), await writerAfter(first, 'b')]).toEqual([MODEL, MODEL])
  await first.recapper.stop()

  const world = recapWorld({ maxPerDay: 2 }, first)
  await world.recapper.prune()
  await world.recapper.forget('b')
  expect((await world.turn('c')).notes).toEqual([expect.stringContaining('daily limit')])
  expect(world.requests).toEqual([])
  expect(recapWriter((await world.recapper.generate('c')).history[0])).toBe(MODEL)
  await world.clock.advance(DAY)
  expect(await writerAfter(world, 'c')).toBe(MODEL)
})

test('an agent that nobody watches gets one model recap an hour', async () => {
  const world = recapWorld({ quietSeconds: 0 })
  world.agent.unwatched = true
  for (let turns = 0; turns < 24; turns += 1) {
    expect(await writerAfter(world)).toBe(turns % 12 === 0 ? MODEL : LOCAL)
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
