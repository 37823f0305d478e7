import type { Conversation, RecapSettings } from '../../../../core/public.ts'
import { PARENT_LABEL, type Agent } from '../daemon/agent.ts'
import type { Daemon } from '../daemon/daemon.ts'
import type { Roster } from '../daemon/roster.ts'
import { readTimeline, type Entry } from '../daemon/timeline.ts'

/** Enough rows for most recaps. */
const FIRST_PAGE = 200

/** Its workspace can hide an agent too, which only a listing shows. Few agents are open at once. */
const isHidden = async (roster: Roster, { id, status, background }: Agent): Promise<boolean> => {
  if (background || status !== 'idle') return background
  const shown = await roster.list({ includeBackground: false, statuses: ['idle', 'error'] })
  return !shown.some((agent) => agent.id === id)
}

/** Who is waiting for a recap. */
export interface Audience {
  /** The user asked for this one. */
  readonly isAsked: boolean
  readonly hasApp: boolean
}

/** Returns what reads an agent as it is now. Our prompts are left out, as the user did not write them. */
export const createConversationReader = (
  { paseo, roster }: Daemon,
  isOurs: (entry: Entry) => boolean,
): ((id: string, settings: RecapSettings, audience: Audience) => Promise<Conversation>) => {
  const isUsers = (entry: Entry): boolean => entry.item.kind === 'user' && !isOurs(entry)
  /** A first request states the goal, and is soon out of a tail's reach, so it is read once and kept. */
  const firstRequests = new Map<string, Entry>()
  roster.listen((id, agent) => agent ?? firstRequests.delete(id))

  const readEntries = async (id: string, messages: number): Promise<readonly Entry[]> => {
    const first = firstRequests.get(id)
    const isEnough = (tail: readonly Entry[]): boolean => tail.filter(isUsers).length >= messages
    const entries = await readTimeline(paseo(), id, first ? FIRST_PAGE : 0, isEnough)
    const earliest = entries.find(isUsers)
    if (!first && earliest) firstRequests.set(id, earliest)
    const isCut = first && JSON.stringify(first.item) !== JSON.stringify(earliest?.item)
    return isCut ? [first, ...entries] : entries
  }

  return async (id, { exchanges, startAfter }, { isAsked, hasApp }) => {
    const agent = await roster.refresh(id)
    if (agent === null) throw new Error('the agent is archived or deleted')
    // Reading a closed agent starts its provider, which only the user's request is worth.
    const mayRead = isAsked || agent.status !== 'closed'
    const entries = mayRead ? await readEntries(id, Math.max(exchanges, startAfter)) : []
    const children = roster.all().filter(({ labels }) => labels[PARENT_LABEL] === id)

    const { provider, model, cwd, title, awaitingUser } = agent
    return {
      provider,
      model,
      cwd,
      title,
      awaitingUser,
      unwatched: !hasApp,
      background: await isHidden(roster, agent),
      items: entries.filter((entry) => !isOurs(entry)).map(({ item }) => item),
      running: agent.status === 'running',
      compacting: entries.at(-1)?.loading,
      subagent: PARENT_LABEL in agent.labels,
      subagentsRunning: children.some(({ status }) => status === 'running' || status === 'opening'),
    }
  }
}
