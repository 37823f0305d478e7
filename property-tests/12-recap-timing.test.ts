import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { chat, recapWorld } from '../test/ports/recap-world.ts'
import { settle } from '../adapters/node/testing.ts'

const mostly = (usual, ...rare) =>
  fc.oneof({ weight: 5, arbitrary: fc.constant(usual) }, fc.constantFrom(...rare))

const settings = fc.record({
  automatic: mostly(true, false),
  everyTurns: mostly(1, 2, 3),
  quietSeconds: fc.constantFrom(0, 10, 20),
  startAfter: fc.constantFrom(1, 3),
})

const step = fc.record({
  event: fc.constantFrom('end', 'end', 'start', 'repeat', 'answer', 'answer'),
  ending: mostly('finished', 'stopped', 'interrupted', 'cut-off', 'silent', 'awaiting-user'),
  obstacle: mostly(null, 'awaitingUser', 'compacting', 'subagent', 'background'),
  pick: fc.nat(),
  seconds: fc.constantFrom(0, 4, 10, 20),
})

test('law 12: an automatic recap runs only when eligible, at most once a turn, and a newer turn discards one in flight', async () => {
  const reached = { shown: 0, discarded: 0, repeated: 0, skipped: 0 }

  const law = fc.asyncProperty(
    settings,
    fc.array(step, { minLength: 10, maxLength: 40, size: 'max' }),
    async (set, steps) => {
      const world = recapWorld(set)
      const { recapper, clock } = world
      const turns = []
      const runs = []
      // The recapper catches what its ports throw, so faults are collected and judged at the end.
      const faults = []
      const demand = (rules) => faults.push(...Object.keys(rules).filter((rule) => !rules[rule]))
      let current = null
      let finishedSinceRecap = Infinity

      world.answer = ({ signal }) => {
        demand({
          'is switched on': set.automatic,
          'follows a finished turn': current?.ending === 'finished',
          'has no obstacle': !current?.obstacle,
          'waits for quiet': clock.now() >= current?.at + set.quietSeconds * 1000,
          'waits for enough messages': turns.length >= set.startAfter,
          'waits for enough turns': finishedSinceRecap >= set.everyTurns,
          'runs once a turn': runs.every(({ turn }) => turn !== current),
        })
        return new Promise((resolve) => runs.push({ turn: current, signal, resolve, open: true }))
      }
      world.host.onRecap = (_, recap) => {
        demand({ 'is of the latest turn': recap.turn === current?.id })
        finishedSinceRecap = 0
        reached.shown += 1
      }

      for (const { event, ending, obstacle, pick, seconds } of steps) {
        if (event === 'start') {
          current = null
          recapper.turnStarted('a')
        } else if (event === 'end') {
          current = { id: `turn ${turns.length}`, at: clock.now(), ending, obstacle }
          turns.push(current)
          if (ending === 'finished') finishedSinceRecap += 1
          world.agent = { provider: 'claude', items: chat(turns.length), [obstacle]: true }
          recapper.turnEnded('a', current.id, ending)
        } else if (event === 'repeat' && turns.length > 0) {
          recapper.turnEnded('a', turns[pick % turns.length].id, 'finished')
          reached.repeated += 1
        } else if (event === 'answer') {
          for (const run of runs.filter(({ open }) => open)) {
            run.open = false
            run.resolve({ kind: 'reply', text: 'Done.' })
          }
        }
        await settle()

        for (const run of runs.filter(({ open, turn }) => open && turn !== current)) {
          demand({ 'is aborted by a newer turn': run.signal.aborted })
          reached.discarded += 1
        }
        await clock.advance(seconds * 1000)
      }

      expect(faults).toEqual([])
      reached.skipped += turns.length - runs.length
    },
  )

  await fc.assert(law, { seed: 12, numRuns: 400 })
  expect(Math.min(...Object.values(reached))).toBeGreaterThan(200)
})
