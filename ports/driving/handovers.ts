import * as E from 'fp-ts/lib/Either.js'
import * as t from 'io-ts'
import type { Creation, HandoverResult, ResumeEvent, ResumeState } from '../../core/index.ts'
import type { AgentHost } from '../driven/agent-host.ts'
import type { Call } from './attempt.ts'

/** A request to give a stopped turn's work to a new agent. */
export interface Handover {
  readonly source: string
  /** The id of the turn that the user was looking at. */
  readonly turn: string
  /** Their waits end with the source's. */
  readonly subagents: readonly string[]
  /** Starts the new agent. `key` names this attempt. A rejection leaves the outcome unknown. */
  readonly create: (key: string) => Promise<Creation>
}

type Tell = (agent: string, event: ResumeEvent) => Promise<ResumeState>

/** A host written in plain JavaScript can resolve to anything. */
const HasKind = t.type({ kind: t.keyof({ created: null, failed: null, unknown: null }) })
const NO_ANSWER: Creation = { kind: 'unknown', error: '`create` did not resolve to a Creation' }

const refused = (why: Extract<HandoverResult, { why: unknown }>['why']): HandoverResult => ({
  kind: 'refused',
  why,
})

/** Runs handovers: suspend every wait, see that on disk, look at the source, and only then create. */
export const handoversOf = (
  tell: Tell,
  isSaved: (agent: string) => boolean,
  host: AgentHost,
  call: Call,
): ((handover: Handover) => Promise<HandoverResult>) => {
  const involved = new Set<string>()

  const run = async ({ source, turn, subagents, create }: Handover): Promise<HandoverResult> => {
    const state = await tell(source, { kind: 'suspend' })
    const { phase } = state
    if (phase.kind === 'sending') return refused('busy')
    if (phase.kind === 'waiting') return refused('unsaved')
    if (!('held' in phase) || phase.end.id !== turn) return refused('moved-on')

    const others = await Promise.all(subagents.map((agent) => tell(agent, { kind: 'suspend' })))
    if (others.some((other) => other.phase.kind === 'sending')) return refused('busy')
    const isPutAside = (each: ResumeState) => each.phase.kind !== 'waiting' && isSaved(each.agent)
    if (![state, ...others].every(isPutAside)) return refused('unsaved')

    const look = await call(() => host.look(source, phase.end))
    if (E.isLeft(look)) return { kind: 'failed', error: look.left }
    if (look.right.since !== 'nothing' || look.right.status === 'archived')
      return refused('moved-on')
    if (look.right.status !== 'idle') return refused('busy')

    const creation = await call(
      () => create(`turnkeeper:${source}:${turn}:${state.round}`),
      600_000,
    )
    if (E.isLeft(creation)) return { kind: 'unknown', error: creation.left }
    return HasKind.is(creation.right) ? creation.right : NO_ANSWER
  }

  return async (handover) => {
    const agents = [handover.source, ...handover.subagents]
    if (agents.some((agent) => involved.has(agent))) return refused('under-way')
    for (const agent of agents) involved.add(agent)

    const result = await run(handover)
    const outcome = result.kind === 'refused' ? 'failed' : result.kind
    await Promise.all(agents.map((agent) => tell(agent, { kind: 'handover-ended', outcome })))
    for (const agent of agents) involved.delete(agent)
    return result
  }
}
