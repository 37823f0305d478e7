// The built Paseo server on the stand-in daemon, with real files: 1,000 waiting agents against 10.
import assert from 'node:assert/strict'
import { fakeClock } from 'turnkeeper/testing'
import { compile } from '../paseo/stand-in/compiler.js'
import { createDaemon, quiet } from '../paseo/stand-in/daemon.js'
import { medians, report } from './measure.js'

const LIMIT = "You've hit your limit · resets 11pm (UTC)"
const HOUR = 3_600_000
const plugin = await compile()

const watch = (daemon) => quiet(daemon.socket.subscribe('resume.watch', {}, () => {}))

/** Two events: the user writes, which ends a wait, and the turn meets the limit, which arms one. */
async function meetLimit(daemon, agent) {
  daemon.clock.sleep(1)
  agent.hear('Carry on')
  await quiet()
  agent.fail(LIMIT)
  await quiet()
}

async function waiting(count) {
  const settings = { resume: { automatic: true } }
  const daemon = createDaemon({ clock: fakeClock(), code: plugin.server, settings })
  await daemon.enable()
  await watch(daemon)
  const agents = Array.from({ length: count }, () => daemon.agents.add())
  for (const agent of agents) await meetLimit(daemon, agent)
  return { daemon, agents }
}

const events =
  ({ daemon, agents }) =>
  async () => {
    for (const agent of agents.slice(0, 10)) await meetLimit(daemon, agent)
  }

const startUp =
  ({ daemon, agents }) =>
  async () => {
    await daemon.disable()
    const start = performance.now()
    await daemon.enable()
    return (performance.now() - start) / agents.length
  }

const [few, some, many] = [await waiting(10), await waiting(100), await waiting(1000)]

const perEvent = await medians({ few: events(few), many: events(many) })
report('an event among 1,000 waiting agents / among 10', perEvent.many / 20, perEvent.few / 20)

const { daemon, agents } = many
const { refetch } = daemon.calls
const perAgent = await medians({ some: startUp(some), many: startUp(many) }, 5)
report('start-up for each of 1,000 agents / of 100', perAgent.many, perAgent.some)
const fetched = daemon.calls.refetch - refetch
const timers = daemon.plugin.timers.size

/** A recap on request, up to its last write, by a scripted CLI that answers at once. */
const recap = (daemon, agent) => async () => {
  await daemon.socket.rpc('recap.generate', { agentId: agent.id })
  await quiet()
}

function chatOf(daemon, exchanges) {
  const agent = daemon.agents.add()
  const call = { type: 'tool_call', name: 'Bash', status: 'completed', detail: { type: 'shell' } }
  const reply = { type: 'assistant_message', text: 'The cart now rounds its total. '.repeat(20) }
  for (let count = 0; count < exchanges; count++)
    agent.write({ type: 'user_message', text: 'Fix the next test' }, ...Array(20).fill(call), reply)
  return agent
}

for (const each of [some, many])
  await quiet(each.daemon.socket.subscribe('recap.watch', {}, () => {}))
const chats = [chatOf(some.daemon, 20), chatOf(some.daemon, 200), chatOf(daemon, 20)]
const perRecap = await medians({
  usual: recap(some.daemon, chats[0]),
  long: recap(some.daemon, chats[1]),
  crowded: recap(daemon, chats[2]),
})
for (const chat of chats) assert.match(chat.recaps().join('\n'), /^(Recap: .*\n?){21}$/)
report('a recap of a chat of 200 exchanges / of 20', perRecap.long, perRecap.usual)
report('a recap among 1,000 open agents / among 100', perRecap.crowded, perRecap.usual)

await daemon.restart()
await daemon.pass(14 * HOUR)
const once = agents.filter(({ received }) => received.length === 1).length
console.log(`  timers: ${timers}; timelines fetched at start-up: ${fetched}; resumed once: ${once}`)
assert.deepEqual([timers, fetched, once], [1, 0, 1000])

const size = transformSync(plugin.client, { minify: true }).code.length
report('the client as Paseo compiles it, minified / its budget', size / 1000, 60, 'KB')

for (const each of [few, some, many]) await each.daemon.remove()
