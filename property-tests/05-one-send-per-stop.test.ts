import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { play, story } from './support/stories.ts'
import { createWorld, SETTINGS, stopped } from './support/world.ts'

function expectNoStopSentTwice({ deliveries, claimed }) {
  const stops = deliveries.map(({ end }) => end.id)
  expect(stops).toEqual([...new Set(stops)])
  // Without a claim and a save first, a rival or a crash could have made it two.
  for (const { id, saved, isRepeat } of deliveries) {
    expect(claimed).toContain(id)
    if (!isRepeat) expect(saved).toMatch(/"stage":"(claimed|doubtful)"/)
  }
}

test('law 5: a stop gets at most one send, under duplicate events, restarts and rivals', async () => {
  let raced = 0
  await fc.assert(
    fc.asyncProperty(story({ rivals: true }), async (told) => {
      const world = await play(told)
      expectNoStopSentTwice(world)
      if (world.shown.some(({ phase }) => phase.send?.stage === 'rivalled')) raced++
    }),
    { seed: 5, numRuns: 1000 },
  )
  expect(raced).toBeGreaterThan(100)
})

test('law 5: a stop gets at most one send, with a crash at every step', async () => {
  let doubted = 0
  await fc.assert(
    fc.asyncProperty(story({ maxLength: 10 }), async (told) => {
      const { moments } = await play(told)
      for (let crashAt = 0; crashAt < moments; crashAt++) {
        const world = await play(told, { crashAt })
        expectNoStopSentTwice(world)
        if (world.shown.some(({ phase }) => phase.send?.stage === 'doubtful')) doubted++
      }
    }),
    { seed: 5, numRuns: 60 },
  )
  expect(doubted).toBeGreaterThan(100)
})

test.for([true, false])(
  'law 5: a send of unknown outcome is settled by looking (the host deduplicates: %s)',
  async (deduplicates) => {
    const stop = { kind: 'stop', agent: 'a', why: 'limit', resetIn: 1000 }
    const told = { deduplicates, settings: {}, actions: [stop] }
    const outcomes = []
    for (let crashAt = 0; crashAt < (await play(told)).moments; crashAt++) {
      const world = await play(told, { crashAt })
      const { phase } = await world.stateOf('a')
      outcomes.push(`${phase.kind} ${world.deliveries.length}`)
    }
    // Idle: it died before it had saved the stop. Offered: it cannot know that repeating is safe.
    expect(new Set(outcomes)).toEqual(new Set(['idle 0', 'offered 0', 'resumed 1']))
    expect(outcomes.filter((outcome) => outcome === 'offered 0')).toHaveLength(deduplicates ? 2 : 6)
  },
)

/** All that a user needs to know: when the next message is due, and how many there have been. */
const model = () => ({ dueAt: null, sends: 0 })

const command = (name, run) => ({
  toString: () => name,
  check: () => true,
  async run(model, world) {
    await run(model, world)
    await world.clock.advance(1)
    if (model.dueAt !== null && model.dueAt <= world.clock.now()) {
      expect(world.deliveries.at(-1)?.at).toBe(model.dueAt)
      Object.assign(model, { dueAt: null, sends: model.sends + 1 })
    }
    expect(world.deliveries).toHaveLength(model.sends)
  },
})

const seconds = fc.integer({ min: 1, max: 90 }).map((count) => count * 1000)

const commands = [
  seconds.map((ms) =>
    command(`works, then is limited for ${ms} ms`, async (model, world) => {
      await world.goOn('a', 'progressed')
      await world.clock.advance(1)
      model.dueAt = world.clock.now() + ms + 1000
      await world.endTurn('a', stopped('limit', world.clock.now() + ms))
    }),
  ),
  seconds.map((ms) => command(`${ms} ms pass`, (_, world) => world.clock.advance(ms))),
  fc.constantFrom('spoke', 'cancel').map((kind) =>
    command(kind, (model, world) => {
      model.dueAt = null
      return kind === 'spoke' ? world.goOn('a', kind) : world.ask('a', kind)
    }),
  ),
  fc.nat().map((which) =>
    command(`event ${which} comes again`, async (_, world) => {
      const { reported } = world
      if (reported.length > 0) await world.report(...reported[which % reported.length])
    }),
  ),
  seconds.map((ms) =>
    command(`crashes for ${ms} ms`, async (model, world) => {
      await world.restart(ms)
      const now = world.clock.now()
      if (model.dueAt !== null && model.dueAt <= now) model.dueAt = now + 10_000
    }),
  ),
]

test('law 5: the resumer sends exactly when a simple model says so', async () => {
  let sent = 0
  await fc.assert(
    fc.asyncProperty(fc.commands(commands, { maxCommands: 40, size: 'max' }), async (run) => {
      const world = createWorld({ settings: { ...SETTINGS, maxResumes: 100 } })
      await world.launch()
      await fc.asyncModelRun(() => ({ model: model(), real: world }), run)
      sent += world.deliveries.length
    }),
    { seed: 5, numRuns: 200 },
  )
  expect(sent).toBeGreaterThan(100)
})
