import { describe, expect, test } from 'vitest'
import {
  fakeClock,
  memoryClaims,
  memoryFolder,
  memoryStore,
  settle,
} from '../../adapters/node/testing.ts'
import { defaultResumeSettings, usageInCodex } from '../../core/index.ts'
import { createTurnkeeper } from '../../ports/public.ts'

const [MINUTE, HOUR] = [60_000, 3_600_000]
const route = { account: 'me', provider: 'claude', model: 'opus' }
const TOOL = { kind: 'tool', name: 'read', status: 'completed' }

/** One agent, whose user wrote at noon. */
async function launch({ clock = fakeClock(), settings, agent = 'x', ...ports } = {}) {
  let ids = 0
  const host = { clock, sent: [], lines: [], workspace: { branch: 'main', commit: '1' } }
  host.engine = createTurnkeeper({
    clock,
    settings: () => ({
      ...defaultResumeSettings,
      automatic: true,
      names: { continue: '/now' },
      ...settings,
    }),
    host: {
      look: async () => ({ status: 'idle', since: 'nothing' }),
      send: async (_, text) => host.sent.push(text),
    },
    workspace: async () => host.workspace,
    ...ports,
  })
  host.engine.subscribe(({ text }) => text && host.lines.push(text))
  host.limit = (seconds, items = []) =>
    host.engine.turnEnded(agent, `turn ${++ids}`, route, {
      items,
      outcome: {
        kind: 'failed',
        failure: { text: `Rate limit reached. Try again in ${seconds}s.` },
      },
      endedAt: clock.now(),
      zone: 'UTC',
    })
  host.usage = (usedPercent, paid = false, resetsAt = Date.UTC(2027, 0, 4, 17)) => ({
    ...{ kind: 'usage', route, at: clock.now(), paid },
    windows: [{ minutes: 300, models: '', usedPercent, resetsAt }],
  })
  /** A reply with these figures, and its tool call. Resolves to the hold, if there is one. */
  host.step = async (...figures) => {
    await clock.advance(1000)
    await host.engine.quota.learn([host.usage(...figures)])
    await host.engine.replied(agent, route)
    return host.engine.betweenTools(agent, `step ${++ids}`, route)
  }
  host.resume = () => host.limit(1).then(() => clock.advance(3000))
  await host.engine.turnStarted(agent, 'user')
  return host
}

describe.for([
  [
    'paid usage',
    {},
    [100, true],
    'it would be paid for as extra usage (allow that with paidOverage)',
  ],
  ['the reserve', { reserve: 10 }, [90], 'the last 10% of the allowance is kept for you (reserve)'],
])('%s', ([, settings, figures, words]) => {
  test('pauses unattended work between tool calls, until the reset', async () => {
    const host = await launch({ settings })
    await host.resume()
    expect(await host.step(70)).toBeNull()
    let prompt
    void (await host.step(...figures)).resumed.then((text) => (prompt = text))
    expect(host.lines.at(-1)).toBe(`◦ paused · ${words} · resume 17:00 · /now continues`)
    await host.clock.advance(4.9 * HOUR)
    expect(prompt).toBeUndefined()
    await host.clock.advance(0.2 * HOUR)
    expect(prompt).toMatch(/resuming/)
  })

  test('continues by `send` where the host ends the turn to pause it', async () => {
    const host = await launch({ settings })
    expect(await host.engine.mustPause('x', 'the user’s step', route)).toBe(false)
    await host.resume()
    await host.engine.replied('x', route)
    await host.engine.sawUsage(route, host.usage(...figures))
    await host.engine.sawUsage(route, { windows: [], paid: false }, host.clock.now() + 1)
    await host.clock.advance(1000)
    expect(await host.engine.mustPause('x', 'step', route)).toBe(true)
    expect(host.lines.at(-1)).toBe(`◦ paused · ${words} · resume 17:00 · /now continues`)
    await host.clock.advance(4.9 * HOUR)
    expect(host.sent).toHaveLength(1)
    await host.clock.advance(0.2 * HOUR)
    expect(host.sent).toHaveLength(2)
  })

  test('keeps one wait, or a cancel, when a turn that nobody typed is paused too', async () => {
    const host = await launch({ settings: { ...settings, maxUnattended: HOUR } })
    const pausesAgain = async (id) => {
      await host.clock.advance(HOUR)
      await host.engine.turnStarted('x', 'other')
      return host.engine.mustPause('x', id, route)
    }
    await host.resume()
    await host.step(...figures)
    expect(await pausesAgain('a background task')).toBe(true)
    expect(host.lines.slice(-2)).toEqual(Array(2).fill(expect.stringMatching(/^◦ paused/)))
    await host.engine.act('x', 'cancel')
    expect(await pausesAgain('another')).toBe(true)
    await host.clock.advance(5 * HOUR)
    expect([host.sent.length, host.lines.at(-1)]).toEqual([1, '■ wait cancelled · as you asked'])
  })

  test('a wait that is carried on is not resumed by a rival as well', async () => {
    const ports = { settings, clock: fakeClock(), store: memoryStore(), claim: memoryClaims() }
    const host = await launch(ports)
    await host.resume()
    await host.engine.sawUsage(route, host.usage(...figures))
    await host.engine.mustPause('x', 'step', route)
    const saved = memoryStore(new Map(ports.store.texts))
    const rival = await launch({ ...ports, store: saved, agent: 'another' })
    await rival.engine.start()
    await host.engine.mustPause('x', 'a turn that nobody typed', route)
    await host.clock.advance(6 * HOUR)
    expect([host.sent.length, rival.sent.length]).toEqual([2, 0])
  })

  test('only offers the work once the user has turned automatic mode off', async () => {
    const host = await launch({ settings })
    await host.resume()
    await host.engine.act('x', 'off')
    expect(await (await host.step(...figures)).resumed).toBeNull()
    expect(host.lines.at(-1)).toContain(`■ not resumed · ${words}`)
    await host.clock.advance(6 * HOUR)
    expect(host.sent).toHaveLength(1)
  })

  test('gives way to Continue, and never touches the user’s own turn', async () => {
    const host = await launch({ settings })
    await host.resume()
    const { resumed } = await host.step(...figures)
    await host.engine.act('x', 'continue')
    expect([await resumed, await host.step(...figures)]).toEqual([expect.any(String), null])
    await host.engine.turnStarted('x', 'user')
    expect(await host.step(...figures)).toBeNull()
  })

  test('holds the next resume where the host cannot pause, and says so when it is armed', async () => {
    const host = await launch({ settings })
    await host.resume()
    await host.engine.quota.learn([host.usage(...figures)])
    await host.limit(60, [TOOL])
    expect(host.lines.at(-1)).toBe(`◦ held until 17:00 · ${words} · /now continues`)
    await host.clock.advance(4.9 * HOUR)
    expect([host.sent.length, host.lines.filter((line) => line.includes('held')).length]).toEqual([
      1, 1,
    ])
    await host.clock.advance(0.2 * HOUR)
    expect(host.sent).toHaveLength(2)
  })

  test('holds nothing on figures whose window has reset', async () => {
    const host = await launch({ settings })
    await host.resume()
    await host.engine.quota.learn([host.usage(figures[0], figures[1], host.clock.now() + MINUTE)])
    await host.limit(120, [TOOL])
    await host.clock.advance(3 * MINUTE)
    expect(host.sent).toHaveLength(2)
  })
})

