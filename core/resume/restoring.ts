// What a saved state means to a new process.
import { SECOND } from '../time/units.ts'
import type { Transition } from './events.ts'
import { giveUp, TOO_LATE } from './sending.ts'
import { IDLE, pendingWait, type ResumeState, type TurnEnd, type Wait } from './state.ts'
import { onHandoverEnded } from './suspending.ts'
import { enter, handBack, notify, stay } from './transition.ts'

/** The user's chance to cancel a wait that fell due while nothing was running. */
const COUNTDOWN = 10 * SECOND

const restoreWait = (state: ResumeState, end: TurnEnd, wait: Wait, now: number): Transition => {
  const overdue = wait.until <= now
  if (overdue && (wait.quit || now - wait.until > TOO_LATE))
    return handBack(state, 'overdue', { kind: 'expired', why: wait.quit ? 'quit' : 'late', end })
  const until = overdue ? now + COUNTDOWN : wait.until
  return enter(state, {
    kind: 'waiting',
    end,
    wait: { ...wait, until, quit: false },
    queued: false,
  })
}

/** A fork inherits its parent's saved state, but not the right to keep its wait. */
const restoreCopy = (state: ResumeState): Transition => {
  const { phase } = state
  if (phase.kind === 'idle' || phase.kind === 'offered') return stay(state)
  if (pendingWait(state) === null) return enter(state, IDLE)
  const { end } = phase
  const notice = notify({ kind: 'expired', why: 'copy', end })
  return enter(state, { kind: 'offered', end, reason: 'copy' }, notice)
}

export const onRestored = (saved: ResumeState, agent: string, now: number): Transition => {
  const state = { ...saved, agent, counts: { ...saved.counts, waited: 0 } }
  const { phase } = state
  if ('held' in phase) return onHandoverEnded(state, 'unknown')
  if (saved.agent !== agent) return restoreCopy(state)
  if (phase.kind === 'waiting') return restoreWait(state, phase.end, phase.wait, now)
  if (phase.kind !== 'sending') return stay(state)

  const { end, wait, send } = phase
  if (send.stage === 'claiming' || send.stage === 'rivalled')
    return wait ? restoreWait(state, end, wait, now) : giveUp(state, phase, null)
  if (wait?.quit === true || now - send.startedAt > TOO_LATE) return giveUp(state, phase, null)
  return enter(state, { ...phase, send: { ...send, stage: 'doubtful', lookAt: now + COUNTDOWN } })
}

export const onQuit = (state: ResumeState): Transition => {
  const wait = pendingWait(state)
  return wait && 'wait' in state.phase
    ? enter(state, { ...state.phase, wait: { ...wait, quit: true } })
    : stay(state)
}
