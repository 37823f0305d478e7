// Stryker starts a vitest run for each mutant, and vitest a thread for each run, which then spends
// far longer loading than testing. This pool gives every run a new channel to the same thread.
import { MessageChannel, Worker } from 'node:worker_threads'

const NAME = 'warm'

let thread

function createPoolWorker({ env }) {
  const { port1: port, port2: farEnd } = new MessageChannel()
  return {
    name: NAME,
    on: (event, listener) => port.on(event, listener),
    off: (event, listener) => port.off(event, listener),
    send: (message) => port.postMessage(message),
    deserialize: (message) => message,
    async start() {
      thread ??= new Worker(new URL('./thread.js', import.meta.url), { env })
      thread.postMessage(farEnd, [farEnd])
      thread.unref()
    },
    stop: async () => port.close(),
  }
}

/** A plugin, because Stryker overrides the `pool` option. */
export const warmPool = {
  name: NAME,
  configureVitest({ project }) {
    project.config.pool = NAME
    project.config.poolRunner = { name: NAME, createPoolWorker }
  },
}
