import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import {
  fakeClock,
  memoryClaims,
  memoryFolder,
  memoryStore,
  settle,
} from '../../adapters/node/testing.ts'
import * as core from '../../core/index.ts'
import { createTurnkeeper } from '../../ports/public.ts'

const [MINUTE, HOUR] = [60_000, 3_600_000]
const routeTo = (name) => ({ account: name[0], provider: name[0], model: name.slice(2) })
const MODELS = ['a/large', 'b/spare']
const LIMIT = 'Usage limit reached. Try again in 3600s.'
const TOOL = { kind: 'tool', name: 'read', status: 'completed' }

/** One process, whose agents all share one conversation and one model. */
function launch({ clock = fakeClock(), settings, recap, ...ports } = {}) {
  let turns = 0
  const host = { clock, model: 'a/large', effort: 'high', sent: [], events: [], prompts: [] }
  host.items = [{ kind: 'user', text: 'Fix the tests' }]
  host.engine = createTurnkeeper({
    clock,
    settings: () => ({ ...core.defaultResumeSettings, automatic: true, ...settings }),
    host: {
      look: async () => ({ status: 'idle', since: 'nothing' }),
      send: async (agent, text) => {
        host.sent.push({ agent, model: host.model, at: clock.now() })
        host.items.push({ kind: 'user', text })
      },
    },
    models: {
      current: () => ({ name: host.model, effort: host.effort }),
      catalogue: () => ({
        tokens: 0,
        models: MODELS.map((name) => ({ name, route: routeTo(name), contextWindow: 9 })),
      }),
      switchTo: async (_, model, effort) => Object.assign(host, { model, effort }),
      store: ports.fallbacks,
    },
    recaps: {
      settings: () => ({ ...core.defaultRecapSettings, ...recap }),
      conversation: async () => ({ provider: 'a', items: host.items }),
      models: async () => ({ models: [{ provider: 'a', model: 'haiku' }] }),
      complete: async ({ prompt }) => ({
        kind: 'reply',
        text: `Recap ${host.prompts.push(prompt)}.`,
      }),
      store: ports.recapStore,
    },
    ...ports,
  })
  host.engine.subscribe((event) => host.events.push(event))
  host.report = (text, items = host.items) => [
    `turn ${++turns}`,
    routeTo(host.model),
    {
      items: text ? items : [{ kind: 'assistant', text: 'Done.' }],
      outcome: text ? { kind: 'failed', failure: { text } } : { kind: 'completed' },
      endedAt: clock.now(),
      zone: 'UTC',
    },
  ]
  host.end = (agent, ...args) => host.engine.turnEnded(agent, ...host.report(...args))
  host.texts = (kind) => host.events.filter((event) => event.kind === kind).map(({ text }) => text)
  return host
}

describe('a limit', () => {
  test('is resumed once, however often it is reported', async () => {
    const { engine, report, clock, sent, events } = launch()
    const told = report(LIMIT)
    const { standing, wait } = await engine.turnEnded('x', ...told)
    expect([standing.status, wait.until - clock.now()]).toEqual(['waiting', HOUR + 1000])
    await engine.turnEnded('x', ...told)
    await clock.advance(2 * HOUR)
    expect(sent).toHaveLength(1)
    expect(events.filter(({ kind }) => kind === 'ended')).toHaveLength(1)
  })

  test('is not resumed once the user has written, even in the same instant', async () => {
    const { engine, end, clock, sent } = launch({ settings: { fallback: ['a/large'] } })
    await Promise.all([end('x', LIMIT), engine.turnStarted('x', 'user')])
    await clock.advance(2 * HOUR)
    expect(sent).toEqual([])
  })

  test('that the user armed outlasts a turn of the host’s, which repeats old tool calls', async () => {
    const { engine, end, items } = launch({ settings: { automatic: false } })
    await engine.turnStarted('x', 'user')
    await end('x', LIMIT, [...items, TOOL])
    await engine.act('x', 'resume-when-renewed')
    await engine.turnStarted('x', 'other')
    expect((await end('x', LIMIT, [...items, TOOL])).wait).toMatchObject({ byUser: true })
  })

  test('comes forward for a neighbour’s reply, but not for one that was on its way', async () => {
    const { engine, end, clock, sent } = launch()
    await engine.turnStarted('y', 'user')
    await clock.advance(1000)
    await end('x', LIMIT)
    for (const expected of [0, 1]) {
      await clock.advance(1000)
      await engine.replied('y', routeTo('a/large'))
      await clock.advance(1000)
      expect(sent).toHaveLength(expected)
    }
  })

  test('takes a later reset from the host’s usage call', async () => {
    const clock = fakeClock()
    const windows = [
      { minutes: 10_080, models: '', usedPercent: 100, resetsAt: clock.now() + 9 * HOUR },
    ]
    const fact = { kind: 'usage', route: routeTo('a/'), at: clock.now(), windows, paid: false }
    const { end, texts } = launch({ clock, usage: async () => [fact] })
    await end('x', LIMIT)
    expect(texts('notice')).toEqual(['◦ weekly limit hit · resume 21:00'])
  })
})