describe('paid usage', () => {
  test('goes on if the settings allow it, or the user’s own turn was paid for', async () => {
    const [allowed, accepted] = [await launch({ settings: { paidOverage: true } }), await launch()]
    await accepted.step(100, true)
    for (const host of [allowed, accepted]) {
      await host.resume()
      expect([host.sent.length, await host.step(100, true)]).toEqual([1, null])
    }
  })

  test.for([
    ['the reply that fills a window is no consent to pay', 1, 0],
    ['a further reply is', 2, 1],
  ])('where it is only inferred, %s', async ([, replies, resumes]) => {
    // The usage call, which the stop prompts, is no reply either.
    const host = await launch({ usage: async () => [host.usage(100, true)] })
    const primary = {
      used_percent: 100,
      window_minutes: 300,
      reset_at: Date.UTC(2027, 0, 4, 17) / 1000,
    }
    for (let reply = 0; reply < replies; reply++) {
      await host.clock.advance(1000)
      await host.engine.sawUsage(route, usageInCodex({ primary, credits: { has_credits: true } }))
      await host.engine.replied('x', route)
    }
    await host.clock.advance(1000)
    await host.resume()
    expect(host.sent).toHaveLength(resumes)
  })

  test.for([
    ['had no reply', 0],
    ['had only a free reply', 1],
  ])('of a neighbour is no consent, where the user’s own turn %s', async ([, replies]) => {
    const host = await launch()
    if (replies) await host.step(90)
    await host.clock.advance(1000)
    await host.engine.sawUsage(route, host.usage(100, true))
    await host.engine.replied('neighbour', route)
    await host.limit(1, replies ? [TOOL] : [])
    await host.clock.advance(HOUR)
    expect(host.sent).toEqual([])
    await host.clock.advance(5 * HOUR)
    expect(host.sent).toHaveLength(1)
  })

  test('is accepted in a host that reports only whole turns', async () => {
    const host = await launch()
    await host.clock.advance(1000)
    await host.engine.sawUsage(route, host.usage(100, true))
    await host.limit(1, [TOOL])
    await host.clock.advance(3000)
    expect(host.sent).toHaveLength(1)
  })

  test('with no known end stops the work, and offers it', async () => {
    const host = await launch()
    await host.resume()
    expect(await (await host.step(100, true, null)).resumed).toBeNull()
    expect((await host.engine.view('x')).standing.actions).toContain('continue')
  })
})

