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

/** An agent as it is now. Our resume prompts are left out, as the user did not write them. */
export const readConversation = async (
  { paseo, roster }: Daemon,
  id: string,
  { exchanges, startAfter }: RecapSettings,
  isOurs: (entry: Entry) => boolean,
  { isAsked, hasApp }: Audience,
): Promise<Conversation> => {
  const agent = await roster.refresh(id)
  if (agent === null) throw new Error('the agent is archived or deleted')

  const messages = Math.max(exchanges, startAfter)
  const isUsers = (entry: Entry): boolean => entry.item.kind === 'user' && !isOurs(entry)
  const isEnough = (tail: readonly Entry[]): boolean => tail.filter(isUsers).length >= messages
  // Reading a closed agent starts its provider, which only the user's request is worth.
  const mayRead = isAsked || agent.status !== 'closed'
  const entries = mayRead ? await readTimeline(paseo(), id, FIRST_PAGE, isEnough) : []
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
