// The moves that every part of the state machine shares.
import type { Notice, ResumeEffect, Transition } from './events.ts'
import { IDLE, type Phase, type Reason, type ResumeState, type TurnEnd } from './state.ts'

export const stay = (state: ResumeState): Transition => ({ state, effects: [] })

export const enter = (
  state: ResumeState,
  phase: Phase,
  ...effects: readonly ResumeEffect[]
): Transition => ({ state: { ...state, phase }, effects })

export const andThen = (
  first: Transition,
  next: (state: ResumeState) => Transition,
): Transition => {
  const { state, effects } = next(first.state)
  return { state, effects: [...first.effects, ...effects] }
}

export const notify = (notice: Notice): ResumeEffect => ({ kind: 'notify', notice })

/** Unlike `encodeURIComponent`, this takes any string. */
const escaped = (id: string): string =>
  id.replace(/[^\w-]/g, (unit) => `%${unit.charCodeAt(0).toString(16)}.`)

/** Names the claim, and the message, for the current turn's next send. */
export const sendId = (state: ResumeState, end: TurnEnd): string =>
  `turnkeeper:${escaped(state.agent)}:${escaped(end.id)}:${state.round}`

/** Ends a wait and leaves the turn to the user, whose own Continue then needs a fresh claim. */
export const handBack = (state: ResumeState, reason: Reason, notice: Notice): Transition =>
  enter(
    { ...state, round: state.round + 1 },
    { kind: 'offered', end: notice.end, reason },
    notify(notice),
  )

export const markResumed = (state: ResumeState): Transition => {
  if (state.phase.kind !== 'sending') return stay(state)
  const { end, wait } = state.phase
  return enter(state, { kind: 'resumed', end, wait }, notify({ kind: 'resumed', end }))
}

/** Leaves the current turn behind, and says what became of its wait. */
export const leave = (
  state: ResumeState,
  why: Extract<Notice, { kind: 'cancelled' }>['why'],
): Transition => {
  const { phase } = state
  // The agent can answer before the host has confirmed the send.
  if (phase.kind === 'sending' && phase.send.stage === 'sent')
    return andThen(markResumed(state), (resumed) => enter(resumed, IDLE))
  return phase.kind === 'waiting' || phase.kind === 'sending' || ('held' in phase && phase.held)
    ? enter(state, IDLE, notify({ kind: 'cancelled', why, end: phase.end }))
    : enter(state, IDLE)
}

/** Takes the claim with no intent to send, so that a rival process cannot keep the wait. */
export const forfeit = (state: ResumeState): Transition => ({
  state,
  effects:
    state.phase.kind === 'waiting' ? [{ kind: 'claim', id: sendId(state, state.phase.end) }] : [],
})
