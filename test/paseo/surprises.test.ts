// What Paseo does besides the usual order of a message, its hooks and its snapshots.
import { expect, test } from 'vitest'
import { AUTOMATIC, DAY, DUE, HOUR, LIMIT, MINUTE, NOON, says, scene, SECOND } from './scene.ts'

const refuses = (message) => () => {
  throw new Error(message)
}

/** Paseo prompts a parent when its subagent ends, with no message from the user. */
async function promptedByPaseo(daemon, agent, end) {
  agent.start()
  await daemon.pass(SECOND)
  end()
  await daemon.pass(SECOND)
}

test.for([
  ['meets the same limit', (agent) => agent.fail(LIMIT), 1],
  ['finishes', (agent) => agent.finish(says('Done.')), 0],
])('an armed wait, when a turn that Paseo began %s', async ([, end, sends]) => {
  const { daemon, connect, limited, until } = await scene()
  const [app, agent] = [await connect(), await limited()]
  await app.press(agent, 'Resume')
  await promptedByPaseo(daemon, agent, () => end(agent))
  await until(DUE + HOUR)
  expect(agent.received).toHaveLength(sends)
})

test('a handed-over parent and its running subagent stay stopped', async () => {
  const { daemon, connect, limited, working, until } = await scene(AUTOMATIC)
  const [app, parent] = [await connect(), await limited()]
  const child = await working({ labels: { 'paseo.parent-agent-id': parent.id } })
  await (await app.popover(parent, 'Handover')).press('Send')
  child.fail(LIMIT)
  await promptedByPaseo(daemon, parent, () => parent.fail(LIMIT))
  await until(DUE + HOUR)
  expect(daemon.created).toHaveLength(1)
  expect([...parent.received, ...child.received]).toEqual([])
})

test('a message whose time is recorded late still restores the budget of resumes', async () => {
  const { daemon } = await scene(AUTOMATIC)
  const agent = daemon.agents.add()
  for (let task = 0; task < 21; task++) {
    await promptedByPaseo(daemon, agent, () => {
      agent.write({ type: 'user_message', text: `Task ${task}` })
      agent.change({ lastUserMessageAt: new Date(daemon.clock.now()).toISOString() })
    })
    agent.fail('API Error: 529 Overloaded')
    await daemon.pass(6 * MINUTE)
    agent.finish(says('Done.'))
    await daemon.pass(SECOND)
  }
  expect(agent.received).toHaveLength(21)
})

test.for([
  ['lost', () => []],
  ['reversed', (hooks) => hooks.reverse()],
])('a limit is resumed once when its hooks are %s', async ([, deliver]) => {
  const { daemon, connect, until } = await scene(AUTOMATIC)
  const agent = daemon.agents.add()
  await connect()
  const [{ emit }, hooks] = [daemon.plugin, []]
  daemon.plugin.emit = (...hook) => hooks.push(hook)
  agent.hear('Fix it')
  await daemon.pass(SECOND)
  agent.fail(LIMIT)
  daemon.plugin.emit = emit
  for (const hook of deliver(hooks)) emit(...hook)
  await until(DUE + MINUTE)
  expect(agent.received).toHaveLength(1)
})

test('a provider that refuses a handover leaves the wait', async () => {
  const { daemon, connect, limited, until } = await scene(AUTOMATIC)
  const [app, agent] = [await connect(), await limited()]
  daemon.faults.create = refuses('OpenCode provider is not connected')
  await (await app.popover(agent, 'Handover')).press('Send')
  await until(DUE + MINUTE)
  expect(agent.received).toHaveLength(1)
})

test('Handover opens without the config, and with a slow agent and slow providers', async () => {
  const { daemon, connect, limited } = await scene()
  const [app, agent] = [await connect(), await limited()]
  const slow = (proceed) =>
    new Promise((done) => daemon.clock.after(16 * SECOND, done)).then(proceed)
  Object.assign(daemon.faults, { config: refuses('denied'), refetch: slow, waitForReady: slow })
  const form = await app.popover(agent, 'Handover')
  await daemon.pass(40 * SECOND)
  expect(form.find('Brief').value).toContain('Fix the checkout tests')
})

test('a prompt with a placeholder is not taken for the user’s after a restart', async () => {
  const resume = { automatic: true, resuming: 'Go on, {provider}.' }
  const { daemon, connect, limited, until } = await scene({ resume })
  const [app, agent] = [await connect(), await limited()]
  await until(DUE + SECOND)
  agent.fail("You've hit your limit · resets 6pm (UTC)")
  await daemon.pass(SECOND)
  await daemon.restart()
  await daemon.pass(SECOND)
  expect((await app.popover(agent, 'Handover')).find('Brief').value).not.toContain('Go on')
})

test('a Continue that fails says so to whoever pressed it', async () => {
  const { daemon, connect, limited } = await scene()
  const [app, agent] = [await connect(), await limited({}, 'API Error: 529 Overloaded')]
  daemon.faults.send = refuses('Provider claude is not available')
  const pressed = app.pillsOf(agent)[0].behavior.onPress().catch(String)
  await daemon.pass(MINUTE)
  expect(await pressed).toContain('Provider claude is not available')
})

test.for([
  [{}, 0],
  [{ env: { ANTHROPIC_API_KEY: 'another login' } }, 1],
])('a provider that extends Claude with %j, when Claude’s week is spent', async ([more, sends]) => {
  const { daemon, limited, until } = await scene(AUTOMATIC)
  const windows = [{ id: 'weekly', usedPct: 100, resetsAt: new Date(NOON + 3 * DAY).toISOString() }]
  daemon.config = { providers: { work: { extends: 'claude', ...more } } }
  daemon.usage = [{ providerId: 'claude', status: 'available', windows }]
  const agent = await limited({ provider: 'work' })
  await until(DUE + MINUTE)
  expect(agent.received).toHaveLength(sends)
})

test('changing model after a limit offers Continue', async () => {
  const { daemon, connect, limited } = await scene()
  const [app, agent] = [await connect(), await limited()]
  agent.change({ model: 'sonnet' })
  await daemon.pass(SECOND)
  expect(app.labels(agent)).toEqual(['Continue', 'Handover'])
})

test('a hook that comes twice brings one recap', async () => {
  const { daemon, chatted } = await scene()
  const agent = await chatted()
  await daemon.pass(MINUTE)
  daemon.plugin.emit('agent.turn.after', {
    agent: { id: agent.id },
    outcome: { kind: 'completed' },
  })
  await daemon.pass(MINUTE)
  expect(agent.recaps()).toHaveLength(1)
})

test('an unrelated variable does not lift the 90% guard', async () => {
  const { daemon, chatted } = await scene()
  daemon.config = { providers: { claude: { env: { MAX_THINKING_TOKENS: '1' } } } }
  daemon.usage = [
    { providerId: 'claude', status: 'available', windows: [{ id: 'weekly', usedPct: 99 }] },
  ]
  const agent = await chatted()
  await daemon.pass(MINUTE)
  expect(agent.recaps()).toEqual([expect.stringMatching(/^Recap \(local\)/)])
})
