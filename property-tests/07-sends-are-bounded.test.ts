import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { AGENTS, play, story } from './support/stories.ts'
import { SETTINGS, stopped } from './support/world.ts'

/** The worst provider: every resume ends at once in "retry in 1 s", with or without progress. */
const relapse = (progresses) => (world) => {
  world.onDelivery = async (agent) => {
    if (progresses) await world.goOn(agent, 'progressed')
    await world.endTurn(agent, stopped('limit', world.clock.now() + 1000))
  }
}

test('law 7: between two messages from the user, the number of unasked sends is bounded', async () => {
  let reached = 0
  await fc.assert(
    fc.asyncProperty(
      story({ rivals: true }),
      fc.boolean(),
      fc.nat(200),
      async (told, progresses, crashAt) => {
        const { deliveries, reported } = await play(told, { crashAt }, relapse(progresses))
        // A process that starts while the store is out of order can miss one resume.
        const unsaved = told.actions.filter(
          ({ port }) => port === 'write' || port === 'read',
        ).length
        for (const agent of AGENTS) {
          const spoke = reported.filter(([name, { kind }]) => name === agent && kind === 'spoke')
          const counts = new Map()
          for (const { at } of deliveries.filter((send) => send.agent === agent && !send.asked)) {
            const since = Math.max(...spoke.map(([, event]) => (event.at <= at ? event.at : 0)), 0)
            counts.set(since, (counts.get(since) ?? 0) + 1)
          }
          const most = Math.max(0, ...counts.values())
          expect(most).toBeLessThanOrEqual(SETTINGS.maxResumes + unsaved)
          if (most === SETTINGS.maxResumes) reached++
        }
      },
    ),
    { seed: 7, numRuns: 600 },
  )
  expect(reached).toBeGreaterThan(50)
})
