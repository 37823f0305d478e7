// What the stories of Codex's interface share.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { limited } from '../cli/support/provider.js'

export const RESUMING = '▶ resuming after limit reset'
export const LINE = /limit hit · resume \d\d:\d\d .* to cancel: turnkeeper cancel ([\da-f-]{36})/

/** A limit that resets on a whole second, this long after it is first met. */
export function limitOf(seconds) {
  const limit = (...call) =>
    limited((limit.at ??= Math.ceil(Date.now() / 1000 + seconds) * 1000))(...call)
  limit.passed = (by = 0) => sleep(Math.max(0, limit.at + by - Date.now()))
  return limit
}

/** Calls one of Codex's tools for subagents. */
const collaborates = (name, input) => (response) => {
  const call = { namespace: 'collaboration', name, arguments: JSON.stringify(input) }
  const item = { type: 'function_call', call_id: randomUUID(), ...call }
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 }
  const events = [
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: 'resp_1', usage } },
  ]
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''))
}

export const spawnsSubagent = collaborates('spawn_agent', { task_name: 'dig', message: 'Dig.' })
export const isSubagent = ({ headers }) => 'x-openai-subagent' in headers

/** Starts some work, and waits for Codex to stop on the limit. */
export async function stopped(user, args = [], prompt = 'work') {
  const codex = await user.open(...args)
  await codex.enter(prompt)
  await codex.shows(LINE)
  await codex.keepModel()
  return Object.assign(codex, { id: LINE.exec(await codex.screen())[1] })
}

export const MODES = [
  ['with its daemon', []],
  ['without its daemon', ['--no-daemon']],
]
