// Turns captured from a real Paseo 0.5 daemon, which drove real agents against a scripted provider.
import { readdirSync, readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { HOUR, MINUTE, scene, SECOND } from './scene.ts'

// Codex names no zone, and the captures were made in this one.
vi.stubEnv('TZ', 'UTC')

const FOLDER = new URL('captures/', import.meta.url)

const LIMITED = [['Resume', 'Handover'], /limit reached/]
const CUT_OFF = [['Continue'], /^The last turn was cut off/]

const READINGS = {
  'claude-after-restart': CUT_OFF,
  'claude-killed': CUT_OFF,
  'claude-limit-after-tool': LIMITED,
  'claude-limit-then-background-task': LIMITED,
  'claude-limit-then-subagent-notice': LIMITED,
  'claude-overloaded': [['Continue'], /^Provider error/],
  'claude-user-stop': [[], /^$/],
  'codex-after-restart': CUT_OFF,
  'codex-killed': CUT_OFF,
  'codex-limit-after-tool': LIMITED,
  'codex-limit-then-subagent-notice': LIMITED,
  'codex-user-stop': [[], /^$/],
  'opencode-retrying': [['Waiting on limit'], /OpenCode is waiting it out/],
  'pi-limit': LIMITED,
}

/** Plays a capture's rows and hooks at their own times. `afterTurn` follows each end of a turn. */
async function replay(name, afterTurn = () => {}) {
  const capture = JSON.parse(readFileSync(new URL(`${name}.json`, FOLDER), 'utf8'))
  const { hooks, timeline, agent: last } = capture
  const story = await scene({}, Date.parse(hooks[0].at) - MINUTE)
  const { daemon, until } = story
  const app = await story.connect()
  const agent = daemon.agents.add({ provider: last.provider, model: last.model })
  const isRestart = name.endsWith('restart')

  for (const { at, name: hook, outcome } of hooks) {
    await until(Date.parse(at))
    const ours = agent.rows.filter(({ item }) => item.type === 'plugin')
    agent.rows = [...timeline.filter(({ timestamp }) => timestamp <= at), ...ours]
    const running = { status: 'running', lastUserMessageAt: last.lastUserMessageAt }
    agent.change(outcome ? last : running)
    daemon.plugin.emit(hook, { agent: { id: agent.id }, outcome })
    await daemon.pass(0)
    if (outcome) await afterTurn(app, agent)
  }
  if (isRestart) await daemon.restart()
  if (hooks.length === 1) agent.rows = timeline
  await daemon.pass(MINUTE)
  return { ...story, app, agent, last }
}

test('every capture has a reading', () => {
  expect(readdirSync(FOLDER)).toEqual(Object.keys(READINGS).map((name) => `${name}.json`))
})

test.for(Object.keys(READINGS))('%s gets its reading', async (name) => {
  const [labels, title] = READINGS[name]
  const { app, agent } = await replay(name)
  expect(app.labels(agent)).toEqual(labels)
  expect(app.pillsOf(agent)[0]?.title ?? '').toMatch(title)
  expect(agent.received).toEqual([])
})

test.for(Object.keys(READINGS).filter((name) => name.includes('-then-')))(
  'in %s, the wait that the user armed stands',
  async (name) => {
    const arm = (app, agent) => app.labels(agent)[0] === 'Resume' && app.press(agent, 'Resume')
    const { daemon, agent } = await replay(name, arm)
    expect(agent.notices().join()).not.toContain('cancelled')
    await daemon.pass(3 * HOUR)
    expect(agent.received).toHaveLength(1)
  },
)

test.for(['claude-after-restart', 'codex-after-restart'])(
  '%s is cut off too if its agent is opened before the plugin can look',
  async (name) => {
    const { timeline, agent: last } = JSON.parse(
      readFileSync(new URL(`${name}.json`, FOLDER), 'utf8'),
    )
    const { daemon, working, connect } = await scene({}, Date.parse(last.lastUserMessageAt))
    const agent = await working()
    await daemon.restart()
    agent.rows = timeline
    agent.change(last)
    expect((await connect()).pillsOf(agent)).toMatchObject([{ title: 'The last turn was cut off' }])
  },
)

test('OpenCode’s own wait says what to do, and stopping it offers the rest', async () => {
  const { daemon, app, agent } = await replay('opencode-retrying')
  expect((await app.popover(agent, 'Waiting')).text()).toMatch(/in 2h.*stop the turn/)
  agent.interrupt()
  await daemon.pass(SECOND)
  expect(app.labels(agent)).toEqual(['Resume', 'Handover'])
})

test('OpenCode’s pill goes once it is at work again', async () => {
  const { daemon, app, agent } = await replay('opencode-retrying')
  agent.write({ type: 'assistant_message', text: 'Painting.' })
  await daemon.pass(MINUTE)
  expect(app.labels(agent)).toEqual([])
})
