// A host with agents, a store and claims, on which resumer processes run, race and crash.
import { defaultResumeSettings } from '../../core/index.ts'
import { createResumer } from '../../ports/index.ts'
import { fakeClock, memoryClaims, memoryStore, settle } from '../../adapters/node/testing.ts'

export const SETTINGS = {
  ...defaultResumeSettings,
  automatic: true,
  backoff: [20_000, 60_000],
  maxWait: 600_000,
  maxResumes: 4,
}

/** A send shows in the conversation only this much later, which leaves rivals room to race. */
const LATENCY = 500
const CREATION = 5000
const never = new Promise(() => {})

export const stopped = (kind, at = null) => ({
  kind: 'stopped',
  stop: { kind, rule: 'test', reset: at && { at, source: 'header', precision: 'second' } },
})

/** `crashAt` counts the moments before and after each call to a port. */
export function createWorld({ deduplicates = false, crashAt = -1, settings = SETTINGS } = {}) {
  const clock = fakeClock()
  const store = memoryStore()
  const claim = memoryClaims()
  const agents = new Map()
  const world = {
    ...{ clock, store, settings, processes: [], moments: 0 },
    ...{ reported: [], looks: [], sends: [], deliveries: [], notices: [], shown: [], problems: [] },
    /** How the next send goes wrong: `lost`, or `unconfirmed` though delivered. */
    fault: null,
    /** For `look`, `claim` and `write`: whether it `fails` or `hangs`, and until when. */
    outages: {},
    /** Each agent that a handover created, with the turns that it took over and their saved state. */
    targets: [],
    onDelivery: () => {},
  }

  world.agent = (name) => {
    if (!agents.has(name)) agents.set(name, { status: 'idle', end: null, since: 'nothing' })
    return agents.get(name)
  }

  const host = {
    switchModel: async (name, _, model) => (world.agent(name).switchedTo = model),
    look: async (name, end) => {
      const agent = world.agent(name)
      const look = { status: agent.status, since: agent.end?.id === end.id ? agent.since : 'other' }
      world.looks.push(look)
      return look
    },
    async send(name, text, id) {
      const { fault } = world
      const agent = world.agent(name)
      const send = { ...agent, agent: name, settings: { ...settings }, text, id, at: clock.now() }
      const repeat = deduplicates && world.deliveries.some((earlier) => earlier.id === id)
      world.fault = null
      world.sends.push(send)
      if (fault !== 'lost' && !repeat) {
        world.deliveries.push(send)
        clock.after(LATENCY, () => {
          if (agent.end !== send.end || agent.since !== 'nothing') return
          Object.assign(agent, { status: 'running', since: 'resume' })
          world.onDelivery(name)
        })
      }
      if (fault) throw new Error(fault)
    },
  }

  world.launch = () => {
    const process = { alive: true }
    const dies = () => {
      if (process.alive && world.moments++ === crashAt) process.alive = false
      return !process.alive
    }
    const mortal =
      (port, name) =>
      async (...args) => {
        if (dies()) return never
        const { how, until } = world.outages[name] ?? {}
        if (clock.now() < until)
          return how === 'hangs' ? never : Promise.reject(new Error('broken'))
        const result = port(...args)
        await result.catch(() => {})
        return dies() ? never : result
      }
    const mortals = (ports, names) =>
      Object.fromEntries(names.map((name) => [name, mortal(ports[name], name)]))
    const log =
      (list, toEntry) =>
      (...args) =>
        process.alive && list.push(toEntry(...args))

    process.mortal = mortal
    process.resumer = createResumer({
      clock: { ...clock, after: (ms, wake) => clock.after(ms, () => process.alive && wake()) },
      store: mortals(store, ['keys', 'read', 'write', 'remove', 'setAside']),
      claim: mortal(claim, 'claim'),
      host: { ...mortals(host, ['look', 'send', 'switchModel']), deduplicates: () => deduplicates },
      display: {
        show: log(world.shown, (state) => state),
        notify: log(world.notices, (agent, text, notice) => ({
          ...notice,
          agent,
          text,
          process,
          at: clock.now(),
        })),
        warn: log(world.problems, (_, problem) => problem),
      },
      settings: () => settings,
    })
    world.processes.push(process)
    void process.resumer.start()
    return settle()
  }

  world.living = () => world.processes.filter(({ alive }) => alive)

  /** Kills every process, and starts one after `downtime`. */
  world.restart = async (downtime = 2000) => {
    for (const process of world.processes) process.alive = false
    await clock.advance(1000)
    clock.sleep(downtime - 1000)
    await world.launch()
  }

  /** The host reports to every process. */
  world.report = (name, event) => {
    world.reported.push([name, event])
    for (const { resumer } of world.living()) void resumer.tell(name, event)
    return settle()
  }

  /** The user asks one process. */
  world.ask = (name, kind, which = 0) => {
    const living = world.living()
    void living[which % living.length]?.resumer.tell(name, { kind })
    return settle()
  }

  /** Creation takes a while, and then `succeeds`, `fails`, or succeeds but is `unconfirmed`. */
  world.handOver = (source, subagents, how) => {
    const [process] = world.living()
    const create = async () => {
      const ends = [source, ...subagents].map((name) => world.agent(name).end)
      const saved = [source, ...subagents].map((name) => store.texts.get(name) ?? '')
      if (how !== 'fails')
        world.targets.push({ ...world.agent(source), ends, saved, at: clock.now() })
      await new Promise((resolve) => clock.after(CREATION, resolve))
      if (how === 'unconfirmed') throw new Error('timed out')
      return how === 'fails'
        ? { kind: 'failed', error: 'refused' }
        : { kind: 'created', agent: 'new' }
    }
    const turn = world.agent(source).end?.id
    return process?.resumer.handOver({ source, turn, subagents, create: process.mortal(create) })
  }

  world.endTurn = (name, ending, model = 'model', more = {}) => {
    const id = `turn-${world.reported.length}`
    const end = { id, at: clock.now(), ending, provider: 'provider', model }
    Object.assign(world.agent(name), { status: 'idle', end, since: 'nothing', asked: null })
    Object.assign(world.agent(name), { switchedTo: null, found: more.kind === 'found' })
    return world.report(name, { kind: 'ended', end, ...more })
  }

  /** `spoke` or `progressed`. */
  world.goOn = (name, kind) => {
    Object.assign(world.agent(name), { status: 'running', since: 'other', armed: false })
    return world.report(name, { kind, at: clock.now() })
  }

  /** A new agent that starts out with a copy of another's conversation and saved state. */
  world.fork = async (source, name) => {
    if (agents.has(name) || !store.texts.has(source)) return
    agents.set(name, { ...world.agent(source), asked: null, armed: false })
    store.texts.set(name, store.texts.get(source))
    for (const { resumer } of world.living()) void resumer.stateOf(name)
    await settle()
  }

  world.stateOf = (name) => world.living()[0].resumer.stateOf(name)
  return world
}