describe('a day after the last message', () => {
  test('no new wait is armed, but one that was is kept, across a further limit too', async () => {
    const host = await launch()
    await host.limit(3 * 86_400)
    await host.clock.advance(73 * HOUR)
    await host.resume()
    expect(host.sent).toHaveLength(2)
    expect((await host.limit(1, [TOOL])).wait).toBeNull()
    expect(host.lines.at(-1)).toMatch(
      /^■ not resumed · your last message was over 1d ago \(maxUnattended\).*\/now continues$/,
    )
  })

  test('is not reached by 25 short throttles', async () => {
    const host = await launch()
    for (let n = 0; n < 25; n++) await host.limit(20, [TOOL]).then(() => host.clock.advance(30_000))
    expect(host.sent).toHaveLength(25)
  })
})

test('quiet hours hold a resume, unless the user names its time', async () => {
  const host = await launch({ settings: { quietHours: { from: 12 * HOUR, to: 15 * HOUR } } })
  await host.limit(7200)
  expect(host.lines.at(-1)).toBe(
    '◦ held until 15:00 · it falls in your quiet hours (quietHours) · /now continues',
  )
  await host.engine.act('x', { resumeAt: host.clock.now() + HOUR })
  expect(host.lines.at(-1)).toBe('◦ resume 13:00 · as you asked')
  await host.clock.advance(HOUR - 1)
  expect(host.sent).toEqual([])
  await host.clock.advance(1)
  expect(host.sent).toHaveLength(1)
})

test.for([
  [{ branch: 'main', commit: '1' }, ['▶ resuming after limit reset']],
  [{ branch: 'main', commit: '2' }, [expect.stringContaining('has new commits')]],
  [{ branch: 'other', commit: '1' }, []],
  [null, []],
])('a workspace that has become %j', async ([workspace, sent]) => {
  const host = await launch()
  await host.limit(60)
  host.workspace = workspace
  await host.clock.advance(HOUR)
  expect(host.sent).toEqual(sent)
  await host.engine.act('x', 'continue')
  expect(host.sent.map((text) => host.engine.isOurPrompt(text))).toEqual([true])
})

describe('on one machine', () => {
  const several = (count, ports) => {
    const [clock, folder] = [fakeClock(), memoryFolder()]
    const agents = Array.from({ length: count }, (_, n) => `agent ${n}`)
    return Promise.all(agents.map((agent) => launch({ clock, agent, shared: folder(), ...ports })))
  }

  test('each warning is given once for each window, with the time left at the present rate', async () => {
    const all = await several(3)
    const { clock } = all[0]
    for (const [minutes, percent, resetsAt] of [
      [60, 70],
      [10, 80],
      [1, 81],
      [229 - 1, 95],
      [2, 96, clock.now() + 10 * HOUR],
    ]) {
      await clock.advance(minutes * MINUTE)
      await Promise.all(
        all.map((host) => host.engine.quota.learn([host.usage(percent, false, resetsAt)])),
      )
      await settle()
    }
    expect(all.flatMap(({ lines }) => lines).sort()).toEqual([
      '◦ claude 5-hour 80%, resets 17:00 · about 20m left at this rate',
      '◦ claude 5-hour 95%, resets 17:00 · enough at this rate',
      '◦ claude 5-hour 96%, resets 22:00',
    ])
  })

  test('ten waiting processes make one usage call in 15 minutes, and resume when it shows room', async () => {
    let [calls, percent] = [0, 100]
    const all = await several(10, { usage: async () => (calls++, [all[0].usage(percent)]) })
    const { clock } = all[0]
    for (const host of all) await host.limit(5 * 3600)
    await clock.advance(44 * MINUTE)
    expect([calls, all.flatMap(({ sent }) => sent)]).toEqual([3, []])
    percent = 3
    await clock.advance(3 * MINUTE)
    expect([calls, all.flatMap(({ sent }) => sent).length]).toEqual([4, 10])
  })

  test.for([
    ['never change', (host) => [host.usage(40)]],
    ['fail', () => Promise.reject(new Error('429'))],
    ['never come', () => new Promise(() => {})],
  ])('figures that %s cause no send, and hold none back', async ([, figures]) => {
    const [host] = await several(1, { usage: async () => figures(host) })
    void host.limit(3600)
    await host.clock.advance(HOUR)
    expect(host.sent).toEqual([])
    await host.clock.advance(1000)
    expect(host.sent).toHaveLength(1)
  })
})

test('with a full shared folder, agents in three processes resume 5 s apart', async () => {
  const full = { ...memoryStore(), write: () => Promise.reject(new Error('ENOSPC')) }
  const [clock, folder] = [fakeClock(), memoryFolder(full)]
  const hosts = await Promise.all(
    [...'abc'].map((agent) => launch({ clock, agent, shared: folder() })),
  )
  for (const host of hosts) await host.limit(1)
  for (const count of [1, 2, 3]) {
    await clock.advance(5000)
    expect(hosts.flatMap(({ sent }) => sent)).toHaveLength(count)
  }
})
