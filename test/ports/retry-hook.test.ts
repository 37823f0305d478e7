import { expect, test, vi } from 'vitest'
import { fakeClock, memoryClaims, memoryStore, settle } from '../../adapters/node/testing.ts'
import { defaultRecapSettings, defaultResumeSettings } from '../../core/index.ts'
import { pollCountdown, recapReply, savedWait } from '../../ports/host.ts'
import { createRetryHook, createTurnkeeper } from '../../ports/public.ts'

const HOUR = 3_600_000
const route = { account: 'me', provider: 'anthropic', model: 'opus' }
const AGENTS = { a: 'a', child: 'a', sibling: 'a', script: 'script', theirs: null }

function world() {
  const [clock, store] = [fakeClock(), memoryStore()]
  const settings = vi.fn((agent) => ({
    ...defaultResumeSettings,
    automatic: true,
    maxHold: agent === 'script' ? HOUR : null,
  }))
  const look = async (id) => ({ status: hook.isRunning(id) ? 'running' : 'idle', since: 'nothing' })
  const recaps = {
    settings: () => defaultRecapSettings,
    conversation: async () => ({ ...route, items: [{ kind: 'user', text: 'Fix the tests' }] }),
  }
  const ports = { clock, settings, store, claim: memoryClaims(), host: { look }, recaps }
  const engine = createTurnkeeper(ports)
  const hook = createRetryHook(engine, clock, (session) => AGENTS[session])
  const turn = (outcome, more) => ({
    items: [],
    outcome,
    endedAt: clock.now(),
    zone: 'UTC',
    ...more,
  })
  const limit = (resetIn, retryIn) =>
    turn(
      {
        kind: 'failed',
        failure: { text: 'Rate limited', resetAt: resetIn && clock.now() + resetIn },
      },
      { retryAt: retryIn && clock.now() + retryIn },
    )
  hook.started('a')
  return { ...ports, ports, engine, hook, turn, limit }
}

test('a short wait, and a session that is not ours, are left to the host', async () => {
  const { hook, limit, engine } = world()
  expect(await hook.failed('a', route, limit(30_000, 2000))).toBeNull()
  expect(await hook.failed('theirs', route, limit(HOUR))).toBeNull()
  expect(await engine.list()).toEqual([])
})

test('a script’s turn fails at its own `maxHold`, though the host would go on waiting', async () => {
  const { hook, limit, engine } = world()
  const said = []
  engine.subscribe(({ text }) => text && said.push(text))
  expect(await hook.failed('script', route, limit(2 * HOUR, HOUR / 4))).toBe(false)
  expect(said).toEqual([expect.stringContaining('would take over 1h')])
  void hook.failed('a', route, limit(2 * HOUR))
  await settle()
  expect((await engine.view('a')).wait).not.toBeNull()
})

test('subagents share one wait, for a reset that only the headers state', async () => {
  const { hook, limit, clock, engine } = world()
  const reset = clock.now() + HOUR
  const answers = []
  for (const session of ['child', 'sibling']) {
    hook.responded(session, route, {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-reset': String(reset / 1000),
    })
    void hook.failed(session, route, limit(undefined, 2000)).then((each) => answers.push(each))
  }
  await settle()
  expect((await engine.view('a')).wait.until).toBeGreaterThanOrEqual(reset)
  expect([hook.isRunning('a'), hook.isHeldForSubagent('a')]).toEqual([false, true])
  await clock.advance(HOUR - 1)
  expect(answers).toEqual([])
  await clock.advance(HOUR)
  expect(answers).toEqual([true, true])
})

test.for([
  ['Escape', ({ hook, turn }) => hook.ended('a', route, turn({ kind: 'cancelled' }))],
  ['a command', ({ engine }) => engine.act('a', 'cancel')],
])('%s fails the turn, and its end arms nothing', async ([, cancel]) => {
  const here = world()
  const { hook, limit, clock, engine } = here
  const answer = hook.failed('a', route, limit(HOUR))
  await clock.advance(1000)
  await cancel(here)
  expect(await answer).toBe(false)
  await hook.ended('a', route, limit(HOUR))
  expect(await engine.view('a')).toMatchObject({ wait: null, standing: { status: 'stopped' } })
})

