import { createInterface } from 'node:readline'
import { until } from '../until.js'

/** Talks to a pi that runs in RPC mode. Resolves once it answers. */
export async function driveRpc(run) {
  const events = []
  const answers = new Map()
  const lines = createInterface(run.child.stdout)
  lines.on('line', (line) => {
    const event = JSON.parse(line)
    events.push(event)
    if (event.type === 'response') answers.get(event.id)?.(event)
  })

  const write = (message) => run.child.stdin.write(`${JSON.stringify(message)}\n`)

  async function call(type, fields) {
    const id = String(answers.size)
    const answered = new Promise((resolve) => answers.set(id, resolve))
    write({ id, type, ...fields })
    const answer = await Promise.race([answered, run.exited])
    if (!answer.success) throw new Error(`${type} failed: ${answer.error ?? answer.stderr}`)
    return answer.data
  }

  const ui = (method) => events.filter((event) => event.method === method)
  const notices = () => ui('notify').map(({ message }) => message)
  const settles = () => events.filter(({ type }) => type === 'agent_settled').length
  const shown = () => JSON.stringify([notices(), run.stderr])

  await call('get_state')
  return {
    ...{ events, lines, write, call, notices, stop: run.stop, pid: run.child.pid },
    footers: () => ui('setStatus').map(({ statusText }) => statusText),
    /** Waits until pi has settled this many times in all. */
    settled: (count) => until(() => settles() >= count, shown),
    noticed: (pattern) => until(() => notices().find((text) => pattern.test(text)), shown),
    /** Sends a message and waits until pi settles. */
    async prompt(message) {
      const before = settles()
      await call('prompt', { message })
      await until(() => settles() > before, shown)
    },
    /** Runs a slash command and returns the last notice since. */
    async command(message) {
      const before = notices().length
      await call('prompt', { message })
      return notices().slice(before).at(-1)
    },
  }
}
