// A stand-in for Paseo's daemon, strict where Paseo is.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { createAgents } from './agents.js'
import { runCommand, writeRecords } from './api.js'
import { startPlugin } from './plugin-process.js'
import { createPrograms } from './programs.js'
import { providers } from './providers.js'
import { createSettings } from './settings.js'

const usesFiles = () =>
  process.getActiveResourcesInfo().some((name) => /^(FSReq|CloseReq|FileHandleCloseReq)/.test(name))

/** Resolves once the plugin has nothing left to do but wait. Its files are real. */
export async function quiet() {
  for (let calm = 0; calm < 5; calm = usesFiles() ? 0 : calm + 1) await new Promise(setImmediate)
}

export function createDaemon({ clock, code, settings = {} }) {
  const streams = new Set()
  const daemon = {
    clock,
    home: mkdtempSync(path.join(tmpdir(), 'turnkeeper-paseo-')),
    settings: createSettings(settings),
    ...{ providers: providers(), usage: [], config: { providers: {} } },
    ...{ calls: {}, created: [], log: [] },
    /** What Paseo 0.18 adds. It gets its pushes once this is a list. */
    ...{ pushes: null, canQueue: false },
    /** By the name of a call: a function that runs in its place, and is given the real one. */
    faults: {},
    programs: createPrograms((args, env) => {
      const proceed = () => runCommand(daemon, args, env)
      return (daemon.faults[`paseo ${args[0]}`] ?? proceed)(proceed)
    }),
    /** Holds the machine's settings file and shared folder, in place of the real ones. */
    get machine() {
      return path.join(daemon.home, 'machine')
    },
    /** Added to the plugin's environment when it starts. */
    env: {},
    plugin: null,
  }

  const cwd = path.join(daemon.home, 'shop')
  mkdirSync(cwd)
  daemon.agents = createAgents({
    clock,
    cwd,
    emit: (name, event) => daemon.plugin?.emit(name, event),
    announce: (snapshot) => daemon.plugin?.announce(snapshot),
  })

  const open = (stream) => {
    stream.life = new AbortController()
    daemon.plugin?.stream(stream.name, stream.input, stream.onEvent, stream.life.signal)
  }

  /** Apps resubscribe by themselves. */
  daemon.enable = () => {
    writeRecords(daemon)
    daemon.plugin = startPlugin(daemon, code)
    streams.forEach(open)
    return quiet()
  }

  daemon.disable = async ({ crash = false } = {}) => {
    const { plugin } = daemon
    await quiet()
    daemon.plugin = null
    for (const { life } of streams) life.abort()
    await (crash ? plugin?.kill() : plugin?.cleanup())
    return plugin
  }

  daemon.restart = async ({ downtime = 5000, keepsError = false } = {}) => {
    await daemon.disable({ crash: true })
    for (const agent of daemon.agents.all.values()) agent.close({ keepsError })
    clock.sleep(downtime)
    await daemon.enable()
  }

  /** Passes time, letting the plugin finish what each timer began. */
  daemon.pass = async (ms) => {
    const end = clock.now() + ms
    do {
      await quiet()
      await clock.advance(Math.min(end, ...[...clock.timers].map(({ at }) => at)) - clock.now())
    } while (clock.now() < end)
    await quiet()
  }

  /** What an app can reach. */
  daemon.socket = {
    rpc: (name, input) => daemon.plugin.rpc(name, input),
    subscribe(name, input, onEvent) {
      const stream = { name, input, onEvent }
      streams.add(stream)
      open(stream)
      return () => streams.delete(stream) && stream.life.abort()
    },
    readSettings: daemon.settings.read,
    saveSettings: daemon.settings.save,
  }

  daemon.remove = async () => {
    await daemon.disable({ crash: true })
    rmSync(daemon.home, { recursive: true })
  }
  return daemon
}
