import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { fakeClock, settle } from '../adapters/node/testing.ts'
import { admit, SPENDING, WHYS } from '../core/quota/guards.ts'
import { defaultResumeSettings, withFacts } from '../core/index.ts'
import { createResumer, createTurnkeeper } from '../ports/public.ts'
import { factAbout, NOW } from './support/facts.ts'
import { AGENTS, historyOf, limits, play, story } from './support/stories.ts'
import { SETTINGS } from './support/world.ts'

const route = { account: 'one', provider: 'provider', model: 'model' }
const soon = NOW + 20_000
const DAY = 86_400_000
const usage = (usedPercent, resetsAt = soon) => ({
  kind: 'usage',
  paid: false,
  windows: [{ minutes: 300, models: '', usedPercent, resetsAt }],
})

/** For each guard: the requests that it stops, and the `fact`, `settings` or `asking` that make it. */
const GUARDS = {
  maxUnattended: {
    stops: ['arm'],
    asking: { user: { spokeAt: NOW - 1000 } },
    settings: { maxUnattended: 1000 },
  },
  paidOverage: { stops: ['resume', 'step', 'fallback'], fact: { ...usage(100), paid: true } },
  reserve: { stops: ['resume', 'step', 'fallback'], fact: usage(90), settings: { reserve: 10 } },
  quietHours: { stops: ['resume'], settings: { quietHours: { from: NOW % DAY, to: soon % DAY } } },
  workspace: { stops: ['send'], against: { workspace: { is: null } } },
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
    const { stops, fact, settings, asking, against } = GUARDS[why]
    fc.assert(
      fc.property(fc.constantFrom(...stops), fc.array(factAbout('two', '')), (purpose, others) => {
        const ask = { purpose, agent: 'a', route, ...asking }
        const before = { now: NOW, zone: 'UTC', settings: SETTINGS, ledger: withFacts({}, others) }
        const ledger = withFacts(before.ledger, fact ? [{ ...fact, route, at: NOW }] : [])
        expect(admit(ask, before)).toEqual({ kind: 'go' })
        expect(
          admit(
            { ...ask, ...against },
            { ...before, ledger, settings: { ...SETTINGS, ...settings } },
          ),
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
        expect(admit(ask, { now: at, zone: 'UTC', ledger, settings })).toEqual({ kind: 'go' })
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

const MINUTE = 60_000

const night = fc.record({
  settings: fc.record({
    reserve: fc.constantFrom(0, 10, 50),
    paidOverage: fc.boolean(),
    maxUnattended: fc.constantFrom(30 * MINUTE, DAY),
    quietHours: fc.constantFrom(null, { from: 750 * MINUTE, to: 800 * MINUTE }),
  }),
  steps: fc.array(
    fc.record({
      what: fc.constantFrom(
        'limit',
        'limit',
        'limit',
        'usage',
        'usage',
        'step',
        'step',
        'write',
        'checkout',
      ),
      percent: fc.constantFrom(20, 60, 95, 100),
      minutes: fc.constantFrom(1, 10, 40),
    }),
    { minLength: 10, maxLength: 30, size: 'max' },
  ),
})

/** The rules are written again here, apart from core's table. */
test('law 16: unattended work never starts or goes on against a guard on spending, and the user’s own is never held', async () => {
  const reached = { sent: 0, paused: 0, ...Object.fromEntries(SPENDING.map((guard) => [guard, 0])) }
  await fc.assert(
    fc.asyncProperty(night, async ({ settings, steps }) => {
      const clock = fakeClock()
      const faults = []
      const is = {
        branch: 0,
        stoppedOn: 0,
        spokeAt: clock.now(),
        unattended: false,
        accepted: false,
        window: null,
        turn: 0,
      }
      const objections = () => {
        const percent = is.window?.resetsAt > clock.now() ? is.window.usedPercent : 0
        return [
          percent === 100 && !settings.paidOverage && !is.accepted && 'paidOverage',
          settings.reserve > 0 && percent >= 100 - settings.reserve && 'reserve',
        ].filter(Boolean)
      }
      const engine = createTurnkeeper({
        clock,
        settings: () => ({ ...defaultResumeSettings, ...settings, automatic: true }),
        workspace: async () => ({ branch: String(is.branch), commit: null }),
        host: { look: async () => ({ status: 'idle', since: 'nothing' }), send: async () => {} },
      })
      engine.subscribe(({ notice }) => {
        if (notice?.guard) reached[notice.guard]++
        if (notice?.kind !== 'resumed') return
        const { from, to } = settings.quietHours ?? {}
        const time = clock.now() % DAY
        faults.push(...objections(), ...(time >= from && time < to ? ['quietHours'] : []))
        if (is.branch !== is.stoppedOn) faults.push('workspace')
        is.unattended = true
        reached.sent++
      })

      await engine.turnStarted('a', 'user')
      for (const { what, percent, minutes } of steps) {
        const isAtWork = (await engine.view('a')).standing === null
        const resetsAt = clock.now() + minutes * MINUTE
        if (what === 'checkout') is.branch++
        if (what === 'write') {
          Object.assign(is, {
            spokeAt: clock.now(),
            unattended: false,
            accepted: false,
            paidAt: null,
          })
          await engine.turnStarted('a', 'user')
        }
        if (what === 'usage') {
          const fact = {
            ...usage(percent, resetsAt + 30 * MINUTE),
            route,
            at: clock.now(),
            paid: percent === 100,
          }
          Object.assign(is, { window: fact.windows[0], paidAt: fact.paid && clock.now() })
          await engine.quota.learn([fact])
        }
        if (what === 'step' && isAtWork) {
          await engine.replied('a', route)
          const isHeld = (await engine.betweenTools('a', String(++is.turn), route)) !== null
          expect(isHeld).toBe(is.unattended && objections().length > 0)
          is.stoppedOn = is.branch
          reached.paused += Number(isHeld)
        }
        if (what === 'limit' && isAtWork) {
          if (!is.unattended && is.paidAt) is.accepted = true
          is.stoppedOn = is.branch
          const outcome = {
            kind: 'failed',
            failure: { text: `Rate limit reached. Try again in ${minutes * 60}s.` },
          }
          const turn = { items: [], outcome, progressed: true, endedAt: clock.now(), zone: 'UTC' }
          const { wait } = await engine.turnEnded('a', String(++is.turn), route, turn)
          expect(wait !== null).toBe(clock.now() - is.spokeAt < settings.maxUnattended)
        }
        await clock.advance(minutes * MINUTE + 2000)
      }
      expect(faults).toEqual([])
    }),
    { seed: 16, numRuns: 300 },
  )
  expect(Object.keys(reached).filter((key) => reached[key] < 10)).toEqual([])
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
