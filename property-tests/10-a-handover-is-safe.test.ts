import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { choiceProblem, handoverTargets } from '../core/index.ts'
import { play, story } from './support/stories.ts'

/** Each provider's modes by how much they allow, written apart from core's own table. */
const ALLOWS = {
  claude: { plan: 0, default: 1, acceptEdits: 2, auto: 3, bypassPermissions: 4 },
  codex: { 'read-only': 1, auto: 2, 'auto-review': 3, 'full-access': 4 },
  gemini: { plan: 0, default: 1, autoEdit: 2, yolo: 4 },
  omp: { ask: 1, write: 2, full: 4 },
  opencode: { plan: 0, build: 2 },
  stranger: { auto: null, default: null },
}

const provider = fc.constantFrom(...Object.keys(ALLOWS)).chain((family) =>
  fc.record({
    family: fc.constant(family),
    modes: fc.shuffledSubarray(Object.keys(ALLOWS[family]).map((id) => ({ id, label: id }))),
  }),
)

test('law 10: a handover never silently widens permissions', () => {
  const reached = { silent: 0, refused: 0, stricter: 0, unknown: 0 }
  fc.assert(
    fc.property(provider, provider, (from, to) => {
      const mode = from.modes[0] ?? null
      const models = [{ id: 'model', efforts: [] }]
      const offer = { ...to, id: 'target', models, defaultMode: to.modes[0]?.id }
      const targets = handoverTargets({ provider: 'source', family: from.family, mode }, [offer])
      const had = ALLOWS[from.family][mode?.id] ?? null
      const allows = (id) => ALLOWS[to.family][id] ?? 4

      for (const id of [null, 'unlisted', ...to.modes.map(({ id }) => id)]) {
        const choice = { provider: 'target', model: 'model', mode: id, effort: null, brief: 'Go' }
        const silent = choiceProblem(targets, { ...choice, confirmed: false }) === null
        if (silent) expect(allows(id)).toBeLessThanOrEqual(had ?? 0)
        if (id !== null && id !== 'unlisted') reached[silent ? 'silent' : 'refused']++
      }
      const safe = to.modes.map(({ id }) => allows(id)).filter((level) => level <= (had ?? -1))
      if (safe.length > 0) expect(allows(targets[0].mode)).toBe(Math.max(...safe))
      if (safe.length > 0 && !safe.includes(had)) reached.stricter++
      if (had === null) reached.unknown++
    }),
    { seed: 10, numRuns: 1000 },
  )
  expect(Math.min(...Object.values(reached))).toBeGreaterThan(50)
})

/** Only the user's own request may continue a turn that a new agent has taken over. */
function expectNoneBothRun({ targets, deliveries }) {
  for (const target of targets) {
    expect(target).toMatchObject({ status: 'idle', since: 'nothing' })
    expect(target.saved.join()).not.toMatch(/"kind":"(waiting|sending)"/)
    const later = deliveries.filter(({ at, end }) => at >= target.at && target.ends.includes(end))
    expect(later.filter(({ asked }) => !asked)).toEqual([])
  }
}

test('law 10: source and target are never both set to run, with a crash at every step', async () => {
  let interrupted = 0
  await fc.assert(
    fc.asyncProperty(story({ maxLength: 8, handovers: 20 }), async (told) => {
      const { moments, targets } = await play(told)
      for (let crashAt = -1; crashAt < moments && targets.length > 0; crashAt++) {
        const world = await play(told, { crashAt })
        expectNoneBothRun(world)
        if (world.notices.some(({ why }) => why === 'handover')) interrupted++
      }
    }),
    { seed: 10, numRuns: 150 },
  )
  expect(interrupted).toBeGreaterThan(100)
})

test('law 10: source and target are never both set to run, though some writes fail', async () => {
  let created = 0
  await fc.assert(
    fc.asyncProperty(story({ handovers: 10 }), fc.infiniteStream(fc.nat(3)), async (told, luck) => {
      const world = await play(told, {}, ({ store }) => {
        const { write } = store
        store.write = async (key, text) => {
          if (text.includes('handing-over') && luck.next().value === 0) throw new Error('disk full')
          await write(key, text)
        }
      })
      expectNoneBothRun(world)
      created += world.targets.length
    }),
    { seed: 10, numRuns: 700 },
  )
  expect(created).toBeGreaterThan(100)
})
