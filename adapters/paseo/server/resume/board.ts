import { redact, standingOf, standingSentence, type ResumeState } from '../../../../core/index.ts'
import { systemClock as clock } from '../../../node/index.ts'
import type { Card } from '../../shared/resume.ts'
import type { Agent } from '../daemon/agent.ts'
import { createFeed, type Feed } from '../daemon/feed.ts'
import type { Roster } from '../daemon/roster.ts'

/** The stopped and waiting agents, kept the same on every connected app. */
export interface Board extends Pick<Feed<Card>, 'warn' | 'watch'> {
  readonly show: (state: ResumeState) => void
  readonly states: () => readonly ResumeState[]
}

const cardOf = (state: ResumeState | undefined, agent: Agent | undefined): Card | null => {
  const standing = state && standingOf(state, clock.now(), agent?.model)
  if (!standing || !agent) return null
  if (agent.status === 'running' && standing.status !== 'handing-over') return null
  const { end, ...rest } = standing
  return {
    ...rest,
    agentId: agent.id,
    workspaceId: agent.workspaceId,
    title: redact(agent.title),
    provider: agent.provider,
    turn: end.id,
    stoppedAt: end.at,
    summary: standingSentence(state),
    cutOff: end.ending.kind === 'cut-off',
  }
}

export const createBoard = (roster: Roster): Board => {
  const states = new Map<string, ResumeState>()
  const { update, warn, watch } = createFeed((id) => cardOf(states.get(id), roster.get(id)))

  roster.listen(update)
  return {
    warn,
    watch,
    show: (state) => {
      if (state.phase.kind === 'idle') states.delete(state.agent)
      else states.set(state.agent, state)
      update(state.agent)
    },
    states: () => [...states.values()],
  }
}
