// Random facts about accounts.
import * as fc from 'fast-check'

export const NOW = Date.UTC(2027, 0, 4, 12)

/** Few instants, so that facts often tie. */
const past = fc.constantFrom(-60_000, -2000, -1000, 0).map((ms) => NOW + ms)
const future = fc.constantFrom(1000, 300_000, 86_400_000).map((ms) => NOW + ms)
const agent = fc.constantFrom('a', 'b')

const window = fc.record({
  minutes: fc.constantFrom(300, 10_080, null),
  models: fc.constantFrom('', 'model'),
  usedPercent: fc.constantFrom(0, 95, 100),
  resetsAt: fc.option(future),
})

const FIELDS = {
  usage: { windows: fc.array(window, { maxLength: 3 }), paid: fc.boolean() },
  limited: {
    reset: future.map((at) => ({ at, source: 'header', precision: 'second' })),
    window: fc.constantFrom(null, 'weekly'),
  },
  refused: { agent, since: past, retryAt: fc.option(future) },
  failed: {
    cause: fc.constantFrom('billing', 'timed-out'),
    detail: fc.constant(''),
    retryAt: fc.option(future),
  },
  sent: { agent, first: fc.boolean() },
  served: {},
  left: {},
  'tried-early': {},
}

export const KINDS = Object.keys(FIELDS)

export const factAbout = (...accounts) => {
  const route = fc.record({
    account: fc.constantFrom(...accounts),
    provider: fc.constant('provider'),
    model: fc.constantFrom('model', 'model', 'small'),
  })
  return fc.oneof(
    ...KINDS.map((kind) =>
      fc.record({ kind: fc.constant(kind), route, at: past, ...FIELDS[kind] }),
    ),
  )
}
