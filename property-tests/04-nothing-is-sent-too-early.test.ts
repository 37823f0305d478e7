import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { play, story } from './support/stories.ts'
import { SETTINGS } from './support/world.ts'

test('law 4: nothing is sent unasked before a reset within maxWait, or where waiting cannot help', async () => {
  const met = new Set()
  let timed = 0
  await fc.assert(
    fc.asyncProperty(story({ rivals: true }), async (told) => {
      const { sends, reported } = await play(told)
      for (const [, { end }] of reported) if (end?.ending.stop) met.add(end.ending.stop.kind)
      for (const { at, end } of sends.filter(
        ({ asked, switchedTo }) => asked !== 'continue' && !switchedTo,
      )) {
        expect(['limit', 'transient']).toContain(end.ending.stop?.kind)
        const { reset } = end.ending.stop
        if (reset === null || reset.at - end.at > SETTINGS.maxWait) continue
        expect(at).toBeGreaterThanOrEqual(reset.at)
        timed++
      }
    }),
    { seed: 4, numRuns: 300 },
  )
  expect(timed).toBeGreaterThan(100)
  expect(met).toEqual(new Set(['limit', 'transient', 'billing', 'auth', 'context', 'other']))
})
