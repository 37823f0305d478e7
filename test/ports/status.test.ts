import { describe, expect, test } from 'vitest'
import { fakeClock, memoryFolder, settle } from '../../adapters/node/testing.ts'
import { defaultResumeSettings, readNotifySettings } from '../../core/index.ts'
import { askOwner, createTurnkeeper, listAgents } from '../../ports/public.ts'

const HOUR = 3_600_000
const route = { account: 'me', provider: 'claude', model: 'opus' }
const LIMIT = { kind: 'failed', failure: { text: 'Weekly limit reached. Try again in 3600s.' } }
const KEY = `sk-ant-${'a1B2'.repeat(10)}`

/** A machine, on which each agent has a process of its own. */
function machine(notify = { command: ['x'] }, deliver) {
  const [clock, folder, messages] = [fakeClock(), memoryFolder(), []]
  const launch = (agent, ports) => {
    let turns = 0
    const host = { sent: [], problems: [] }
    host.engine = createTurnkeeper({
      clock,
      shared: folder(),
      settings: () => ({ ...defaultResumeSettings, automatic: true }),
      host: {
        look: async () => ({ status: 'idle', since: 'nothing' }),
        send: async (_, text) => host.sent.push(text),
      },
      describe: () => ({ host: 'pi', cwd: '/home/me/api\u001b[2J/' }),
      notify: {
        settings: () => readNotifySettings({ notify }),
        deliver: deliver ?? (async (each) => messages.push(each)),
      },
      ...ports,
    })
    host.engine.subscribe(({ kind, text }) => kind === 'problem' && host.problems.push(text))
    host.end = async (outcome, reply) => {
      const items = [
        { kind: 'user', text: `Add pagination to the API with ${KEY}` },
        ...(reply ? [{ kind: 'assistant', text: reply }] : []),
      ]
      await host.engine.turnEnded(agent, `turn ${++turns}`, route, {
        items,
        outcome,
        endedAt: clock.now(),
        zone: 'UTC',
      })
      await settle()
    }
    return host
  }
  const shared = folder()
  const list = (isAlive = () => true) => settle().then(() => listAgents({ ...shared, isAlive }))
  const ask = async (action, summary) => {
    const answer = askOwner({ clock, shared }, summary ?? (await list())[0], action)
    await clock.advance(20_000)
    return answer
  }
  return { clock, launch, list, ask, messages, shared }
}

