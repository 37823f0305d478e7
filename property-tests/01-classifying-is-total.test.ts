import * as fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { classifyStop, type Evidence } from '../core/index.ts'

const settings = { seed: 1, numRuns: 2000 }

afterEach(() => {
  vi.unstubAllEnvs()
  vi.useRealTimers()
})

const ZONES = ['UTC', 'America/New_York', 'Europe/Warsaw', 'Australia/Lord_Howe', 'Asia/Kolkata']

/** Pieces of real messages, so that random text gets past the first test of each reader. */
const fragment = fc.constantFrom(
  ...['Usage limit reached', 'Overloaded', 'No credits', 'Bad credentials', 'Prompt too long'],
  ...['resets', 'resets 2:30am', 'try again in', 'resets Mar 8, 2:30', '"resets_at":', '{', '}'],
  ...['(America/New_York)', '(constructor/x)', 'CST', '+99:99', '1e308', '9'.repeat(400), '5m'],
  ...['Feb 30', '00/00/2000', 'Sun', '1798908600', '\\u', '\ud800', '·', '后', 'API Error:'],
)
const text = fc
  .array(fc.oneof({ arbitrary: fragment, weight: 5 }, fc.string({ unit: 'binary' })))
  .map((parts) => parts.join(' '))

const hostile = fc.constantFrom(
  () => {
    const { proxy, revoke } = Proxy.revocable({}, {})
    revoke()
    return { proxy }
  },
  () => {
    const loop: Record<string, unknown> = { resets_at: Symbol() }
    return Object.assign(loop, { loop })
  },
  () => ({
    get message(): never {
      throw new Error('no')
    },
  }),
  function endless(): object {
    return Object.defineProperty({}, 'error', { get: endless })
  },
  () => new Array(2 ** 32 - 1),
)

test('Law 1: classifying is total', () => {
  const seen = new Set<string>()
  const evidence = fc.record({
    channel: fc.constantFrom('error', 'assistant'),
    text,
    status: fc.option(fc.double(), { nil: undefined }),
    headers: fc.dictionary(fc.constantFrom('retry-after', 'ratelimit', '__proto__'), text),
    observedAt: fc.oneof(fc.double(), fc.integer({ min: 0, max: 4e12 }), fc.constant(8.64e15)),
    zone: fc.oneof(fc.constantFrom(...ZONES, 'constructor'), fc.string()),
  })
  const anything = fc.anything({ withBigInt: true, withTypedArray: true, withNullPrototype: true })
  const payload = fc.oneof(
    hostile,
    anything.map((value) => () => value),
  )

  fc.assert(
    fc.property(evidence, payload, (evidence, makePayload) => {
      const stop = classifyStop({ ...evidence, payload: makePayload() })
      seen.add(stop?.kind ?? 'prose')
      if (evidence.channel === 'error') expect(stop?.rule).toMatch(/\w/)
      if (!stop?.reset) return
      seen.add('reset')
      expect(['limit', 'transient']).toContain(stop.kind)
      expect(stop.reset.at).toSatisfy(Number.isFinite)
    }),
    settings,
  )
  expect([...seen].sort().join(' ')).toBe('auth billing context limit other prose reset transient')
})

test("Law 1: classifying does not depend on the process's zone or clock", () => {
  // The small hours of days when clocks change are where a process's own zone leaks in.
  const day = fc.constantFrom('03-08', '03-29', '04-05', '10-04', '10-25', '11-01')
  const clock = fc.constantFrom('00:30', '01:00', '01:45', '02:00', '02:15', '02:30', '03:30')
  const zone = fc.constantFrom(...ZONES)
  const evidence = fc
    .tuple(day, clock, zone, fc.boolean())
    .map(([day, clock, zone, isDated]): Evidence => ({
      channel: 'error',
      text: `Usage limit reached. Resets at ${isDated ? `2026-${day} ` : ''}${clock}`,
      observedAt: Date.parse(`2026-${day}T00:00Z`) - 3_600_000,
      zone,
    }))
  const offsets = new Set<number>()

  vi.useFakeTimers({ toFake: ['Date'] })
  const under = (evidence: Evidence, [processZone, now]: [string, number]) => {
    vi.stubEnv('TZ', processZone)
    vi.setSystemTime(now)
    offsets.add(new Date(0).getTimezoneOffset())
    return classifyStop(evidence)
  }
  const process = fc.tuple(zone, fc.integer({ min: 0, max: 4e12 }))

  fc.assert(
    fc.property(evidence, process, process, (evidence, one, other) => {
      const stop = under(evidence, one)
      expect(stop?.reset).toBeTruthy()
      expect(under(evidence, other)).toEqual(stop)
    }),
    settings,
  )
  expect(offsets.size).toBe(ZONES.length)
})