test.for([
  ['goes on at the reset', ({ clock }) => clock.advance(2 * HOUR), true],
  ['ends with its parent on a cancel', ({ engine }) => engine.act('a', 'cancel'), false],
])('an unattended subagent pauses before paid usage, and %s', async ([, then, goesOn]) => {
  const here = world()
  const { hook, limit, clock, engine } = here
  await Promise.all([
    hook.failed('a', route, limit(HOUR)),
    settle().then(() => clock.advance(2 * HOUR)),
  ])
  expect([await hook.requesting('a', route), await hook.requesting('child', route)]).toEqual([
    true,
    true,
  ])
  const window = { minutes: 300, models: '', usedPercent: 100, resetsAt: clock.now() + HOUR }
  await engine.sawUsage(route, { windows: [window], paid: true })
  const answers = []
  void hook.requesting('child', route).then((each) => answers.push(each))
  await settle()
  await clock.advance(1000)
  expect(answers).toEqual([])
  await then(here)
  await settle()
  expect([...answers, await hook.requesting('a', route)]).toEqual([goesOn, goesOn])
  expect((await engine.view('a')).wait).toBeNull()
})

test('turns that nobody typed do not lift a cancel, however many a guard stops', async () => {
  const { hook, limit, turn, clock, engine } = world()
  await Promise.all([
    hook.failed('a', route, limit(HOUR)),
    settle().then(() => clock.advance(2 * HOUR)),
  ])
  const window = { minutes: 300, models: '', usedPercent: 100, resetsAt: clock.now() + HOUR }
  await engine.sawUsage(route, { windows: [window], paid: true })
  for (const isFirst of [true, false, false]) {
    await clock.advance(1000)
    hook.started('a')
    const answer = vi.fn()
    void hook.requesting('a', route).then(answer)
    await settle()
    if (isFirst) await engine.act('a', 'cancel').then(settle)
    expect(answer).toHaveBeenCalledWith(false)
    await hook.ended('a', route, turn({ kind: 'cancelled' }))
  }
})

test('a recap of a held turn names its stop', async () => {
  const { hook, limit, clock, engine } = world()
  void hook.failed('a', route, limit(HOUR))
  await settle()
  const recap = await recapReply('local', { engine, agent: 'a', clock })
  expect(recap).toBe('Recap (local): Stopped on a usage limit until 13:00. Fix the tests.')
})

test.for([
  ['the wait ends', (engine) => engine.act('a', 'cancel')],
  ['the plugin closes', (_, closing) => closing.abort()],
])('a wait outside the hook keeps its host loaded, until %s', async ([, end]) => {
  const { hook, limit, clock, engine, ports } = world()
  const [closing, touched] = [new AbortController(), []]
  const touch = async (agent) => touched.push(agent)
  hook.keepLoaded(closing.signal, touch)
  void hook.failed('a', route, limit(HOUR))
  await settle()
  await clock.advance(60_000)
  expect(touched).toEqual([])

  await engine.close()
  const restarted = createTurnkeeper(ports)
  const reopened = new AbortController()
  closing.abort()
  createRetryHook(restarted, clock).keepLoaded(reopened.signal, touch)
  await restarted.start()
  await clock.advance(60_000)
  await end(restarted, reopened)
  await clock.advance(60_000)
  expect(touched).toEqual(['a', 'a'])
})

test('a screen in another process follows the saved wait, until it closes', async () => {
  const { hook, limit, clock, store, settings, engine } = world()
  const drawn = []
  const close = pollCountdown(
    clock,
    settings,
    () => savedWait(store, 'a'),
    (line) => drawn.push(line),
  )
  void hook.failed('a', route, limit(HOUR))
  await settle()
  await clock.advance(1000)
  await engine.close('quit')
  expect(await savedWait(store, 'a')).toMatchObject({ quit: true })
  settings.mockClear()
  for (let second = 0; second < 5; second++) await clock.advance(1000)
  expect(settings).not.toHaveBeenCalled()
  close()
  await clock.advance(5000)
  expect(drawn).toEqual([expect.stringMatching(/^⏳ resume 13:00/), undefined])
})