describe('the list of agents', () => {
  test('ends a host’s own wait with its process, where ours is stranded', async () => {
    const { launch, list, clock } = machine()
    const turn = { items: [], outcome: LIMIT, endedAt: clock.now(), zone: 'UTC' }
    await launch('ours').engine.turnEnded('ours', '1', route, turn)
    const retryAt = clock.now() + HOUR
    await launch('own').engine.turnEnded('own', '1', route, { ...turn, retryAt })
    expect((await list()).map(({ state }) => state)).toEqual(['waiting', 'waiting'])
    expect(await list(() => false)).toMatchObject([
      { id: 'ours', state: 'stranded' },
      { id: 'own', state: 'stopped', detail: 'Weekly limit reached', resumeAt: null },
    ])
  })

  test('does not strand a wait that nothing will take up', async () => {
    const { launch, list } = machine()
    const describe = () => ({ host: 'codex', cwd: '/api', losesWait: true })
    await launch('waits', { describe }).end(LIMIT)
    await launch('done', { describe }).end({ kind: 'completed' }, 'Done.')
    expect(await list(() => false)).toMatchObject([
      { id: 'waits', state: 'stopped', detail: 'Weekly limit reached', resumeAt: null },
      { id: 'done', state: 'finished' },
    ])
  })

  test('names a running task by what the user wrote, with the work that it leans on', async () => {
    const { launch, list } = machine()
    const { engine } = launch('busy')
    const tasks = []
    for (const text of [`Add pagination to the orders API, with ${KEY}`, 'yes', 'commit this']) {
      await engine.userWrote('busy', text)
      tasks.push((await list())[0].task)
    }
    expect(tasks[0]).toMatch(/^Add pagination to the orders API/)
    expect(tasks.slice(1)).toEqual([tasks[0], expect.stringMatching(/^Add pagination.* this/)])
    expect(tasks.join()).not.toContain(KEY)
  })

  test('has each state, what needs the user first, and no secret', async () => {
    const { launch, list, clock } = machine()
    await launch('done').end({ kind: 'completed' }, 'All done.')
    await launch('busy').engine.turnStarted('busy', 'user')
    await launch('limited').end(LIMIT)
    await launch('broken').end({ kind: 'truncated' })
    await launch('asks').end({ kind: 'completed' }, 'It works. Drop the old table?')
    const agents = await list()
    expect(agents).toMatchObject([
      { id: 'asks', state: 'needs-you', detail: expect.stringContaining('Drop the old table?') },
      { id: 'broken', state: 'stopped', detail: 'The last turn was cut off' },
      {
        id: 'limited',
        state: 'waiting',
        detail: 'Weekly limit reached',
        resumeAt: clock.now() + HOUR + 1000,
      },
      { id: 'busy', state: 'running', resumeAt: null },
      {
        id: 'done',
        state: 'finished',
        host: 'pi',
        ...route,
        task: expect.stringContaining('Add pagination'),
      },
    ])
    expect(JSON.stringify(agents)).not.toContain(KEY)
    expect(
      (await list(() => false))
        .map(({ id, state }) => `${id} ${state}`)
        .slice(1, 4)
        .sort(),
    ).toEqual(['broken stopped', 'busy stopped', 'limited stranded'])
  })

  test('follows a wait to its resume, a permission, and archiving', async () => {
    const { launch, list, clock } = machine()
    const { engine, end } = launch('x')
    await end(LIMIT)
    await clock.advance(2 * HOUR)
    expect(await list()).toMatchObject([{ state: 'running', resumeAt: null }])
    engine.asking('x', true)
    expect(await list()).toMatchObject([{ state: 'needs-you' }])
    await engine.archived('x')
    expect(await list()).toEqual([])
  })

  test('shows a wait as stranded once its engine has closed, and skips a damaged summary', async () => {
    const { launch, list, shared, ask } = machine()
    const { engine, end } = launch('x')
    await end(LIMIT)
    await engine.close()
    await shared.agents.write('torn', '{')
    expect(await list()).toMatchObject([{ state: 'stranded', owner: null }])
    expect(await ask('cancel')).toEqual({ failed: true, text: 'no process has it open' })
  })
})

describe('a request from another process', () => {
  test.for([
    ['cancel', '■ wait cancelled · as you asked', 0],
    ['continue', '▶ resumed', 1],
  ])('to %s is served by the owner alone', async ([action, text, sends]) => {
    const { launch, ask, clock, shared } = machine()
    const [other, owner] = [launch('y'), launch('x')]
    await other.end({ kind: 'truncated' })
    await owner.end(LIMIT)
    const [, summary] = await listAgents(shared)
    expect(await ask(action, summary)).toEqual({ failed: false, text })
    await clock.advance(2 * HOUR)
    expect([owner.sent.length, other.sent, await shared.requests.keys()]).toEqual([sends, [], []])
  })

  test('says so when there is nothing to do, or nobody answers', async () => {
    const { launch, ask, list } = machine()
    await launch('x').end({ kind: 'truncated' })
    expect(await ask('cancel')).toEqual({ failed: true, text: 'there was nothing to cancel' })
    expect(await ask('continue', { ...(await list())[0], owner: 'another' })).toMatchObject({
      failed: true,
    })
  })
})

