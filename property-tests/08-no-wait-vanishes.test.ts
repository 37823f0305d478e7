import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { pendingWait } from '../core/index.ts'
import { AGENTS, play, story } from './support/stories.ts'

const ENDS = ['resumed', 'cancelled', 'expired', 'gave-up']

test('law 8: each wait ends as resumed, cancelled, expired or given up, and the user sees which', async () => {
  const seen = new Set()
  await fc.assert(
    fc.asyncProperty(story(), async (told) => {
      const world = await play(told)
      for (let day = 0; day < 2; day++) {
        world.clock.sleep(90_000_000)
        await world.clock.advance(90_000)
      }
      for (const agent of AGENTS) {
        expect(pendingWait(await world.stateOf(agent))).toBeNull()
        const notices = world.notices.filter((notice) => notice.agent === agent)
        notices.forEach(({ kind, end }, index) => {
          if (kind !== 'waiting') return
          // A further stop carries the wait on, under a new notice.
          const next = notices[index + 1]
          if (next?.kind === 'waiting') return
          expect(ENDS).toContain(next?.kind)
          expect(next).toMatchObject({ end, text: expect.stringMatching(/\w/) })
          seen.add(next.kind)
        })
      }
    }),
    { seed: 8, numRuns: 300 },
  )
  expect(seen).toEqual(new Set(ENDS))
})
