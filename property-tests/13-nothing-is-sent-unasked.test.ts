import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { play, story } from './support/stories.ts'

/** Why nothing may be sent to an agent unless the user asks, if anything says so. */
const OFF = {
  disabled: ({ settings }) => !settings.enabled,
  'not automatic': ({ settings, mode }) => !settings.automatic && mode === undefined,
  'switched off': ({ mode }) => mode === 'off',
  found: ({ found }) => found,
  fork: ({ agent }) => agent === 'fork',
}

test('law 13: nothing is sent unasked while automatic mode is off, for a found turn, or to a fork', async () => {
  const met = new Set()
  await fc.assert(
    fc.asyncProperty(story({ rivals: true }), async (told) => {
      const world = await play(told)
      for (const send of world.sends.filter(({ asked, armed }) => !asked && !armed))
        expect(Object.keys(OFF).filter((why) => OFF[why](send))).toEqual([])
      for (const agent of ['a', 'fork']) {
        const last = { ...world.agent(agent), agent, settings: world.settings }
        if (last.end?.ending.stop?.kind !== 'limit') continue
        for (const why in OFF) if (OFF[why](last)) met.add(why)
      }
    }),
    { seed: 13, numRuns: 600 },
  )
  expect(met).toEqual(new Set(Object.keys(OFF)))
})

test('law 13: nothing is sent unasked after a cancel that was reported as done', async () => {
  const reached = { cancelled: 0, 'not-cancelled': 0 }
  const cancel = fc.record({
    kind: fc.constant('ask'),
    agent: fc.constant('a'),
    what: fc.constant('cancel'),
    which: fc.nat(2),
  })
  await fc.assert(
    fc.asyncProperty(story({ rivals: true, often: cancel }), async (told) => {
      const { sends, deliveries, notices } = await play(told)
      for (const { kind, why, end, at, agent } of notices) {
        if (kind in reached) reached[kind]++
        if (kind !== 'cancelled' || why !== 'asked') continue
        const later = sends.filter(
          (send) => send.agent === agent && send.end.id === end.id && send.at >= at,
        )
        expect(later.filter(({ asked }) => !asked)).toEqual([])
        // Nor had a rival sent already, unless this was a second wait that the user armed.
        if (notices.some((each) => each.end.id === end.id && each.wait?.byUser)) continue
        const made = deliveries.filter((send) => send.agent === agent && send.end.id === end.id)
        expect(made.filter(({ asked }) => !asked).map(({ id }) => id)).toEqual([])
      }
    }),
    { seed: 13, numRuns: 500 },
  )
  expect(reached.cancelled).toBeGreaterThan(100)
  expect(reached['not-cancelled']).toBeGreaterThan(20)
})
