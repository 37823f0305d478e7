import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { limits, play, story } from './support/stories.ts'
import { SETTINGS } from './support/world.ts'

const isAwaited = ({ at, ending }) => ending.stop?.reset?.at - at <= SETTINGS.maxWait

/** The resets and facts about a send's account that came after `end`, and before the send. */
const newsSince = ({ facts, reported }, end, send) =>
  [
    ...facts.map(({ at, route }) => ({ at, account: route.account })),
    ...reported.flatMap(([, event]) => (event.end?.ending.stop?.reset ? event.end : [])),
  ].filter(({ at, account }) => account && account === end.account && at > end.at && at <= send.at)

const unasked = ({ sends }) =>
  sends.filter(({ asked, switchedTo }) => asked !== 'continue' && !switchedTo)

const isEmpty = ({ ending }) => ['silent', 'cut-off'].includes(ending.kind)

/** A wait outlasts empty turns, so it stands for the end before them, unless the user has spoken. */
function stopBehind({ reported }, { agent, end }) {
  const events = reported.flatMap(([whose, event]) => (whose === agent ? event : []))
  const earlier = events.slice(
    0,
    events.findIndex((event) => event.end?.id === end.id),
  )
  const last = earlier.findLast(
    (event) => event.kind === 'spoke' || (event.end && !isEmpty(event.end)),
  )
  return isEmpty(end) ? (last?.end ?? end) : end
}

test('law 4: nothing is sent unasked before a reset and its grace, short of newer evidence, or where waiting cannot help', async () => {
  const met = new Set()
  const reached = { timed: 0, early: 0 }
  await fc.assert(
    fc.asyncProperty(story({ rivals: true }), async (told) => {
      const world = await play(told)
      for (const [, { end }] of world.reported) if (end?.ending.stop) met.add(end.ending.stop.kind)
      for (const send of unasked(world)) {
        const { at, settings } = send
        const end = stopBehind(world, send)
        expect(['limit', 'transient']).toContain(end.ending.stop?.kind)
        if (!isAwaited(end) || end.ending.stop.reset.at <= end.at) continue
        if (at >= end.ending.stop.reset.at + settings.grace) reached.timed++
        else {
          const lifts = world.facts.filter(({ route }) => route.account === end.account)
          expect(lifts.filter((fact) => fact.at > end.at && fact.at <= at)).not.toEqual([])
          reached.early++
        }
      }
    }),
    { seed: 4, numRuns: 500 },
  )
  expect(reached.timed).toBeGreaterThan(100)
  expect(reached.early).toBeGreaterThan(2)
  expect(met).toEqual(new Set(['limit', 'transient', 'billing', 'auth', 'context', 'other']))
})

test('law 4: nothing is sent unasked to an account and model that another agent found limited', async () => {
  let held = 0
  await fc.assert(
    fc.asyncProperty(story({ rivals: true, often: limits }), async (told) => {
      // Any other port that is out of order may keep the news from a process.
      const actions = told.actions.filter(
        ({ port = 'look' }) => port === 'look' || port === 'claim',
      )
      const world = await play({ ...told, actions, accounts: { a: 'one', b: 'one' } })
      const stops = world.reported.flatMap(([agent, { kind, end }]) =>
        kind === 'ended' && end.ending.stop?.kind === 'limit' && end.account && isAwaited(end)
          ? { agent, end }
          : [],
      )
      for (const send of unasked(world))
        for (const { agent, end } of stops) {
          if (agent === send.agent || end.account !== send.end.account || end.at >= send.at)
            continue
          if (newsSince(world, end, send).length > 0) continue
          expect(send.at).toBeGreaterThanOrEqual(end.ending.stop.reset.at)
          held++
        }
    }),
    { seed: 4, numRuns: 500 },
  )
  expect(held).toBeGreaterThan(20)
})
