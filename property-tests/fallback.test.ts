import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import * as core from '../core/index.ts'
import { spend } from '../core/resume/policy.ts'
import { NO_COUNTS } from '../core/resume/state.ts'
import { stopped } from './support/world.ts'

const MODELS = ['a/1', 'b/1', 'c/1', 'd/1']

const refusal = fc.record({
  kind: fc.constantFrom('limit', 'limit', 'limit', 'transient', 'billing', 'auth'),
  resetIn: fc.constantFrom(null, 1000, 700_000, 18_000_000),
})

const scene = fc.record({
  fallback: fc.shuffledSubarray(MODELS),
  windows: fc.array(fc.constantFrom(100, 1000, 1000), { minLength: 3, maxLength: 3 }),
  refusals: fc.infiniteStream(refusal),
})

/** Every request is refused. Returns each one that was made, until turnkeeper stops by itself. */
function requestsIn({ fallback, windows, refusals }) {
  const { settings } = core.readAutoresume({ autoresume: { fallback } })
  const models = [1000, ...windows].map((contextWindow, at) => ({
    name: MODELS[at],
    contextWindow,
  }))
  const requests = []
  let [now, name, detour, counts] = [1e12, MODELS[0], core.NO_DETOUR, NO_COUNTS]

  for (const { kind, resetIn } of refusals) {
    const resetAt = kind === 'limit' && resetIn ? now + resetIn : null
    const [provider, model] = name.split('/')
    const end = { id: '', at: now, ending: stopped(kind, resetAt), provider, model }
    requests.push({ name, at: now, resetAt, window: models[MODELS.indexOf(name)].contextWindow })

    const after = core.afterStop(detour, end, counts, { models, tokens: 500 }, settings, now)
    const { terms } = core.planFor(end.ending, settings, now, counts, after.relief)
    if (!terms || requests.length > 100) return requests
    counts = spend(counts, { ...terms, armedAt: now })
    detour = terms.via ? core.afterSwitch(after.detour, name, 'high', terms.via) : after.detour
    name = terms.via ?? name
    now = terms.until
  }
}

test('laws 4 and 7 with fallbacks: only a listed model that fits is tried, never before its reset, and not for ever', () => {
  let returns = 0
  fc.assert(
    fc.property(scene, (told) => {
      const requests = requestsIn(told)
      // The first request, three stated resets and five backoff steps.
      expect(requests.length).toBeLessThanOrEqual(9)
      requests.forEach(({ name, at, window }, index) => {
        expect([MODELS[0], ...told.fallback]).toContain(name)
        expect(window).toBe(1000)
        const previous = requests.slice(0, index).findLast((request) => request.name === name)
        expect(at).toBeGreaterThanOrEqual(previous?.resetAt ?? 0)
        if (previous && previous !== requests[index - 1]) returns++
      })
    }),
    { seed: 47, numRuns: 1000 },
  )
  expect(returns).toBeGreaterThan(200)
})
