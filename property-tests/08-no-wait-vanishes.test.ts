import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { pendingWait } from '../core/index.ts'
import { AGENTS, play, story } from './support/stories.ts'

const ENDS = ['resumed', 'cancelled', 'not-cancelled', 'expired', 'gave-up']

test('law 8: each wait ends as resumed, cancelled, expired or given up, and the user sees which', async () => {
  const seen = new Set()
  await fc.assert(
    fc.asyncProperty(story({ rivals: true }), async (told) => {
      const world = await play(told)
      for (let day = 0; day < 2; day++) {
        world.clock.sleep(90_000_000)
        await world.clock.advance(90_000)
      }
      for (const [agent, process] of AGENTS.flatMap((name) =>
        world.processes.map((each) => [name, each]),
      )) {
        if (process.alive) expect(pendingWait(await process.resumer.stateOf(agent))).toBeNull()
        const notices = world.notices.filter(
          (notice) =>
            notice.agent === agent && notice.process === process && notice.kind !== 'delayed',
        )
        notices.forEach(({ kind, end }, index) => {
          if (kind !== 'waiting') return
          // A further stop carries the wait on under a new notice, and a dead process says no more.
          const next = notices[index + 1]
          if (next?.kind === 'waiting' || (!next && !process.alive)) return
          expect(ENDS).toContain(next?.kind)
          expect(next).toMatchObject({ end: { id: end.id }, text: expect.stringMatching(/\w/) })
          seen.add(next.kind)
        })
      }
    }),
    { seed: 8, numRuns: 300 },
  )
  expect(seen).toEqual(new Set(ENDS))
})

const hindrance = fc.record({
  kind: fc.constant('outage'),
  port: fc.constantFrom('look', 'claim', 'write', 'folder'),
  how: fc.constantFrom('fails', 'hangs'),
  ms: fc.integer({ min: 1000, max: 200_000 }),
})
const pause = fc.record({ kind: fc.constant('pass'), ms: fc.integer({ min: 1, max: 30_000 }) })

test('law 8: a wait outlasts every port that fails or hangs for a while, and is resumed once', async () => {
  let delayed = 0
  const stop = { kind: 'stop', agent: 'a', why: 'limit', resetIn: 8000 }
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(hindrance, pause)), async (actions) => {
      const { deliveries, notices } = await play({
        accounts: { a: 'one' },
        actions: [stop, ...actions],
      })
      expect(deliveries).toHaveLength(1)
      if (notices.some(({ kind }) => kind === 'delayed')) delayed++
    }),
    { seed: 8, numRuns: 200 },
  )
  expect(delayed).toBeGreaterThan(50)
})
