import { approach, gateAfter } from '../../core/index.ts'
import type { Gate, QueueNews, ResumeEvent } from '../../core/index.ts'
import type { Clock } from '../driven/clock.ts'
import type { Agenda } from './agenda.ts'

interface Lane {
  gate: Gate | null
  /** Agents that are due, first come first. */
  readonly line: Set<string>
}

export type Lanes = (name: string, agent: string, news: QueueNews) => void

/** Keeps the lines of due agents, and moves them on as core's gates allow. */
export const lanesOf = (
  clock: Clock,
  agenda: Agenda,
  tell: (agent: string, event: ResumeEvent) => void,
): Lanes => {
  const lanes = new Map<string, Lane>()

  const advance = (name: string, lane: Lane): void => {
    const now = clock.now()
    for (const agent of lane.line) {
      const passage = approach(lane.gate, agent, now)
      if (passage.kind === 'hold') break
      lane.line.delete(agent)
      if (passage.kind === 'go') lane.gate = passage.gate
      tell(
        agent,
        passage.kind === 'go' ? { kind: 'admitted' } : { kind: 'deferred', until: passage.until },
      )
    }
    const until = lane.gate && lane.gate.until > now ? lane.gate.until : null
    if (until === null) lanes.delete(name)
    agenda.set(`lane ${name}`, until, () => advance(name, lane))
  }

  return (name, agent, news) => {
    const lane = lanes.get(name) ?? { gate: null, line: new Set<string>() }
    lanes.set(name, lane)
    if (news.kind === 'joined') lane.line.add(agent)
    else lane.line.delete(agent)
    lane.gate = gateAfter(lane.gate, agent, news, clock.now())
    advance(name, lane)
  }
}
