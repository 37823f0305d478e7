// A host with agents, a store, claims and a shared folder, on which resumer processes run, race and crash.
import { defaultResumeSettings } from '../../core/index.ts'
import { createQuota, createResumer } from '../../ports/public.ts'
import {
  fakeClock,
  memoryClaims,
  memoryFolder,
  memoryStore,
  settle,
} from '../../adapters/node/testing.ts'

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

const STORE = ['keys', 'read', 'write', 'remove', 'setAside']

/**
 * `crashAt` counts the moments before and after each call to a port. `accounts` gives each agent's
 * account, where it is known.
 */
export function createWorld({
  deduplicates = false,
  crashAt = -1,
  settings = SETTINGS,
  accounts = {},
} = {}) {
  const clock = fakeClock()
  const store = memoryStore()
  const claim = memoryClaims()
  const folder = memoryFolder()
  const agents = new Map()
  const world = {
    ...{
      clock,
      store,
      settings,
      accounts,
      folder,
      processes: [],
      moments: 0,
      facts: [],
      claimed: new Set(),
    },
    ...{ reported: [], looks: [], sends: [], deliveries: [], notices: [], shown: [], problems: [] },
    /** How the next send goes wrong: `lost`, or `unconfirmed` though delivered. */
    fault: null,
    /** For `folder`, or a port's method such as `look`: whether it `fails` or `hangs`, and until when. */
    outages: {},
    /** Each agent that a handover created, with the turns that it took over and their saved state. */
    targets: [],
    onDelivery: () => {},
  }

  world.agent = (name) => {
    if (!agents.has(name)) agents.set(name, { status: 'idle', end: null, since: 'nothing' })
    return agents.get(name)
  }

  world.routeOf = (name, model = 'model') => ({
    account: accounts[name] ?? '',
    provider: 'provider',
    model,
  })

  const hostOf = (process) => ({
    switchModel: async (name, _, model) => (world.agent(name).switchedTo = model),
    look: async (name, end) => {
      const agent = world.agent(name)
      const look = { status: agent.status, since: agent.end?.id === end.id ? agent.since : 'other' }
      world.looks.push(look)
      process.lookedAt.set(name, clock.now())
      return look
    },
    async send(name, text, id) {
      const { fault } = world
      const agent = world.agent(name)
      const send = { ...agent, agent: name, settings: { ...settings }, text, id, at: clock.now() }
      Object.assign(send, {
        process,
        ledger: process.quota.ledger(),
        lookedAt: process.lookedAt.get(name),
        saved: process.saved.get(name) ?? store.texts.get(name),
        isRepeat: world.sends.some((earlier) => earlier.id === id),
      })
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
  })

  /** Starts a process. It has every agent, unless it is told which it `owns`. */
  world.launch = (owns) => {
    const has = (name) => !owns || owns.includes(name)
    const process = {
      alive: true,
      has,
      lookedAt: new Map(),
      saved: new Map(),
      startedAt: clock.now(),
    }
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
    const mortals = (ports, names, outage) =>
      Object.fromEntries(names.map((name) => [name, mortal(ports[name], outage ?? name)]))
    const log =
      (list, toEntry) =>
      (...args) =>
        process.alive && list.push(toEntry(...args))

    const ownClock = {
      ...clock,
      after: (ms, wake) => clock.after(ms, () => process.alive && wake()),
    }
    const ownStore = {
      ...store,
      keys: async () => (await store.keys()).filter(has),
      write: (key, text) => store.write(key, text).then(() => void process.saved.set(key, text)),
    }
    const ownClaim = async (id) => {
      const won = await claim(id)
      if (won) world.claimed.add(id)
      return won
    }
    const shared = folder()

    process.mortal = mortal
    process.quota = createQuota({
      clock: ownClock,
      shared:
        Object.keys(accounts).length === 0
          ? undefined
          : {
              ...shared,
              store: mortals(shared.store, STORE, 'folder'),
              claim: mortal(shared.claim, 'folder'),
            },
    })
    process.resumer = createResumer({
      clock: ownClock,
      quota: process.quota,
      store: mortals(ownStore, STORE),
      claim: mortal(ownClaim, 'claim'),
      host: {
        ...mortals(hostOf(process), ['look', 'send', 'switchModel']),
        deduplicates: () => deduplicates,
      },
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

  /** The host reports to every process that has the agent. */
  world.report = (name, event) => {
    world.reported.push([name, event])
    for (const { resumer, has } of world.living()) if (has(name)) void resumer.tell(name, event)
    return settle()
  }

  /** One process learns something of an account, now. */
  world.learn = (fact, which = 0) => {
    const living = world.living()
    world.facts.push({ ...fact, at: clock.now() })
    void living[which % living.length]?.quota.learn(world.facts.slice(-1))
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
    if (accounts[name]) end.account = accounts[name]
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
    for (const { resumer } of world.living()) void resumer.tell(name, { kind: 'tick' })
    await settle()
  }

  world.stateOf = (name) => world.living()[0].resumer.stateOf(name)
  return world
}
