import type { Look, Workspace } from '../../../../core/public.ts'
import type { AgentHost, Describe } from '../../../../ports/public.ts'
import { readWorkspace } from '../../../node/index.ts'
import { agentIn, type Agent } from '../daemon/agent.ts'
import { inspectByCli, readRecord, sendByCli } from '../daemon/cli.ts'
import type { Daemon } from '../daemon/daemon.ts'
import { readLastTurn, type Entry } from '../daemon/timeline.ts'
import type { Settings } from '../settings.ts'

/** Paseo's agents, reached through the API or else the command. */
export interface Host extends AgentHost {
  /** Whose message, if any, has reached the agent after a time. */
  readonly since: (agent: Agent, at: number) => Promise<Look['since']>
  /** The agents that we sent to, until the turn that this starts is heard of. */
  readonly prompted: Set<string>
  readonly describe: Describe
  readonly workspace: (id: string) => Promise<Workspace | null>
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

  /** After a quiet restart the roster is empty, and only Paseo's record knows the agent. */
  const find = async (id: string): Promise<Agent | null> =>
    daemon.roster.get(id) ??
    (daemon.isConnected() ? daemon.roster.refresh(id) : agentIn(await readRecord(daemon.home, id)))

  // Plugins are not told whether Paseo can queue a message. None from before pushes can.
  let mayQueue = daemon.notifications !== undefined

  /** Queued, it cannot interrupt a message that the user sent just after the last look. */
  const sendByApi = async (id: string, prompt: string, messageId: string): Promise<void> => {
    const agent = daemon.paseo().agents.ref(id)
    if (!mayQueue) return agent.send(prompt, { messageId })
    try {
      await agent.send(prompt, { messageId, activeTurnBehavior: 'queue' })
    } catch (refusal) {
      // Under the same id, this does nothing if the first did arrive.
      await agent.send(prompt, { messageId }).catch(() => {
        throw refusal
      })
      mayQueue = false
    }
  }

  return {
    workspace: async (id) => {
      const agent = await find(id)
      return agent && readWorkspace(agent.cwd)
    },
    describe: async (id) => {
      const agent = await find(id)
      if (!agent || agent.background) return null
      const { cwd, title, sessions } = agent
      // Last comes the provider's id, by which its own transcript is known to be this agent's.
      return { host: 'paseo', cwd, title, session: sessions.at(-1) }
    },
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
      if (daemon.isConnected()) await sendByApi(id, prompt, messageId)
      else await sendByCli(id, prompt)
    },
  }
}
