// What the apps show of one agent.
import { redact, standingOf } from '../../../../core/public.ts'
import type { GuardSituation, ResumeState, TurnEnd } from '../../../../core/public.ts'
import { causeOf, causeWords, heldUntil, resumeAllAction } from '../../../../ports/host.ts'
import { safeLine, standingSentence } from '../../../../ports/host.ts'
import type { Card } from '../../shared/resume.ts'
import { PARENT_LABEL, type Agent } from '../daemon/agent.ts'

/** An agent's last turn, if it ended while the plugin was running. */
export interface LastTurn {
  readonly end: TurnEnd
  /** The question that it closed on. */
  readonly question: string | null
  /** A resume began it. */
  readonly wasUnattended: boolean
}

/** All that is known of an agent besides its snapshot. */
export interface Known {
  readonly state?: ResumeState | undefined
  /** The limit that its own process is waiting out. */
  readonly retrying?: TurnEnd | null
  readonly last?: LastTurn
}

type Part = Pick<Card, 'status' | 'at' | 'summary'> & Partial<Card>

/** The lines after the first are a dead process's stderr. */
const errorOf = ({ lastError }: Agent): string | null =>
  lastError ? safeLine(lastError.split('\n', 1).join(), 240) : null

const stopOf = (agent: Agent, state: ResumeState, situation: GuardSituation): Part | null => {
  const { settings, now } = situation
  const standing = standingOf(state, now, agent.model)
  if (!standing || (agent.status === 'running' && standing.status !== 'handing-over')) return null
  const { end, ...rest } = standing
  return {
    ...rest,
    until: rest.until && (heldUntil(state, rest.until, situation) ?? rest.until),
    turn: end.id,
    at: end.at,
    summary: standingSentence(state, settings),
    // A limit's own words would repeat its time in the daemon's zone.
    detail: causeOf(end.ending) === 'limit' ? null : errorOf(agent),
    cutOff: end.ending.kind === 'cut-off',
    inResumeAll: resumeAllAction(state, now) !== null,
  }
}

const retryOf = ({ at, ending }: TurnEnd): Part => ({
  status: 'retrying',
  at,
  summary: causeWords(ending).title,
  until: ending.kind === 'stopped' ? (ending.stop.reset?.at ?? null) : null,
})

/** What has happened that the user has not looked at. A subagent reports to its parent instead. */
const newsOf = (agent: Agent, last: LastTurn | undefined): Part | null => {
  const { attention, awaitingUser, background, labels, status, spokenAt } = agent
  const at = Math.max(last?.end.at ?? 0, spokenAt)
  if (awaitingUser) return { status: 'needs-you', at, summary: 'Waiting for your answer' }
  if (status === 'running' || background || PARENT_LABEL in labels) return null
  if (attention === 'error') {
    const summary = causeWords(last?.end.ending ?? 'other').title
    return { status: 'needs-you', at, summary, detail: errorOf(agent) }
  }
  if (attention !== 'finished' || (last && last.end.ending.kind !== 'finished')) return null
  return last?.question
    ? { status: 'needs-you', at, summary: 'Asked a question', detail: last.question }
    : { status: 'finished', at, summary: last?.wasUnattended ? 'Resumed and finished' : 'Finished' }
}

export const cardOf = (
  agent: Agent,
  { state, retrying, last }: Known,
  situation: GuardSituation,
): Card | null => {
  const part =
    (retrying && retryOf(retrying)) ??
    (state && stopOf(agent, state, situation)) ??
    (state?.handedOver ? null : newsOf(agent, last))
  return (
    part && {
      agentId: agent.id,
      workspaceId: agent.workspaceId,
      title: redact(agent.title),
      provider: agent.provider,
      turn: '',
      detail: null,
      cutOff: false,
      inResumeAll: false,
      actions: [],
      until: null,
      renewal: null,
      ...part,
    }
  )
}
