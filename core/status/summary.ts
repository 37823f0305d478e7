// Where each agent stands, as every process leaves it in the shared folder.
import * as t from 'io-ts'
import { Finite, nullable, oneOf } from '../data/codecs.ts'
import { storedFormat, type Format } from '../data/format.ts'
import { isSpending } from '../quota/guards.ts'
import { line } from '../recap/prose.ts'
import { pendingWait, type ResumeState } from '../resume/state.ts'
import { causeWords } from '../text/causes.ts'
import type { Ending } from '../turn/ending.ts'

/** What needs the user most comes first. */
export const AGENT_STATES = [
  'needs-you',
  'stranded',
  'stopped',
  'waiting',
  'running',
  'finished',
] as const

/** `waiting`: a live process will resume it. `stranded`: a wait with no process. */
export type AgentState = (typeof AGENT_STATES)[number]

/** One agent in one line. Its texts are free of secrets and control characters. */
export interface AgentSummary {
  readonly id: string
  readonly host: string
  readonly cwd: string
  readonly provider: string
  readonly model: string
  readonly account: string
  readonly state: AgentState
  readonly task: string
  /** Its question, or why it stopped. May be empty. */
  readonly detail: string
  /** When its wait ends, in epoch milliseconds. */
  readonly resumeAt: number | null
  /** When it last did something, in epoch milliseconds. */
  readonly at: number
  /** The id of its CLI's own session, where that is not `id`. */
  readonly session: string | null
  /** Other sessions that have done part of its work, and are not agents of their own. */
  readonly earlier: readonly string[]
  /** Names the process that has it open. Null if none has. */
  readonly owner: string | null
  /** Its wait ends with that process, so it is never stranded. */
  readonly losesWait?: boolean
}

/** What an agent is doing, or how its last turn ended. */
export type Activity =
  | { readonly kind: 'running' | 'asking' }
  | { readonly kind: 'ended'; readonly ending: Ending; readonly question: string | null }

const OWN_WAIT = ", in its host's own wait"

/** An agent's state, from its last turn and, where turnkeeper follows it, from its wait. */
export const agentStateOf = (
  activity: Activity,
  resuming?: ResumeState,
): Pick<AgentSummary, 'state' | 'detail' | 'resumeAt'> => {
  const phase = resuming?.phase
  const plain = (state: AgentState, detail = '') => ({ state, detail, resumeAt: null })
  const wait = resuming && pendingWait(resuming)
  if (phase && 'end' in phase && phase.kind !== 'resumed') {
    const { ending } = phase.end
    const guard =
      phase.kind === 'waiting'
        ? isSpending(phase.heldBy ?? '') && phase.heldBy
        : phase.kind === 'offered' && phase.reason === 'held' && 'a guard'
    const detail = `${causeWords(ending).title}${guard ? `, held by ${guard}` : ''}`
    if (wait) return { state: 'waiting', detail, resumeAt: wait.until }
    if (ending.kind === 'stopped' && ending.retryAt !== undefined)
      return { state: 'waiting', detail: `${detail}${OWN_WAIT}`, resumeAt: ending.retryAt }
    if (phase.kind === 'offered' && phase.reason === 'handed-over')
      return plain('finished', 'Handed over')
    if (phase.kind !== 'sending') return plain('stopped', detail)
  }
  if (activity.kind === 'asking') return plain('needs-you')
  if (activity.kind !== 'ended' || phase?.kind === 'resumed' || phase?.kind === 'sending')
    return plain('running')

  const { ending, question } = activity
  if (ending.kind !== 'finished' && ending.kind !== 'awaiting-user')
    return plain('stopped', causeWords(ending).title)
  const asks = question !== null || ending.kind === 'awaiting-user'
  return plain(asks ? 'needs-you' : 'finished', line(question ?? '', 200))
}

/** What is left of a summary once no process has the agent open. */
export const ownerless = (summary: AgentSummary): AgentSummary => {
  const { state, detail } = summary
  const stopped = { ...summary, owner: null, state: 'stopped', resumeAt: null } as const
  if (state === 'running') return { ...stopped, detail: causeWords('cut-off').title }
  // A host's own wait ends with its process.
  if (state === 'waiting' && (summary.losesWait || detail.endsWith(OWN_WAIT)))
    return { ...stopped, detail: detail.replace(OWN_WAIT, '') }
  return { ...summary, owner: null, state: state === 'waiting' ? 'stranded' : state }
}

/** Orders a list: what needs the user first, and of those alike, the latest. */
export const byUrgency = (a: AgentSummary, b: AgentSummary): number =>
  AGENT_STATES.indexOf(a.state) - AGENT_STATES.indexOf(b.state) || b.at - a.at

/** How a summary is stored. */
export const summaryFormat: Format<AgentSummary> = storedFormat(
  1,
  t.intersection([
    t.type({
      ...{ id: t.string, host: t.string, cwd: t.string, task: t.string, detail: t.string },
      ...{ provider: t.string, model: t.string, account: t.string },
      state: oneOf(...AGENT_STATES),
      resumeAt: nullable(Finite),
      at: Finite,
      session: nullable(t.string),
      owner: nullable(t.string),
      earlier: t.readonlyArray(t.string),
    }),
    t.partial({ losesWait: t.boolean }),
  ]),
)

/** What one process asks of another that has an agent open, and that one's answer. */
export interface AgentRequest {
  readonly agent: string
  readonly owner: string
  readonly action: 'continue' | 'cancel'
  /** When it was made, in epoch milliseconds. */
  readonly at: number
  readonly answer: { readonly failed: boolean; readonly text: string } | null
}

/** How a request is stored. */
export const requestFormat: Format<AgentRequest> = storedFormat(
  1,
  t.type({
    agent: t.string,
    owner: t.string,
    action: oneOf('continue', 'cancel'),
    at: Finite,
    answer: nullable(t.type({ failed: t.boolean, text: t.string })),
  }),
)
