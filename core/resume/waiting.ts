// How a wait begins, moves and is dropped.
import type { AgentEvent, Situation, Transition } from './events.ts'
import { isAutomatic, offersFor, planFor, renewalOf, waitForReset } from './policy.ts'
import {
  IDLE,
  isGivenAway,
  pendingWait,
  type ResumeState,
  type TurnEnd,
  type Wait,
} from './state.ts'
import { andThen, enter, forfeit, handBack, leave, notify, stay } from './transition.ts'

/** A stop shows its own error, but nothing else would tell the user about the other endings. */
const announce = (state: ResumeState): Transition => {
  const { phase } = state
  return phase.kind === 'offered' && phase.end.ending.kind !== 'stopped'
    ? enter(state, phase, notify({ kind: 'offered', end: phase.end }))
    : stay(state)
}

const offer = (state: ResumeState, end: TurnEnd, now: number, anyStop = false): Transition =>
  offersFor(end.ending, now).length > 0 || (anyStop && end.ending.kind === 'stopped')
    ? announce({ ...state, phase: { kind: 'offered', end, reason: 'not-armed' } })
    : enter(state, IDLE)

const startWait = (
  state: ResumeState,
  end: TurnEnd,
  terms: Omit<Wait, 'armedAt' | 'quit'>,
  { now, settings }: Situation,
): Transition => {
  // A held process ends early only when someone stops it, perhaps with no chance to record that.
  const wait = { ...terms, armedAt: now, quit: settings.maxHold !== null }
  return enter(
    state,
    { kind: 'waiting', end, wait, queued: false },
    notify({ kind: 'waiting', end, wait }),
  )
}

export const withProgress = (state: ResumeState): ResumeState => ({
  ...state,
  counts: { ...state.counts, attempts: 0, fruitless: 0 },
})

export const onEnded = (
  state: ResumeState,
  { end, relief }: Extract<AgentEvent, { kind: 'ended' }>,
  situation: Situation,
): Transition => {
  const { now, settings } = situation
  const { ending } = end
  const carried = 'wait' in state.phase ? state.phase.wait : null
  const byUser = carried?.byUser === true
  const arms = !('held' in state.phase) && (byUser || isAutomatic(state, settings))
  const plan = arms ? planFor(ending, settings, now, state.counts, relief) : null
  const fresh = { ...(ending.kind === 'stopped' ? state : withProgress(state)), round: 0 }

  // A wait carries across a further stop, so the user hears only of its new time.
  const left =
    plan?.kind === 'wait' && pendingWait(state)
      ? stay(fresh)
      : leave(fresh, ending.kind === 'interrupted' ? 'interrupted' : 'went-on')

  return andThen(left, (next) => {
    if (plan?.kind === 'wait') return startWait(next, end, { ...plan.terms, byUser }, situation)
    if (plan?.kind !== 'give-up') return offer(next, end, now)
    return enter(
      withProgress(next),
      { kind: 'offered', end, reason: plan.why === 'too-long' ? 'too-long' : 'gave-up' },
      notify({ kind: 'gave-up', why: plan.why, end }),
    )
  })
}

export const onFound = (
  state: ResumeState,
  { end, anyStop = false }: Extract<AgentEvent, { kind: 'found' }>,
  { now }: Situation,
): Transition => {
  if ('end' in state.phase && state.phase.end.id === end.id) return announce(state)
  const left = andThen(forfeit(state), (next) => leave(next, 'moved'))
  return andThen(left, (next) => offer({ ...next, round: 0 }, end, now, anyStop))
}

export const onArm = (state: ResumeState, situation: Situation): Transition => {
  if (state.phase.kind !== 'offered' || isGivenAway(state.phase)) return stay(state)
  const { end } = state.phase
  const reset = renewalOf(end.ending)
  if (reset === null) return stay(state)
  const wait = waitForReset(reset, situation.settings, situation.now)
  return startWait(state, end, { ...wait, byUser: true }, situation)
}

export const onCancel = (state: ResumeState, why: 'asked' | 'off' | 'handed-over'): Transition => {
  const { phase } = state
  if ('held' in phase && phase.held)
    return enter(
      state,
      { ...phase, held: null },
      notify({ kind: 'cancelled', why, end: phase.end }),
    )
  if (phase.kind === 'idle' || phase.kind === 'offered') return stay(state)
  // Too late to stop the send, but the wait must not carry on to the next stop.
  if (phase.kind === 'resumed' || (phase.kind === 'sending' && phase.send.stage === 'sent'))
    return enter(state, { ...phase, wait: null })
  return andThen(forfeit(state), (next) =>
    handBack(next, 'cancelled', { kind: 'cancelled', why, end: phase.end }),
  )
}

/** Drops a wait that automatic mode armed, once that mode is off. Its owner elsewhere keeps it. */
export const dropIfOff = (state: ResumeState, { settings }: Situation): Transition => {
  const { phase } = state
  const unasked = pendingWait(state)?.byUser === false && !('send' in phase && phase.send.manual)
  if (!unasked || isAutomatic(state, settings)) return stay(state)
  if (phase.kind !== 'waiting') return onCancel(state, 'off')
  const notice = notify({ kind: 'cancelled', why: 'off', end: phase.end })
  return enter(state, { kind: 'offered', end: phase.end, reason: 'cancelled' }, notice)
}

export const onDeferred = (state: ResumeState, until: number): Transition => {
  const { phase } = state
  return phase.kind === 'waiting' && phase.queued
    ? enter(state, { ...phase, wait: { ...phase.wait, until }, queued: false })
    : stay(state)
}
