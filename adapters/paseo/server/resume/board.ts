import { standingOf, standingSentence, type ResumeState } from '../../../../core/index.ts'
import { systemClock as clock } from '../../../node/index.ts'
import type { BoardEvent, Card } from '../../shared/resume.ts'
import type { Agent } from '../daemon/agent.ts'
import type { Stream } from '../daemon/api.ts'
import { detach } from '../daemon/calls.ts'
import type { Roster } from '../daemon/roster.ts'

/** The stopped and waiting agents, kept the same on every connected app. */
export interface Board {
  readonly show: (state: ResumeState) => void
  readonly warn: (problem: string) => void
  readonly states: () => readonly ResumeState[]
  readonly watch: (stream: Stream<BoardEvent>) => void
}

const cardOf = (state: ResumeState | undefined, agent: Agent | undefined): Card | null => {
  const standing = state && standingOf(state, clock.now())
  if (!standing || !agent) return null
  if (standing.status === 'stopped' && agent.status === 'running') return null
  const { end, ...rest } = standing
  return {
    ...rest,
    agentId: agent.id,
    workspaceId: agent.workspaceId,
    title: agent.title,
    provider: agent.provider,
    turn: end.id,
    stoppedAt: end.at,
    summary: standingSentence(state),
    cutOff: end.ending.kind === 'cut-off',
  }
}

export const createBoard = (roster: Roster): Board => {
  const states = new Map<string, ResumeState>()
  /** Each card as it was last sent. */
  const sent = new Map<string, string>()
  const watchers = new Set<Stream<BoardEvent>>()
  let problem: string | null = null

  const card = (id: string): Card | null => cardOf(states.get(id), roster.get(id))

  const push = (streams: Iterable<Stream<BoardEvent>>, news: Partial<BoardEvent>): void => {
    const event = { now: clock.now(), whole: false, cards: [], gone: [], problem, ...news }
    for (const stream of streams) detach(stream.push(event))
  }

  const update = (id: string): void => {
    const next = card(id)
    const json = next ? JSON.stringify(next) : undefined
    if (json === sent.get(id)) return
    if (json) sent.set(id, json)
    else sent.delete(id)
    push(watchers, next ? { cards: [next] } : { gone: [id] })
  }

  roster.listen(update)
  return {
    show: (state) => {
      if (state.phase.kind === 'idle') states.delete(state.agent)
      else states.set(state.agent, state)
      update(state.agent)
    },
    warn: (latest) => {
      problem = latest
      push(watchers, {})
    },
    states: () => [...states.values()],
    watch: (stream) => {
      if (stream.signal.aborted) return
      watchers.add(stream)
      stream.signal.addEventListener('abort', () => watchers.delete(stream))
      push([stream], { whole: true, cards: [...states.keys()].flatMap((id) => card(id) ?? []) })
    },
  }
}
