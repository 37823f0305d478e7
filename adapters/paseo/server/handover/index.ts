import { randomUUID } from 'node:crypto'
import { choiceProblem, handoverProblem, type HandoverChoice } from '../../../../core/index.ts'
import { awaitHandover, prepareHandover, startHandover } from '../../shared/handover.ts'
import { PARENT_LABEL, type Agent } from '../daemon/agent.ts'
import { detach, RPC_PATIENCE_MS, within } from '../daemon/calls.ts'
import type { Daemon } from '../daemon/daemon.ts'
import type { Recaps } from '../recap/index.ts'
import type { Resuming } from '../resume/index.ts'
import { createTarget } from './create.ts'
import { briefFor, targetsIn } from './proposal.ts'

/** An agent's subagents, and theirs. */
const descendants = (root: string, agents: readonly Agent[]): readonly string[] => {
  const family = new Set([root])
  for (const parent of family)
    for (const { id, labels } of agents) if (labels[PARENT_LABEL] === parent) family.add(id)
  return [...family].slice(1)
}

export const serveHandovers = (daemon: Daemon, resuming: Resuming, recaps: Recaps): void => {
  const tickets = new Map<string, Promise<string>>()

  const sourceOf = async (id: string): Promise<Agent> => {
    await resuming.ready
    const source = await daemon.roster.refresh(id)
    if (source === null) throw new Error('The agent is archived or deleted.')
    return source
  }

  const handOver = async (id: string, turn: string, choice: HandoverChoice): Promise<string> => {
    const source = await sourceOf(id)
    const targets = (await targetsIn(daemon, resuming, source.cwd))(source)
    const problem = choiceProblem(targets, choice)
    if (problem !== null) throw new Error(problem)

    const stopped = await resuming.resumer.stateOf(id)
    const result = await resuming.resumer.handOver({
      source: id,
      turn,
      subagents: descendants(id, await daemon.roster.list()),
      create: (key) => createTarget(daemon, source, choice, key),
    })
    if (result.kind !== 'created') throw new Error(handoverProblem(result))
    const label = targets.find((each) => each.id === choice.provider)?.label ?? choice.provider
    recaps.handedOver(stopped, result.agent, label)
    resuming.say(id, { text: `Handed over to ${label}`, at: null })
    return result.agent
  }

  daemon.answer(prepareHandover, async ({ agentId }) => {
    const [source, recap] = await Promise.all([sourceOf(agentId), recaps.latest(agentId)])
    const [brief, targetsFor] = await Promise.all([
      briefFor(daemon, resuming, source, recap),
      targetsIn(daemon, resuming, source.cwd),
    ])
    // Reading the chat opened the agent, and only an open one shows all of its mode.
    return { brief, targets: targetsFor(await sourceOf(agentId)) }
  })

  daemon.answer(startHandover, ({ agentId, turn, choice }) => {
    const ticket = randomUUID()
    const work = handOver(agentId, turn, choice)
    detach(work)
    tickets.set(ticket, work)
    return { ticket }
  })

  daemon.answer(awaitHandover, async ({ ticket }) => {
    const work = tickets.get(ticket)
    if (!work) throw new Error(handoverProblem({ kind: 'unknown', error: 'the plugin restarted' }))
    return { created: await within(RPC_PATIENCE_MS, work) }
  })
}