describe('processes that share a folder', () => {
  const several = (count) => {
    const [clock, store] = [fakeClock(), memoryStore()]
    const folder = memoryFolder(store)
    return {
      clock,
      store,
      all: Array.from({ length: count }, () => launch({ clock, shared: folder() })),
    }
  }

  test('resume as one queue, at the reset that only one was told', async () => {
    const { clock, all } = several(3)
    const due = clock.now() + HOUR + 1000
    for (const [n, { end }] of all.entries())
      await end(`agent ${n}`, n === 1 ? LIMIT : 'Usage limit reached.')
    await clock.advance(2 * HOUR)
    expect(all.flatMap(({ sent }) => sent.map(({ at }) => (at - due) / 1000)).sort()).toEqual([
      0, 30, 35,
    ])
    expect(clock.timers.size).toBe(0)
  })

  test('hear of a reply, though a newer one comes while it is being written', async () => {
    const { clock, all } = several(2)
    await all[0].end('x', LIMIT)
    await clock.advance(MINUTE)
    const served = (at) =>
      all[1].engine.quota.learn([{ kind: 'served', route: routeTo('a/large'), at }])
    await Promise.all([served(clock.now() - 1), served(clock.now())])
    await clock.advance(1000)
    expect(all[0].sent).toHaveLength(1)
  })

  test('write nothing for ordinary turns, and keep one record each', async () => {
    const { clock, store, all } = several(1)
    await all[0].end('x')
    expect(await store.keys()).toEqual([])
    for (const text of [LIMIT, LIMIT]) await all[0].end('x', text).then(() => clock.advance(1))
    expect(await store.keys()).toEqual(['process1-2'])
  })

  test('remove a record once it is an hour old and says nothing new', async () => {
    const { clock, store, all } = several(3)
    await all[0].end('x', LIMIT)
    await all[0].engine.close()
    await clock.advance(HOUR + 1)
    await all[1].end('y', LIMIT)
    await settle()
    expect(await store.keys()).toEqual(['process1-1', 'process2-1'])
    await all[2].engine.quota.refresh()
    await settle()
    expect(await store.keys()).toEqual(['process2-1'])
  })

  test('only read in `list` and `view`', async () => {
    const [clock, store] = [fakeClock(), memoryStore()]
    const owner = launch({ clock, store, claim: memoryClaims() })
    await owner.end('x', LIMIT)
    await owner.engine.close()
    const [saved, { engine, sent }] = [
      new Map(store.texts),
      launch({ clock, store, claim: memoryClaims() }),
    ]
    await clock.advance(2 * HOUR)
    expect(await engine.list()).toEqual([await engine.view('x')])
    expect((await engine.view('x')).standing.status).toBe('waiting')
    await clock.advance(HOUR)
    expect([sent, store.texts]).toEqual([[], saved])
  })
})

describe('a turn that the host holds', () => {
  test('gets its prompt, and nothing is sent', async () => {
    const { engine, report, clock, sent } = launch()
    const { resumed } = await engine.holdTurn('x', ...report(LIMIT))
    await clock.advance(2 * HOUR)
    expect([await resumed, sent]).toEqual(['▶ resuming after limit reset', []])
  })

  test('is let go at once if no wait follows', async () => {
    const { engine, report } = launch()
    expect(await engine.holdTurn('x', ...report('401 Invalid API key'))).toBeNull()
  })

  test.for([
    ['a cancel', (engine) => engine.act('x', 'cancel')],
    ['closing', (engine) => engine.close()],
  ])('is let go by %s', async ([, stop]) => {
    const { engine, report } = launch()
    const { resumed } = await engine.holdTurn('x', ...report(LIMIT))
    await stop(engine)
    expect(await resumed).toBeNull()
  })
})

