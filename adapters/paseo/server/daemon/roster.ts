import { messageOf } from '../../shared/errors.ts'
import { agentIn, type Agent } from './agent.ts'
import type { ListOptions, Listing, Paseo } from './api.ts'
import { detach, log, replyTo } from './calls.ts'
import { fields, records, text } from './fields.ts'

/** Hears of each new snapshot. `agent` is null once it is archived or deleted. */
type Listener = (id: string, agent: Agent | null, before: Agent | undefined) => void

/** The latest snapshot of every agent that is not archived. */
export interface Roster {
  readonly get: (id: string) => Agent | undefined
  readonly all: () => readonly Agent[]
  /** Asks the daemon now. Null if the agent is archived or deleted. */
  readonly refresh: (id: string) => Promise<Agent | null>
  /** Asks the daemon for every agent that fits a filter. */
  readonly list: (filter?: Partial<ListOptions['filter']>) => Promise<readonly Agent[]>
  readonly listen: (listener: Listener) => void
  /** Keeps the roster current from now on. Resolves once it is first filled, or has failed to be. */
  readonly follow: () => Promise<void>
  readonly close: () => void
}

const EVERYONE: ListOptions = { filter: { includeBackground: true }, page: { limit: 200 } }

export const createRoster = (paseo: () => Paseo): Roster => {
  const agents = new Map<string, Agent>()
  const listeners: Listener[] = []
  let following: Promise<void> | undefined
  let subscription: Listing['subscription']

  const note = (id: string, snapshot: Agent | null): Agent | null => {
    const before = agents.get(id)
    const agent = snapshot?.archived ? null : snapshot
    if (agent) agents.set(id, agent)
    else agents.delete(id)
    for (const listener of listeners) listener(id, agent, before)
    return agent
  }

  const refresh = async (id: string): Promise<Agent | null> => {
    const reply = await replyTo(paseo().agents.ref(id).refresh()).catch((error: unknown) => {
      if (/agent not found/i.test(messageOf(error))) return null
      throw error
    })
    const agent = agentIn(fields(reply).agent)
    if (reply !== null && agent === null) throw new Error('Paseo sent an unreadable agent.')
    return note(id, agent)
  }

  /** Visits a page as soon as it comes, so that it cannot overwrite a later update. */
  const walk = async (
    page: unknown,
    options: ListOptions,
    visit: (agent: Agent) => void,
  ): Promise<void> => {
    const { entries, pageInfo } = fields(page)
    records(entries)
      .flatMap(({ agent }) => agentIn(agent) ?? [])
      .forEach(visit)
    const cursor = fields(pageInfo).hasMore === true && text(fields(pageInfo).nextCursor)
    if (!cursor) return
    const next = await paseo().agents.list({ ...options, page: { ...options.page, cursor } })
    await walk(next, options, visit)
  }

  const fill = (page: unknown): Promise<void> =>
    walk(page, EVERYONE, (agent) => note(agent.id, agent))

  const update = (message: unknown): void => {
    const { type, payload } = fields(message)
    if (type !== 'agent_update') return
    const agent = agentIn(fields(payload).agent)
    const removed = text(fields(payload).agentId)
    if (agent) note(agent.id, agent)
    // An agent also leaves a list by ceasing to fit its filter.
    else if (removed) detach(refresh(removed))
  }

  const subscribe = async (): Promise<void> => {
    close()
    const first = await paseo().agents.list({ ...EVERYONE, subscribe: {} })
    const filled = fill(first)
    subscription = first.subscription
    subscription?.subscribe({ snapshot: (page) => detach(fill(page)), update })
    await filled
  }

  const close = (): void => {
    if (subscription) detach(subscription.release())
    subscription = undefined
  }

  return {
    get: (id) => agents.get(id),
    all: () => [...agents.values()],
    refresh,
    list: async (filter) => {
      const options = { ...EVERYONE, filter: { ...EVERYONE.filter, ...filter } }
      const found: Agent[] = []
      await walk(await paseo().agents.list(options), options, (agent) => found.push(agent))
      return found
    },
    listen: (listener) => void listeners.push(listener),
    follow: () =>
      (following ??= subscribe().catch((error: unknown) => {
        following = undefined
        log(error)
      })),
    close,
  }
}
