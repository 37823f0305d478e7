// What the apps show of one agent.
import { redact, standingOf } from '../../../../core/public.ts'
import type { GuardSituation, ResumeState, TurnEnd } from '../../../../core/public.ts'
import { causeOf, causeWords, heldUntil, resumeAllAction } from '../../../../ports/host.ts'
import { standingSentence } from '../../../../ports/host.ts'
import type { Card } from '../../shared/resume.ts'
import { errorOf, PARENT_LABEL, type Agent } from '../daemon/agent.ts'
import type { LastTurn } from './verdicts.ts'

/** All that is known of an agent besides its snapshot. */
export interface Known {
  readonly state?: ResumeState | undefined
  /** The limit that its own process is waiting out. */
  readonly retrying?: TurnEnd | null
  readonly last?: LastTurn
}

type Part = Pick<Card, 'status' | 'at' | 'summary'> & Partial<Card>

const UNANSWERED = 'It was closed before you answered. Write to it to go on.'

const stopOf = (
  agent: Agent,
  state: ResumeState,
  error: string | null,
  situation: GuardSituation,
): Part | null => {
  const { settings, now } = situation
  const standing = standingOf(state, now, agent.model)
  if (!standing || (agent.status === 'running' && standing.status !== 'handing-over')) return null
  const { end, ...rest } = standing
  const summary = standingSentence(state, settings)
  // A summary that gives a reason, such as a handover in doubt, already says enough.
  const isBare = summary === causeWords(end.ending).title
  const handedOver = state.handedOver && standing.status === 'stopped' && isBare
  return {
    ...rest,
    until: rest.until && (heldUntil(state, rest.until, situation) ?? rest.until),
    turn: end.id,
    at: end.at,
    summary: handedOver ? `${summary} · handed over, so another agent may have this work` : summary,
    handedOver,
    // A limit's own words would repeat its time in the daemon's zone.
    detail: causeOf(end.ending) === 'limit' ? null : error,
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
const newsOf = (agent: Agent, last: LastTurn | undefined, error: string | null): Part | null => {
  const { attention, awaitingUser, background, labels, status, spokenAt } = agent
  const at = Math.max(last?.end.at ?? 0, spokenAt)
  const asking = { status: 'needs-you', at, summary: 'Waiting for your answer' } as const
  if (awaitingUser) return asking
  if (last?.isAsking && status !== 'running') return { ...asking, detail: UNANSWERED }
  if (status === 'running' || background || PARENT_LABEL in labels) return null
  if (attention === 'error') {
    const summary = causeWords(last?.end.ending ?? 'other').title
    return { status: 'needs-you', at, summary, detail: error }
  }
  if (attention !== 'finished' || (last && last.end.ending.kind !== 'finished')) return null
  return last?.question
    ? { status: 'needs-you', at, summary: 'Asked a question', detail: last.question }
    : { status: 'finished', at, summary: last?.wasUnattended ? 'Resumed and finished' : 'Finished' }
}

export const cardOf = (
  agent: Agent,
  { state, retrying, last: latest }: Known,
  situation: GuardSituation,
): Card | null => {
  const last = latest && latest.end.at >= agent.spokenAt ? latest : undefined
  const error = errorOf(agent) ?? last?.error ?? null
  const part =
    (retrying && retryOf(retrying)) ??
    (state && stopOf(agent, state, error, situation)) ??
    (state?.handedOver ? null : newsOf(agent, last, error))
  return (
    part && {
      agentId: agent.id,
      workspaceId: agent.workspaceId,
      title: redact(agent.title),
      provider: agent.provider,
      turn: '',
      detail: null,
      cutOff: false,
      handedOver: false,
      inResumeAll: false,
      actions: [],
      until: null,
      renewal: null,
      ...part,
    }
  )
}