describe('an action', () => {
  test('says what came of it', async () => {
    const { engine, end } = launch({ claim: () => Promise.resolve(false) })
    expect(await engine.act('x', 'cancel')).toMatchObject({ notice: null, failed: false })
    await end('x', LIMIT)
    expect(await engine.act('x', 'cancel')).toMatchObject({
      notice: { kind: 'not-cancelled' },
      failed: true,
    })
  })

  test('on a turn that is no longer on show does nothing', async () => {
    const { engine, end, sent } = launch()
    await end('x', LIMIT)
    await engine.act('x', 'continue', 'older')
    expect(sent).toEqual([])
    expect(await engine.act('x', 'continue', 'turn 1')).toMatchObject({
      notice: { kind: 'resumed' },
    })
  })
})

describe('a fallback model', () => {
  const settings = { fallback: ['b/spare'] }

  test('takes over at once, and gives way at the reset, across a restart', async () => {
    const ports = { clock: fakeClock(), settings, fallbacks: memoryStore() }
    const folder = memoryFolder()
    const first = launch({ ...ports, shared: folder() })
    await first.end('x', LIMIT)
    await first.clock.advance(0)
    expect(first.sent).toMatchObject([{ model: 'b/spare' }])
    expect(first.texts('switched')).toEqual(['⇄ switched from a/large to b/spare'])
    await first.engine.close()

    const next = Object.assign(launch({ ...ports, shared: folder() }), {
      model: 'b/spare',
      effort: 'low',
    })
    await next.engine.requesting('x')
    expect(next.model).toBe('b/spare')
    await next.clock.advance(2 * HOUR)
    await next.engine.requesting('x')
    expect([next.model, next.effort, await ports.fallbacks.keys()]).toEqual(['a/large', 'high', []])
  })

  test('that version 1 was on gives way at the reset that it stored', async () => {
    const text = readFileSync(new URL('../fixtures/version-1/detour.json', import.meta.url), 'utf8')
    const saved = text.replace(/claude\/opus/g, 'a/large').replace('gemini/pro', 'b/spare')
    const host = launch({ clock: fakeClock(HOUR), fallbacks: memoryStore(new Map([['x', saved]])) })
    host.model = 'b/spare'
    for (const model of ['b/spare', 'a/large']) {
      await host.engine.requesting('x')
      expect(host.model).toBe(model)
      await host.clock.advance(1000)
    }
  })

  test('stays if the user chose it', async () => {
    const host = launch({ settings })
    await host.end('x', LIMIT)
    await host.clock.advance(0)
    expect(await host.engine.modelChanged('x')).toBe(true)
    await host.clock.advance(2 * HOUR)
    await host.engine.requesting('x')
    expect(host.model).toBe('b/spare')
  })

  test('can be listed, and named in any letter case', async () => {
    const host = launch()
    await host.end('x', LIMIT)
    expect(await host.engine.standIns('x', 'b')).toEqual([{ model: 'a/large', limited: true }])
    expect(await host.engine.switchModel('x', 'b/none')).toMatch(/is not a provider\/model/)
    expect([await host.engine.switchModel('x', 'B/Spare'), host.model]).toEqual([null, 'b/spare'])
  })
})

describe('a handover', () => {
  const from = {
    provider: 'a',
    family: 'claude',
    mode: { id: 'plan', label: 'Plan' },
    effort: undefined,
  }
  const provider = (id) => ({
    ...{ id, label: id.toUpperCase(), account: id, family: 'codex' },
    modes: [{ id: 'full-access', label: 'Full' }],
    models: [{ id: 'spare', label: 'Spare', isDefault: true, efforts: [] }],
  })
  const providers = ['b', 'c'].map(provider)

  test.for([LIMIT, 'Your credit balance is too low'])(
    'puts a target last that met “%s”',
    async (text) => {
      const host = Object.assign(launch(), { model: 'b/spare' })
      await host.end('y', text)
      expect(await host.engine.targets(from, providers)).toMatchObject([
        { id: 'c', exhausted: false },
        { id: 'b', exhausted: true },
      ])
    },
  )

  test('widens permissions only when confirmed, and shows in both agents’ recaps', async () => {
    const { engine, end } = launch()
    await end('x', LIMIT)
    const handOver = (confirmed) =>
      engine.handOver({
        ...{ source: 'x', turn: 'turn 1', subagents: [], from, providers },
        choice: {
          provider: 'c',
          model: 'spare',
          mode: 'full-access',
          effort: null,
          brief: 'Go',
          confirmed,
        },
        create: async () => ({ kind: 'created', agent: 'new' }),
      })
    expect(await handOver(false)).toMatchObject({ kind: 'refused', why: 'choice' })
    expect(await handOver(true)).toEqual({ kind: 'created', agent: 'new' })
    for (const agent of ['x', 'new'])
      expect((await engine.recaps.generate(agent)).history[0].away).toContain('handed over to C')
  })
})

