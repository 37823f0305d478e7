import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fakeClock } from '../adapters/node/testing.ts'
import { defaultResumeSettings, pendingWait } from '../core/index.ts'
import { createTurnkeeper } from '../ports/public.ts'

const MODELS = ['a/1', 'b/1', 'c/1', 'd/1']

const FAILURES = {
  limit: { status: 429, text: 'Rate limit reached' },
  transient: { status: 529, text: 'Overloaded' },
  billing: { status: 402, text: 'Insufficient balance' },
  auth: { status: 401, text: 'Invalid API key' },
}

const refusal = fc.record({
  kind: fc.constantFrom('limit', 'limit', 'limit', 'transient', 'billing', 'auth'),
  resetIn: fc.constantFrom(null, 1000, 700_000, 18_000_000),
})

const scene = fc.record({
  fallback: fc.shuffledSubarray(MODELS),
  windows: fc.array(fc.constantFrom(100, 1000, 1000), { minLength: 3, maxLength: 3 }),
  refusals: fc.infiniteStream(refusal),
})

const routeOf = (name) => ({ account: name[0], provider: name[0], model: '1' })

/** Every request is refused. Returns each one that was made, until turnkeeper stops by itself. */
async function requestsIn({ fallback, windows, refusals }) {
  const clock = fakeClock()
  const models = [1000, ...windows].map((contextWindow, at) => ({
    name: MODELS[at],
    route: routeOf(MODELS[at]),
    contextWindow,
  }))
  const requests = []
  let [name, isSent] = [MODELS[0], true]
  const engine = createTurnkeeper({
    clock,
    settings: () => ({ ...defaultResumeSettings, automatic: true, fallback }),
    host: {
      look: async () => ({ status: 'idle', since: 'nothing' }),
      send: async () => void (isSent = true),
    },
    models: {
      current: () => ({ name, effort: 'high' }),
      catalogue: () => ({ models, tokens: 500 }),
      switchTo: async (_, to) => void (name = to),
    },
  })

  while (requests.length < 20) {
    if (isSent) {
      isSent = false
      await engine.requesting('agent')
      const { kind, resetIn } = refusals.next().value
      const [at, delay] = [clock.now(), kind === 'limit' && resetIn]
      const failure = { ...FAILURES[kind], headers: delay ? { 'retry-after-ms': `${delay}` } : {} }
      const turn = { items: [], outcome: { kind: 'failed', failure }, endedAt: at, zone: 'UTC' }
      requests.push({
        name,
        at,
        resetAt: delay ? at + delay : 0,
        window: models[MODELS.indexOf(name)].contextWindow,
      })
      await engine.turnEnded('agent', `turn-${requests.length}`, routeOf(name), turn)
      await clock.advance(1)
      continue
    }
    const wait = pendingWait((await engine.view('agent')).state)
    if (!wait) break
    clock.sleep(Math.max(0, wait.until - clock.now()))
    await clock.advance(30_000)
  }
  return requests
}

test('laws 4 and 7 with fallbacks: only a listed model that fits is tried, never before its reset, and not for ever', async () => {
  let returns = 0
  await fc.assert(
    fc.asyncProperty(scene, async (told) => {
      const requests = await requestsIn(told)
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
    { seed: 47, numRuns: 400 },
  )
  expect(returns).toBeGreaterThan(80)
})
