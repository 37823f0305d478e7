// How a wait is put aside for a handover. Meanwhile the turn is merely `offered`, so a process that
// finds the saved state after a crash has nothing to send.
import type { HandoverOutcome, Transition } from './events.ts'
import { isGivenAway, type ResumeState } from './state.ts'
import { andThen, enter, forfeit, handBack, stay } from './transition.ts'
import { onCancel } from './waiting.ts'

export const onSuspend = (state: ResumeState): Transition => {
  const { phase } = state
  if ((phase.kind !== 'offered' && phase.kind !== 'waiting') || isGivenAway(phase))
    return stay(state)
  const held = phase.kind === 'waiting' ? phase.wait : null
  return andThen(forfeit(state), (next) =>
    enter(next, { kind: 'offered', end: phase.end, reason: 'handing-over', held }),
  )
}

export const onHandoverEnded = (state: ResumeState, outcome: HandoverOutcome): Transition => {
  const { phase } = state
  // The agent moved on meanwhile, and may have begun another wait.
  if (!('held' in phase)) return outcome === 'failed' ? stay(state) : onCancel(state, 'handed-over')

  const { end, held } = phase
  switch (outcome) {
    case 'created':
      return andThen(onCancel(state, 'handed-over'), (next) =>
        enter(next, { kind: 'offered', end, reason: 'handed-over' }),
      )
    case 'unknown':
      return handBack(state, 'handover-unconfirmed', { kind: 'gave-up', why: 'handover', end })
    case 'failed':
      return enter(
        { ...state, round: state.round + 1 },
        held
          ? { kind: 'waiting', end, wait: held, queued: false }
          : { kind: 'offered', end, reason: 'not-armed' },
      )
  }
}
