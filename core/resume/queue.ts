// Agents that share a provider and model share a limit, so one tries first and the rest follow.
import { SECOND } from '../time/units.ts'
import type { QueueNews, ResumeEffect, ResumeEvent } from './events.ts'
import { causeOf } from './policy.ts'
import type { Phase, TurnEnd } from './state.ts'

const PROBE = 30 * SECOND
const SPACING = 5 * SECOND

/**
 * What stands between a lane's agents and their provider, because of agent `by`, until when.
 * `probing`: it went first. `flowing`: the provider serves again. `shut`: it is limited again.
 */
export interface Gate {
  readonly kind: 'probing' | 'flowing' | 'shut'
  readonly by: string
  readonly until: number
}

/** What happens to the agent at the head of a lane. */
export type Passage =
  | { readonly kind: 'go'; readonly gate: Gate }
  | { readonly kind: 'hold' | 'defer'; readonly until: number }

/** Decides for the agent at the head of a lane. A null gate is open. */
export const approach = (gate: Gate | null, agent: string, now: number): Passage => {
  const behind = gate?.by === agent ? null : gate
  if (behind && now < behind.until)
    return { kind: behind.kind === 'shut' ? 'defer' : 'hold', until: behind.until }
  return behind && behind.kind !== 'shut'
    ? { kind: 'go', gate: { kind: 'flowing', by: agent, until: now + SPACING } }
    : { kind: 'go', gate: { kind: 'probing', by: agent, until: now + PROBE } }
}

/** A lane's gate, after news of one of its agents. */
export const gateAfter = (
  gate: Gate | null,
  agent: string,
  news: QueueNews,
  now: number,
): Gate | null => {
  if (news.kind === 'limited') return { kind: 'shut', by: agent, until: news.until }
  if (gate?.by !== agent || gate.kind === 'flowing' || news.kind === 'joined') return gate
  return news.kind === 'left' ? null : { kind: 'flowing', by: agent, until: now + SPACING }
}

const tell = ({ provider, model }: TurnEnd, news: QueueNews): readonly ResumeEffect[] => [
  { kind: 'queue', lane: JSON.stringify([provider, model]), news },
]

const isActive = (phase: Phase): phase is Extract<Phase, { wait: unknown }> => 'wait' in phase

/** What one step of an agent means for its lane. */
export const queueEffects = (
  before: Phase,
  after: Phase,
  event: ResumeEvent,
): readonly ResumeEffect[] => {
  if (!isActive(before)) return []
  if (isActive(after) && after.end.id === before.end.id) {
    const joined = before.kind === 'waiting' && !before.queued && 'queued' in after && after.queued
    if (before.kind === 'sending' && after.kind === 'waiting')
      return tell(before.end, { kind: 'left' })
    return joined ? tell(before.end, { kind: 'joined' }) : []
  }
  const limited =
    before.kind !== 'waiting' && after.kind === 'waiting' && causeOf(after.end.ending) === 'limit'
  if (limited) return tell(before.end, { kind: 'limited', until: after.wait.until })
  const progressed =
    event.kind === 'progressed' || (event.kind === 'ended' && event.end.ending.kind === 'finished')
  return tell(before.end, { kind: progressed ? 'progressed' : 'left' })
}
