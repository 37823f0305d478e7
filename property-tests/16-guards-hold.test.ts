import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { settle } from '../adapters/node/testing.ts'
import { admit, WHYS } from '../core/quota/guards.ts'
import { withFacts } from '../core/index.ts'
import { createResumer, createTurnkeeper } from '../ports/public.ts'
import { factAbout, NOW } from './support/facts.ts'
import { AGENTS, historyOf, limits, play, story } from './support/stories.ts'
import { SETTINGS } from './support/world.ts'

const route = { account: 'one', provider: 'provider', model: 'model' }
const soon = NOW + 20_000

/** For each guard: the requests that it stops, and the `fact`, `settings` or `asking` that make it. */
const GUARDS = {
  limited: {
    stops: ['resume', 'fallback', 'recap'],
    fact: {
      kind: 'limited',
      reset: { at: soon, source: 'header', precision: 'second' },
      window: null,
    },
  },
  refused: {
    stops: ['resume', 'fallback'],
    fact: { kind: 'refused', agent: 'b', since: NOW, retryAt: soon },
  },
  outage: {
    stops: ['resume'],
    asking: { afterFault: true },
    fact: { kind: 'failed', agent: 'b', cause: 'transient', detail: '', retryAt: soon },
  },
  failed: {
    stops: ['fallback'],
    fact: { kind: 'failed', cause: 'billing', detail: '', retryAt: null },
  },
  'nearly-spent': {
    stops: ['recap'],
    fact: {
      kind: 'usage',
      paid: false,
      windows: [{ minutes: 300, models: '', usedPercent: 90, resetsAt: soon }],
    },
  },
  resting: {
    stops: ['recap'],
    fact: { kind: 'failed', cause: 'timed-out', detail: '', retryAt: NOW },
  },
  queue: { stops: ['resume'], fact: { kind: 'sent', agent: 'b', first: true } },
}

test.for(WHYS)(
  'law 16: the guard "%s" stops its requests, whatever is known of other accounts',
  (why) => {
    const { stops, fact, settings, asking } = GUARDS[why]
    fc.assert(
      fc.property(fc.constantFrom(...stops), fc.array(factAbout('two', '')), (purpose, others) => {
        const ask = { purpose, agent: 'a', route, ...asking }
        const before = { now: NOW, settings: SETTINGS, ledger: withFacts({}, others) }
        const ledger = withFacts(before.ledger, fact ? [{ ...fact, route, at: NOW }] : [])
        expect(admit(ask, before)).toEqual({ kind: 'go' })
        expect(
          admit(ask, { ...before, ledger, settings: { ...SETTINGS, ...settings } }),
        ).toMatchObject({ why })
      }),
      { seed: 16, numRuns: 50 },
    )
  },
)

test('law 16: no unattended turn starts against a guard, and no process holds on past maxHold', async () => {
  const met = new Set()
  await fc.assert(
    fc.asyncProperty(story({ rivals: true, often: limits }), async (told) => {
      const world = await play(told)
      for (const { agent, end, at, ledger, settings, asked, switchedTo, isRepeat } of world.sends) {
        if (asked === 'continue' || switchedTo || isRepeat) continue
        const ask = { purpose: 'resume', agent, route: { ...route, account: end.account ?? '' } }
        expect(admit(ask, { now: at, ledger, settings })).toEqual({ kind: 'go' })
      }
      for (const { kind, wait, why } of world.notices) {
        if (kind === 'waiting' && !wait.byUser)
          expect(wait.until - wait.armedAt).toBeLessThanOrEqual(told.settings.maxHold ?? Infinity)
        if (why === 'too-long') met.add('maxHold')
      }
      for (const { phase } of world.shown) if (phase.heldBy) met.add(phase.heldBy)
    }),
    { seed: 16, numRuns: 400 },
  )
  expect([...met]).toEqual(expect.arrayContaining(['limited', 'refused', 'maxHold']))
})

test('law 16: a process that only lists and views touches nothing', async () => {
  let waits = 0
  const run = async ({ clock, store, settings, folder }) => {
    const touch = vi.fn()
    const readOnly = (port) => ({ ...port, write: touch, remove: touch, setAside: touch })
    const shared = folder()
    const ports = {
      clock,
      settings: () => settings,
      store: readOnly(store),
      claim: touch,
      host: { look: touch, send: touch },
      shared: { ...shared, store: readOnly(shared.store), claim: touch },
      display: { notify: touch, warn: touch },
    }
    const [engine, resumer] = [createTurnkeeper(ports), createResumer(ports)]
    waits += (await engine.list()).filter(({ wait }) => wait).length
    await resumer.list()
    for (const agent of AGENTS) await Promise.all([engine.view(agent), resumer.stateOf(agent)])
    await clock.advance(700_000)
    expect(touch).not.toHaveBeenCalled()
  }
  await fc.assert(
    fc.asyncProperty(story({ rivals: true, maxLength: 12, often: limits }), async (told) => {
      await play({ ...told, actions: [...told.actions, { kind: 'call', run }] })
    }),
    { seed: 16, numRuns: 100 },
  )
  expect(waits).toBeGreaterThan(20)
})

/** After a sleep, any call to a port makes overdue timers fire sooner. */
const isAwake = ({ kind }) => kind !== 'sleep'

test("law 16: listing changes nothing in an agent's own process", async () => {
  let sent = 0
  const list = (world) => {
    for (const { resumer } of world.living()) {
      void resumer.list()
      for (const agent of [...AGENTS, 'fork']) void resumer.stateOf(agent)
    }
    return settle()
  }
  await fc.assert(
    fc.asyncProperty(story({ rivals: true }), async (told) => {
      const between = (run) => ({
        ...told,
        actions: told.actions.filter(isAwake).flatMap((action) => [action, { kind: 'call', run }]),
      })
      const unwatched = await play(between(settle))
      expect(historyOf(await play(between(list)))).toEqual(historyOf(unwatched))
      sent += unwatched.sends.length
    }),
    { seed: 16, numRuns: 150 },
  )
  expect(sent).toBeGreaterThan(50)
})