describe('notifications', () => {
  test('of one limit that stops ten agents are one each, and hold no conversation', async () => {
    const { launch, clock, messages } = machine()
    const all = Array.from({ length: 10 }, (_, n) => launch(`agent ${n}`))
    await Promise.all(all.slice(0, 5).map(({ end }) => end(LIMIT)))
    await clock.advance(1000)
    for (const { end } of all.slice(5)) await end(LIMIT)
    await clock.advance(2 * HOUR)
    await all[0].end({ kind: 'completed' }, 'Done.')
    await all[1].end({ kind: 'completed' }, 'It works. Drop the old table?')
    await all[2].end({ kind: 'truncated' })
    expect(messages.map(({ event, message }) => `${event}: ${message}`)).toEqual([
      'waiting: api: Weekly limit reached · waiting until 13:00',
      'resumed: api: Resumed at 13:00, after the weekly limit',
      'finished: api: Finished at 14:00',
      'needs-you: api: Needs you since 14:00',
      'gave-up: api: The last turn was cut off · stopped at 14:00',
    ])
  })

  test('are chosen by `on`, hold text if asked, and leave the user’s own turns alone', async () => {
    const { launch, clock, messages } = machine({ url: 'http://x', on: ['Needs you'], text: true })
    const { end } = launch('x')
    await end({ kind: 'completed' }, 'Which one?')
    await end(LIMIT)
    await clock.advance(2 * HOUR)
    await end({ kind: 'completed' }, 'It works. Drop the old table?')
    expect(messages).toEqual([
      {
        event: 'needs-you',
        agent: 'x',
        message: expect.stringMatching(/Add pagination.*old table\?$/),
      },
    ])
    expect(messages[0].message).not.toContain(KEY)
  })

  test.for([
    ['gave-up', { maxHold: 1 }],
    ['held', { quietHours: { from: 12 * HOUR, to: 15 * HOUR } }],
  ])('include %s', async ([event, settings]) => {
    const { launch, messages } = machine({ command: ['x'], on: [event] })
    await launch('x', {
      settings: () => ({ ...defaultResumeSettings, automatic: true, ...settings }),
    }).end(LIMIT)
    expect(messages).toMatchObject([{ event, agent: 'x' }])
  })

  test.for([
    [['waiting', 'held'], 'api: Weekly limit reached · held by quietHours until 15:00'],
    [['waiting'], expect.stringContaining('waiting until')],
  ])('of a stop in quiet hours are one, on %j', async ([on, message]) => {
    const { launch, clock, messages } = machine({ command: ['x'], on })
    const quietHours = { from: 12 * HOUR, to: 15 * HOUR }
    const settings = () => ({ ...defaultResumeSettings, automatic: true, quietHours })
    for (const agent of ['x', 'y']) await launch(agent, { settings }).end(LIMIT)
    await clock.advance(2 * HOUR)
    expect(messages).toMatchObject([{ message }])
  })

  test('include a usage warning', async () => {
    const { launch, clock, messages } = machine()
    const windows = [{ minutes: 300, models: '', usedPercent: 96, resetsAt: null }]
    await launch('x').engine.quota.learn([
      { kind: 'usage', route, at: clock.now(), windows, paid: false },
    ])
    await settle()
    expect(messages).toEqual([{ event: 'warning', agent: '', message: '◦ claude 5-hour 96%' }])
  })

  test.for([
    ['hangs', { command: ['x'] }, () => new Promise(() => {}), 'no answer in 15 s'],
    ['fails', { command: ['x'] }, () => Promise.reject(new Error('down')), 'down'],
    [
      'is mistyped',
      { command: 'x' },
      undefined,
      'notify.command must be a list of a program and its arguments, such as ["notify-send", "An agent needs you"]',
    ],
  ])('whose receiver %s delay no resume, and say so once', async ([, notify, deliver, why]) => {
    const { launch, clock } = machine(notify, deliver)
    const { end, sent, problems } = launch('x')
    await end(LIMIT)
    await clock.advance(HOUR + 1000)
    expect(sent).toHaveLength(1)
    await clock.advance(HOUR)
    expect(problems).toEqual([`a notification failed: ${why}`])
  })
})

test('a turn that its process died in is offered once, by the next engine for that folder', async () => {
  const { launch, list, shared, clock } = machine()
  const dead = { shared: { ...shared, process: 'dead' } }
  await launch('ours', dead).engine.turnStarted('ours', 'user')
  await launch('done', dead).end({ kind: 'completed' }, 'All done.')
  const describe = () => ({ host: 'pi', cwd: '/elsewhere' })
  await launch('theirs', { ...dead, describe }).engine.turnStarted('theirs', 'user')
  await launch('alive').engine.turnStarted('alive', 'user')
  await list()

  const { engine } = launch('next', { shared: { ...shared, isAlive: (name) => name !== 'dead' } })
  const turn = { items: [], outcome: { kind: 'open' }, endedAt: clock.now(), zone: 'UTC' }
  const asked = []
  const lastTurn = async (agent) => (asked.push(agent), { id: 'turn', route, turn })
  await engine.findCutOff(lastTurn)
  await engine.findCutOff(lastTurn)
  expect(asked).toEqual(['ours'])
  expect(await engine.view('ours')).toMatchObject({
    wait: null,
    standing: { actions: ['continue'] },
  })
})
