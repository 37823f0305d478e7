import { randomUUID } from 'node:crypto'
import type { HandoverChoice } from '../../../../core/public.ts'
import { handoverProblem } from '../../../../ports/host.ts'
import { awaitHandover, prepareHandover, startHandover } from '../../shared/handover.ts'
import { PARENT_LABEL, type Agent } from '../daemon/agent.ts'
import { detach, RPC_PATIENCE_MS, within } from '../daemon/calls.ts'
import { readOffers } from '../daemon/providers.ts'
import { readTimeline, type Entry } from '../daemon/timeline.ts'
import type { Plugin } from '../plugin.ts'
import { say } from '../resume/board.ts'
import { createTarget } from './create.ts'
import { serveDrafts } from './drafts.ts'

/** An agent's subagents, and theirs. */
const descendants = (root: string, agents: readonly Agent[]): readonly string[] => {
  const family = new Set([root])
  for (const parent of family)
    for (const { id, labels } of agents) if (labels[PARENT_LABEL] === parent) family.add(id)
  return [...family].slice(1)
}

export const serveHandovers = (plugin: Plugin, isOurs: (entry: Entry) => boolean): void => {
  const { daemon, engine, started } = plugin
  const drafts = serveDrafts(plugin)
  const tickets = new Map<string, Promise<string>>()

  const sourceOf = async (id: string): Promise<Agent> => {
    await started
    const source = await daemon.roster.refresh(id)
    if (source === null) throw new Error('The agent is archived or deleted.')
    return source
  }

  const briefFor = async ({ id, provider }: Agent): Promise<string> => {
    const entries = await readTimeline(daemon.paseo(), id, 0)
    const word = id.replace(/[^\w-]/g, '')
    const commands = [`logs ${word} --tail 200`, `logs ${word}`, `inspect ${word} --json`]
    const items = entries.filter((entry) => !isOurs(entry)).map(({ item }) => item)
    return engine.brief(id, { provider, items, commands: commands.map((each) => `paseo ${each}`) })
  }

  const handOver = async (id: string, turn: string, choice: HandoverChoice): Promise<string> => {
    const source = await sourceOf(id)
    const { providers, family } = await readOffers(daemon, source)
    const result = await engine.handOver({
      source: id,
      turn,
      subagents: descendants(id, await daemon.roster.list()),
      from: { ...source, family },
      providers,
      choice,
      create: (key) => createTarget(daemon, source, choice, key),
    })
    if (result.kind !== 'created') throw new Error(handoverProblem(result))
    const label = providers.find((each) => each.id === choice.provider)?.label ?? choice.provider
    say(daemon, id, { text: `Handed over to ${label}`, at: null })
    drafts.discard(id)
    return result.agent
  }

  daemon.answer(prepareHandover, async ({ agentId }) => {
    const source = await sourceOf(agentId)
    const [brief, offers] = await Promise.all([briefFor(source), readOffers(daemon, source)])
    // Reading the chat opened the agent, and only an open one shows all of its mode.
    const from = { ...(await sourceOf(agentId)), family: offers.family }
    const targets = await engine.targets(from, offers.providers)
    return { brief, targets, draft: await drafts.load(agentId) }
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
