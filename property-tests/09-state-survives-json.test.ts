import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { resumeFormat, step } from '../core/index.ts'
import { play, story } from './support/stories.ts'
import { SETTINGS } from './support/world.ts'

const REQUESTS = [
  'tick',
  'quota-changed',
  'continue',
  'resume-when-renewed',
  'cancel',
  'off',
  'quit',
  'archived',
]

test('law 9: state survives a JSON round trip, and then behaves the same', async () => {
  const phases = new Set()
  await fc.assert(
    fc.asyncProperty(story({ rivals: true }), fc.nat(), async (told, pick) => {
      const { shown, reported, clock, processes } = await play(told)
      const admitted = {
        kind: 'admitted',
        route: { account: 'one', provider: 'provider', model: 'model' },
      }
      const events = [
        admitted,
        ...REQUESTS.map((kind) => ({ kind })),
        ...reported.map(([, event]) => event),
      ]
      const ledger = processes.at(-1).quota.ledger()
      const situation = {
        now: clock.now(),
        settings: SETTINGS,
        deduplicates: told.deduplicates,
        ledger,
      }
      expect(JSON.parse(JSON.stringify(ledger))).toStrictEqual(ledger)
      shown.forEach((state, index) => {
        const copy = resumeFormat.read(resumeFormat.write(state)).right
        const event = events[(pick + index) % events.length]
        expect(copy).toStrictEqual(state)
        expect(step(copy, event, situation)).toStrictEqual(step(state, event, situation))
        phases.add(state.phase.kind)
      })
    }),
    { seed: 9, numRuns: 100 },
  )
  expect(phases).toEqual(
    new Set(['idle', 'offered', 'waiting', 'sending', 'resumed', 'cancelling', 'handing-over']),
  )
})
