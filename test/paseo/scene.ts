// What every story starts from: a daemon with the built plugin, and apps to connect to it.
import { createElement } from 'react'
import { create } from 'react-test-renderer'
import { onTestFinished } from 'vitest'
import { fakeClock } from '../../adapters/node/testing.ts'
import { startApp } from './stand-in/app.js'
import { compile } from './stand-in/compiler.js'
import { createDaemon, quiet } from './stand-in/daemon.js'
import { timeOf } from './stand-in/sdk.js'
import { THEMES } from './stand-in/themes.js'

export const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000]

/** Stories begin at noon, so this renews in an hour, and the grace ends two minutes later. */
export const LIMIT = "You've hit your limit · resets 1pm (UTC)"
export const NOON = Date.UTC(2027, 0, 4, 12)
export const DUE = NOON + HOUR + 2 * MINUTE

/** How long an agent must be quiet before its recap, and what the scripted models then write. */
export const QUIET = 10 * SECOND
export const RECAP = 'Recap: The checkout tests pass. Next: Open a pull request.'

export const AUTOMATIC = { resume: { automatic: true } }

export const says = (text) => ({ type: 'assistant_message', text })
export const edits = (filePath, status = 'completed') => ({
  type: 'tool_call',
  name: 'Edit',
  status,
  detail: { type: 'edit', filePath },
})

export const plugin = await compile()

// React's test renderer is still the one for React Native, and says so only when told.
globalThis.IS_REACT_NATIVE_TEST_ENVIRONMENT = true

/** Each component is an element of its own name. */
const named = (...names) => Object.fromEntries(names.map((name) => [name, name]))

async function connect(daemon, clock = daemon.clock) {
  const app = startApp({
    code: plugin.client,
    socket: daemon.socket,
    native: named('View', 'Text', 'Pressable'),
    ui: named('ScrollView', 'TextInput', 'Icon'),
    globals: timeOf(clock),
  })
  const pill = (agent, label) => app.allPillsOf(agent).find((each) => each.label.startsWith(label))

  /** The pills about a stop. Every agent has the recap's besides. */
  app.pillsOf = (agent) => app.allPillsOf(agent).filter(({ id }) => id !== 'recap')
  app.recapPill = (agent) => pill(agent, 'Recap')

  /** A pill's label, less the time, which depends on the machine's zone. */
  app.labels = (agent) =>
    app.pillsOf(agent).map(({ label }) => label.replace(/^Resume .+/, 'Resume'))

  app.press = (agent, label, item) => {
    const { behavior } = pill(agent, label)
    const chosen = item ? behavior.items.find(({ title }) => title === item).behavior : behavior
    void chosen.onPress()
    return quiet()
  }

  app.popover = (agent, label) => show(pill(agent, label).behavior.Content)
  app.list = () => show(app.screens[0].Component)

  async function show(Component) {
    const props = { theme: THEMES.light, layout: { compact: false } }
    const view = create(createElement(Component, props))
    const find = (name) =>
      view.root.find(({ props }) => (props['aria-label'] ?? props.accessibilityLabel) === name)
        .props
    const drawn = () => quiet().then(quiet).then(quiet)
    await drawn()
    return {
      find,
      close: () => view.unmount(),
      options: (name) =>
        view.root
          .findByProps({ 'aria-label': name })
          .findAllByType('Pressable')
          .map(({ props }) => props['aria-label']),
      text: () =>
        view.root
          .findAllByType('Text')
          .map(({ children }) => children.join(''))
          .join('\n'),
      press: (name) => drawn(find(name).onPress()),
      type: (name, text) => drawn(find(name).onChangeText(text)),
    }
  }

  await quiet()
  return app
}

export async function scene(settings = {}, start = NOON) {
  const daemon = createDaemon({
    clock: fakeClock(start),
    code: plugin.server,
    settings: structuredClone(settings),
  })
  onTestFinished(daemon.remove)
  await daemon.enable()

  /** An agent that was asked for something a second ago. */
  const working = async (fields = {}, request = 'Fix the checkout tests') => {
    const agent = daemon.agents.add(fields)
    agent.hear(request)
    await daemon.pass(SECOND)
    return agent
  }
  const limited = async (fields, notice = LIMIT) => {
    const agent = await working(fields)
    agent.write(edits('src/total.ts'))
    agent.fail(notice)
    await daemon.pass(SECOND)
    return agent
  }
  /** An agent that has just finished its third turn, or as many as asked. */
  const chatted = async (fields, turns = 3) => {
    const agent = daemon.agents.add(fields)
    for (let turn = 1; turn <= turns; turn++) await exchange(agent, turn)
    return agent
  }
  const exchange = async (agent, turn = 'more') => {
    agent.hear(`Request ${turn}`)
    await daemon.pass(SECOND)
    agent.finish(says(`Answer ${turn}`))
    await quiet()
  }
  const until = (at) => daemon.pass(at - daemon.clock.now())
  return {
    daemon,
    working,
    limited,
    chatted,
    exchange,
    until,
    connect: (clock) => connect(daemon, clock),
  }
}
