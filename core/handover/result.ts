import * as E from 'fp-ts/lib/Either.js'
import { line } from '../recap/prose.ts'
import type { Look } from '../resume/events.ts'
import type { ResumeState, TurnEnd } from '../resume/state.ts'

/** What came of asking a host for a new agent. `failed` only when there certainly is none. */
export type Creation =
  | { readonly kind: 'created'; readonly agent: string }
  | { readonly kind: 'failed' | 'unknown'; readonly error: string }

/** How a handover ended. When it is `refused`, the host was never asked. */
export type HandoverResult =
  | Creation
  | { readonly kind: 'refused'; readonly why: 'under-way' | 'moved-on' | 'busy' | 'unsaved' }
  | { readonly kind: 'refused'; readonly why: 'choice'; readonly problem: string }

const REFUSALS = {
  'under-way': 'A handover of this work is already under way.',
  'moved-on': 'The agent has moved on, or did not stop, so there is nothing to hand over.',
  busy: 'The agent or one of its subagents is busy. Try again in a moment.',
  unsaved: 'The wait could not be put aside on disk, so no agent was started.',
}

/** Why a handover did not succeed, in words for the user. */
export const handoverProblem = (result: Exclude<HandoverResult, { kind: 'created' }>): string => {
  if (result.kind === 'refused')
    return result.why === 'choice' ? result.problem : REFUSALS[result.why]
  const error = line(result.error, 300)
  return result.kind === 'failed'
    ? `No agent was started: ${error}`
    : `The new agent may have started, so check before you send again: ${error}`
}

type Refusal = Extract<HandoverResult, { kind: 'refused' }>
type Suspended = { readonly state: ResumeState; readonly isSaved: boolean }

/** The turn to hand over, if it and every subagent's wait are durably put aside. */
export const suspendedTurn = (
  turn: string,
  source: Suspended,
  subagents: readonly Suspended[],
): E.Either<HandoverResult, { readonly end: TurnEnd; readonly round: number }> => {
  const { phase, round } = source.state
  const all = [source, ...subagents]
  if (all.some(({ state }) => state.phase.kind === 'sending'))
    return E.left({ kind: 'refused', why: 'busy' })
  if (all.some(({ state, isSaved }) => state.phase.kind === 'waiting' || !isSaved))
    return E.left({ kind: 'refused', why: 'unsaved' })
  return phase.kind === 'handing-over' && phase.end.id === turn
    ? E.right({ end: phase.end, round })
    : E.left({ kind: 'refused', why: 'moved-on' })
}

/** What a last look at the source has against a handover, if anything. */
export const lookRefusal = ({ status, since }: Look): Refusal | null => {
  if (since !== 'nothing' || status === 'archived') return { kind: 'refused', why: 'moved-on' }
  return status === 'idle' ? null : { kind: 'refused', why: 'busy' }
}
