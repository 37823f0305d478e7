import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fakeClock, memoryFolder, settle } from '../adapters/node/testing.ts'
import { factsIn, withFacts } from '../core/index.ts'
import { createQuota } from '../ports/public.ts'
import { factAbout, KINDS, NOW } from './support/facts.ts'
import { historyOf, play, story } from './support/stories.ts'

const facts = fc.array(factAbout('one', 'two'), { maxLength: 20, size: 'max' })

test('law 14: facts give the same ledger in any order and with any repeats', () => {
  const kept = new Set()
  const retold = facts.chain((all) =>
    fc.subarray(all).chain((again) => {
      const longer = [...all, ...again]
      return fc.tuple(fc.constant(all), fc.shuffledSubarray(longer, { minLength: longer.length }))
    }),
  )
  fc.assert(
    fc.property(retold, ([all, shuffled]) => {
      const ledger = withFacts({}, all)
      expect(shuffled.reduce((known, fact) => withFacts(known, [fact]), {})).toEqual(ledger)
      expect(withFacts(ledger, shuffled)).toBe(ledger)
      expect(withFacts({}, factsIn(ledger))).toEqual(ledger)
      for (const { kind } of factsIn(ledger)) kept.add(kind)
    }),
    { seed: 14, numRuns: 500 },
  )
  expect(kept).toEqual(new Set(KINDS))
})

test('law 14: processes that share a folder know the same limits, whichever learnt them', async () => {
  const limitsIn = (ledger) =>
    withFacts(
      {},
      factsIn(ledger).filter(({ kind }) => kind === 'limited'),
    )
  let compared = 0
  await fc.assert(
    fc.asyncProperty(facts, fc.infiniteStream(fc.nat(2)), async (all, learners) => {
      const [clock, folder] = [fakeClock(NOW), memoryFolder()]
      const quotas = [0, 1, 2, 3].map(() => createQuota({ clock, shared: folder() }))
      await Promise.all(all.map((fact) => quotas[learners.next().value].learn([fact])))
      const expected = limitsIn(withFacts({}, all))
      for (const quota of quotas) {
        await quota.refresh()
        expect(limitsIn(quota.ledger())).toEqual(expected)
      }
      compared += factsIn(expected).length
    }),
    { seed: 14, numRuns: 200 },
  )
  expect(compared).toBeGreaterThan(100)
})

/** Any news makes a process notice sooner that it has slept, or that its settings have changed. */
const isNoticedAtOnce = ({ kind }) => kind !== 'sleep' && kind !== 'set'

test("law 14: one account's facts never move another's waits", async () => {
  let sent = 0
  await fc.assert(
    fc.asyncProperty(
      story({ rivals: true }),
      fc.infiniteStream(factAbout('strange')),
      async (told, strange) => {
        const between = (run) => ({
          ...told,
          actions: told.actions
            .filter(isNoticedAtOnce)
            .flatMap((action) => [action, { kind: 'call', run }]),
        })
        const alone = await play(between(settle))
        // A folder that hangs takes its time over any fact.
        const hangs = ({ outages, clock }) => clock.now() < outages.folder?.until
        const crowded = await play(
          between((world) => (hangs(world) ? settle() : world.learn(strange.next().value))),
        )
        expect(historyOf(crowded)).toEqual(historyOf(alone))
        sent += alone.sends.length
      },
    ),
    { seed: 14, numRuns: 150 },
  )
  expect(sent).toBeGreaterThan(50)
})
