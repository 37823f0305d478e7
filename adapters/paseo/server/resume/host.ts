import type { Look } from '../../../../core/public.ts'
import type { AgentHost } from '../../../../ports/public.ts'
import type { Agent } from '../daemon/agent.ts'
import { inspectByCli, sendByCli } from '../daemon/cli.ts'
import type { Daemon } from '../daemon/daemon.ts'
import { readLastTurn, type Entry } from '../daemon/timeline.ts'
import type { Settings } from '../settings.ts'

/** Paseo's agents, reached through the API or else the command. */
export interface Host extends AgentHost {
  /** Whose message, if any, has reached the agent after a time. */
  readonly since: (agent: Agent, at: number) => Promise<Look['since']>
  /** The agents that we sent to, until the turn that this starts is heard of. */
  readonly prompted: Set<string>
}

const statusOf = ({ status, archived, awaitingUser }: Agent): Look['status'] => {
  if (archived) return 'archived'
  if (awaitingUser) return 'awaiting-user'
  return status === 'idle' || status === 'closed' ? 'idle' : 'running'
}

export const createHost = (
  daemon: Daemon,
  settings: Settings,
  isOurs: (entry: Entry) => boolean,
): Host => {
  const prompted = new Set<string>()

  const since: Host['since'] = async (agent, at) => {
    if (agent.spokenAt <= at) return 'nothing'
    if (!daemon.isConnected()) return 'other'
    const [message] = await readLastTurn(daemon.paseo(), agent.id)
    return message && isOurs(message) ? 'resume' : 'other'
  }

  return {
    since,
    prompted,
    deduplicates: daemon.isConnected,
    look: async (id, end) => {
      // The user may have turned resuming off during the wait.
      settings.refresh()
      const agent = await (daemon.isConnected()
        ? daemon.roster.refresh(id)
        : inspectByCli(daemon.home, id))
      if (agent === null) return { status: 'archived', since: 'nothing' }
      return { status: statusOf(agent), since: await since(agent, end.at) }
    },
    send: async (id, prompt, messageId) => {
      prompted.add(id)
      if (daemon.isConnected()) await daemon.paseo().agents.ref(id).send(prompt, { messageId })
      else await sendByCli(id, prompt)
    },
  }
}
