import { randomUUID } from 'node:crypto'
import { homedir } from 'node:os'
import path from 'node:path'
import type { Rpc, Settings, Subscription } from '@getpaseo/plugin'
import type { HookName, Paseo, Row, Server, SettingsState, Stream } from './api.ts'
import { detach, log, replyTo, safeMessageOf } from './calls.ts'
import { fields, text, type Fields } from './fields.ts'
import { createRoster, type Roster } from './roster.ts'

/** The daemon, as every feature uses it. */
export interface Daemon {
  /** Paseo's own folder. */
  readonly home: string
  /** The path of one of the plugin's data folders. */
  readonly folder: (name: string) => string
  /** Paseo lends its API only to a handler, so after a quiet restart there is none. */
  readonly isConnected: () => boolean
  /** Resolves once the API has come and the agents are listed. */
  readonly connected: Promise<void>
  readonly paseo: () => Paseo
  readonly roster: Roster
  /** Absent before Paseo 0.18. */
  readonly notifications: Server['notifications']
  readonly addRow: (id: string, sort: Omit<Row, 'data'>, data: unknown) => void
  readonly on: (name: HookName, hook: (id: string, event: Fields) => Promise<unknown>) => void
  readonly answer: <I, O>(rpc: Rpc<I, O>, handler: (input: I) => O | Promise<O>) => void
  readonly stream: <I, E>(contract: Subscription<I, E>, open: (stream: Stream<E>) => void) => void
  /**
   * Calls `apply` with the saved values and with each change, or with null if they cannot be read.
   * Resolves after the first.
   */
  readonly settings: <V>(settings: Settings<V>, apply: (values: V | null) => void) => Promise<void>
  readonly close: () => void
}

const MOST_HELD = 20

/** Adds rows to timelines. A closed agent's rows are held until it opens, so that none wakes it. */
const createRowWriter = (paseo: () => Paseo, roster: Roster): Daemon['addRow'] => {
  const held = new Map<string, readonly Row[]>()

  const flush = (id: string): void => {
    const status = roster.get(id)?.status
    if (!held.has(id) || (status !== 'idle' && status !== 'running')) return
    const { timeline } = paseo().agents.ref(id)
    for (const row of held.get(id) ?? [])
      detach(timeline.append({ type: 'plugin', id: randomUUID(), ...row }))
    held.delete(id)
  }

  roster.listen((id, agent) => (agent ? flush(id) : held.delete(id)))
  return (id, { kind, version }, data) => {
    held.set(id, [...(held.get(id) ?? []), { kind, version, data }].slice(-MOST_HELD))
    flush(id)
  }
}

export const createDaemon = (server: Server): Daemon => {
  const home = (process.env.PASEO_HOME || '~/.paseo').replace(/^~(?=$|[\\/])/, () => homedir())
  const removers: (() => void)[] = []
  let api: Paseo | undefined
  let onListed: () => void

  const paseo = (): Paseo => {
    if (!api) throw new Error('Paseo has not connected to the plugin yet.')
    return api
  }
  const roster = createRoster(paseo)
  const borrow = (context: { readonly paseo: Paseo }): void => {
    api = context.paseo
    void roster.follow().then(onListed)
  }

  return {
    home,
    folder: (name) => path.join(home, 'plugin-data', 'turnkeeper', name),
    isConnected: () => api !== undefined,
    connected: new Promise((resolve) => (onListed = resolve)),
    paseo,
    roster,
    notifications: server.notifications,
    addRow: createRowWriter(paseo, roster),

    on: (name, hook) => {
      const remove = server.addHook(name, async (event, context) => {
        borrow(context)
        const id = text(fields(fields(event).agent).id)
        if (id) await hook(id, fields(event)).catch(log)
      })
      removers.push(remove)
    },
    answer: (rpc, handler) =>
      server.handle(rpc, async (input, context) => {
        borrow(context)
        try {
          return await handler(input)
        } catch (cause) {
          throw new Error(safeMessageOf(cause), { cause })
        }
      }),
    stream: (contract, open) =>
      server.handle(contract, (_, context): undefined => {
        borrow(context)
        open(context)
      }),

    settings: <V>(settings: Settings<V>, apply: (values: V | null) => void) => {
      const document = server.registerSettings(settings)
      const fail = (error: unknown): void => {
        log(`Settings ignored: ${safeMessageOf(error)}`)
        apply(null)
      }
      const take = (state: SettingsState<V>): void =>
        state.status === 'ready' ? apply(state.values) : fail(state.error)
      removers.push(document.subscribe(take))
      return replyTo(document.read()).then(take, fail)
    },
    close: () => {
      for (const remove of removers) remove()
      roster.close()
    },
  }
}