describe('a recap', () => {
  const awayOf = async ({ engine }) => (await engine.recaps.generate('x')).history[0].away

  test('tells of an unattended resume, across a restart, until the user writes', async () => {
    const ports = { clock: fakeClock(), recapStore: memoryStore() }
    const first = launch(ports)
    await first.end('x', LIMIT)
    await ports.clock.advance(2 * HOUR)
    await first.engine.close()
    const next = launch(ports)
    expect(await awayOf(next)).toBe(
      'While you were away: stopped at 12:00 on a usage limit; resumed at 13:00.',
    )
    await next.engine.turnStarted('x', 'user')
    expect(await awayOf(next)).toBeNull()
  })

  test('knows that Continue was the user, and that our prompt was not', async () => {
    const host = launch()
    await host.end('x', LIMIT)
    await host.engine.act('x', 'continue')
    expect(await awayOf(host)).toBeNull()
    const { text } = host.items.at(-1)
    const brief = await host.engine.brief('x', { provider: 'a', items: host.items, commands: [] })
    expect(brief).toContain('Recap 1.')
    expect(host.prompts[0] + brief).not.toContain(text)
    expect(
      [[text], ['Hi'], ['Hi', 'turnkeeper:x']].map((args) => host.engine.isOurPrompt(...args)),
    ).toEqual([true, false, true])
  })

  test('keeps its count of turns across a restart, and goes with its agent', async () => {
    const ports = { clock: fakeClock(), recapStore: memoryStore() }
    const recap = { automatic: true, startAfter: 1, everyTurns: 2 }
    const counts = []
    for (const turns of [2, 1]) {
      const host = launch({ ...ports, recap })
      for (let n = 0; n < turns; n++) {
        await host.engine.turnEnded('x', `${turns} ${n}`, ...host.report().slice(1))
        await ports.clock.advance(MINUTE)
        counts.push((await host.engine.recaps.view('x')).history.length)
      }
      if (turns === 1) await host.engine.archived('x')
      await host.engine.close()
    }
    expect([counts, await ports.recapStore.keys()]).toEqual([[1, 1, 2], []])
  })
})

test('settings that begin to throw leave a wait as it was', async () => {
  const settings = {}
  const { end, clock, sent } = launch({ settings })
  await end('x', LIMIT)
  Object.defineProperty(settings, 'broken', { enumerable: true, get: () => JSON.parse('') })
  await clock.advance(2 * HOUR)
  expect(sent).toHaveLength(1)
})

test('a store with no claim is refused, as two processes would both send', () => {
  expect(() => launch({ store: memoryStore() })).toThrow('needs a `claim`')
})

test.for([
  [undefined, ['resume-when-renewed'], ['continue']],
  [true, ['resume-when-renewed', 'handover'], ['continue', 'handover']],
])('a handover is offered only if the host says so: %s', async ([handsOver, now, later]) => {
  const clock = fakeClock()
  const engine = createTurnkeeper({ clock, handsOver, host: {}, settings: () => ({}) })
  const outcome = { kind: 'failed', failure: { text: 'Usage limit reached. Resets in 1 hour.' } }
  const turn = { items: [], outcome, endedAt: clock.now(), zone: 'UTC' }
  const route = { account: '', provider: 'p', model: 'm' }
  const { standing } = await engine.turnEnded('a', '1', route, turn)
  expect([standing.actions, standing.renewal.actions]).toEqual([now, later])
})

test('a forecast says what would follow an error, and arms nothing', async () => {
  const { engine } = launch()
  const forecast = (error) => engine.forecast('a', routeTo('a/large'), error)
  const text = expect.stringContaining('limit hit')
  const resume = { at: expect.any(Number), prompt: '▶ resuming after limit reset' }
  expect(await forecast(LIMIT)).toEqual({ text, waits: true, isLimit: true, resume })
  expect(await forecast('503 Service Unavailable')).toMatchObject({ waits: true, isLimit: false })
  expect(await forecast('401 Unauthorized: invalid api key')).toBeNull()
  expect(await engine.view('a')).toMatchObject({ standing: null, wait: null })
})

test('closing ends an action whose send has not settled', async () => {
  const look = async () => ({ status: 'idle', since: 'nothing' })
  const { engine, end } = launch({ host: { look, send: () => Promise.reject(new Error('gone')) } })
  await end('a', LIMIT)
  let hasEnded = false
  void engine.act('a', 'continue').then(() => (hasEnded = true))
  await settle()
  expect(hasEnded).toBe(false)
  await engine.close()
  await settle()
  expect(hasEnded).toBe(true)
})
