// One run of a plugin's server, on the daemon's clock and with only the daemon's programs to start.
import { EventEmitter } from 'node:events'
import { createRequire } from 'node:module'
import { kill, pid, platform } from 'node:process'
import { createApi } from './api.js'
import { check, overTheWire, runEntry, timeOf } from './sdk.js'

const require = createRequire(import.meta.url)

const HOOK = /^agent\.((turn|permission)\.(before|after)|(create|close|archive)\.after)$/

export function startPlugin(daemon, code) {
  const { clock, home, settings } = daemon
  const hooks = new Set()
  const handlers = new Map()
  const observers = new Set()
  const timers = new Set()
  const paseo = createApi(daemon, observers)
  let isStarting = true

  const server = {
    addHook(name, run) {
      check(HOOK.test(name), `Unknown hook ${name}`)
      const hook = { name, run }
      hooks.add(hook)
      return () => hooks.delete(hook)
    },
    handle(contract, run) {
      check(isStarting && !handlers.has(contract.name), `Cannot register ${contract.name}`)
      handlers.set(contract.name, { contract, run })
    },
    registerSettings: settings.register,
    ...(daemon.pushes && {
      notifications: {
        async send(push) {
          const isRepeat = ({ key, at }) => key === push.key && clock.now() - at < 60_000
          if (!daemon.pushes.some(isRepeat)) daemon.pushes.push({ ...push, at: clock.now() })
        },
      },
    }),
  }

  const spawn = (...args) => daemon.programs.spawn(...args)
  const inherited = { PASEO_AGENT_ID: 'outer', ELECTRON_RUN_AS_NODE: '1', CLAUDECODE: '1' }
  const folders = { PASEO_HOME: home, HOME: home, TMPDIR: home, TURNKEEPER_HOME: daemon.machine }
  const env = { ...folders, ...inherited, ...daemon.env }
  // Node polls on the real clock, and would go on after a crash.
  const watchers = new Set()
  const fs = {
    ...require('node:fs'),
    watchFile: (file, options, changed) => watchers.add(changed),
    unwatchFile: (file, changed) => watchers.delete(changed),
  }
  const replaced = { 'node:child_process': { spawn }, 'node:fs': fs }

  const cleanup = runEntry(code, {
    context: server,
    modules: (name) => replaced[name] ?? require(name),
    globals: {
      ...timeOf(clock, timers),
      process: Object.assign(new EventEmitter(), { env, pid, platform, kill }),
      console: { error: (line) => void daemon.log.push(line) },
    },
  })
  isStarting = false

  const handler = (name, kind) => {
    const found = handlers.get(name)
    check(found?.contract.kind === kind, `No ${kind} ${name}`)
    return found
  }

  return {
    timers,
    cleanup,
    pollFiles: () => watchers.forEach((changed) => changed()),
    kill: () => timers.forEach((cancel) => timers.delete(cancel) && cancel()),

    /** Paseo does not wait for hooks. */
    emit(name, event) {
      for (const hook of hooks) if (hook.name === name) void hook.run(overTheWire(event), { paseo })
    },
    announce(agent) {
      const payload = agent.archivedAt
        ? { kind: 'remove', agentId: agent.id }
        : { kind: 'upsert', agent }
      for (const { update } of observers) update(overTheWire({ type: 'agent_update', payload }))
    },

    rpc: (name, input) =>
      new Promise((resolve, reject) => {
        const { contract, run } = handler(name, 'rpc')
        const cancel = clock.after(30_000, () => reject(new Error('The RPC timed out')))
        Promise.resolve(contract.input.parse(overTheWire(input)))
          .then((parsed) => run(parsed, { paseo }))
          .then((output) => resolve(overTheWire(contract.output.parse(output))))
          .catch(({ message }) => reject(new Error(message)))
          .finally(cancel)
      }),
    stream(name, input, onEvent, signal) {
      const { contract, run } = handler(name, 'subscription')
      const push = async (event) =>
        signal.aborted || onEvent(overTheWire(contract.event.parse(event)))
      const result = run(contract.input.parse(input), { paseo, push, signal })
      check(result === undefined, 'A returned promise would close the stream')
    },
  }
}
