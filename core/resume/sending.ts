// How one message gets sent exactly once: claim, save, look at the agent, send.
import { DAY, SECOND } from '../time/units.ts'
import type { Answer, Look, ResumeEffect, Situation, Transition } from './events.ts'
import { spend } from './policy.ts'
import type { Phase, ResumeState, Send } from './state.ts'
import { enter, handBack, leave, markResumed, sendId, stay } from './transition.ts'

type Sending = Extract<Phase, { kind: 'sending' }>

/** Long enough for a send that may have been made to show in the conversation. */
const SETTLE = 2 * SECOND
const BUSY_RECHECK = 5 * SECOND

/** Past this, nobody still expects the message. */
export const TOO_LATE = DAY

const advance = (
  state: ResumeState,
  phase: Sending,
  change: Partial<Send>,
  ...effects: readonly ResumeEffect[]
): Transition => enter(state, { ...phase, send: { ...phase.send, ...change } }, ...effects)

export const startSend = (state: ResumeState, manual: boolean, now: number): Transition => {
  const { phase } = state
  if (phase.kind === 'idle') return stay(state)
  const { end } = phase
  // The user's own Continue is for the model in front of them.
  const wait = 'wait' in phase && !(manual && phase.wait?.via) ? phase.wait : null
  const send: Send = {
    stage: 'claiming',
    manual,
    startedAt: now,
    lookAt: null,
    repeatable: false,
    error: null,
  }
  const id = sendId(state, end)
  return enter(state, { kind: 'sending', end, wait, send }, { kind: 'claim', id })
}

export const lookNow = (state: ResumeState, phase: Sending, change?: Partial<Send>): Transition => {
  const { end } = phase
  const look: ResumeEffect = { kind: 'look', id: sendId(state, end), end }
  return advance(state, phase, { ...change, lookAt: null }, look)
}

export const giveUp = (state: ResumeState, { end }: Sending, error: string | null): Transition =>
  handBack(
    state,
    'unconfirmed',
    error === null
      ? { kind: 'gave-up', why: 'unconfirmed', end }
      : { kind: 'gave-up', why: 'error', error, end },
  )

const lookLater = (state: ResumeState, phase: Sending, now: number): Transition =>
  now - phase.send.startedAt > TOO_LATE
    ? handBack(state, 'overdue', { kind: 'expired', why: 'busy', end: phase.end })
    : advance(state, phase, { lookAt: now + BUSY_RECHECK })

const onClaimed = (state: ResumeState, phase: Sending, situation: Situation): Transition => {
  const { wait, send } = phase
  const counts = wait && !send.manual ? spend(state.counts, wait) : state.counts
  const repeatable = situation.deduplicates
  return lookNow({ ...state, counts }, phase, { stage: 'claimed', repeatable })
}

const onLooked = (
  state: ResumeState,
  phase: Sending,
  look: Look,
  { now, deduplicates }: Situation,
): Transition => {
  if (look.status === 'archived') return leave(state, 'archived')
  if (look.since === 'resume') return markResumed(state)
  if (look.since === 'other') return leave(state, 'went-on')
  if (look.status !== 'idle') return lookLater(state, phase, now)

  const { end, wait, send } = phase
  const effect: ResumeEffect = { kind: 'send', id: sendId(state, end), end, wait }
  if (send.stage === 'claimed') return advance(state, phase, { stage: 'sent' }, effect)
  if (send.stage === 'doubtful' && send.repeatable && deduplicates)
    return advance(state, phase, { stage: 'sent', repeatable: false }, effect)
  // Whoever holds the claim sent nothing, and the user is asking.
  if (send.stage === 'rivalled' && send.manual)
    return startSend({ ...state, round: state.round + 1 }, true, now)
  return giveUp(state, phase, send.error)
}

/** The stages in which each answer means something. */
const AWAITED: Readonly<Record<Answer['kind'], readonly Send['stage'][]>> = {
  claimed: ['claiming'],
  'claim-failed': ['claiming'],
  looked: ['claimed', 'rivalled', 'doubtful'],
  'look-failed': ['claimed', 'rivalled', 'doubtful'],
  sent: ['sent'],
  'send-failed': ['sent'],
}

export const onAnswer = (state: ResumeState, answer: Answer, situation: Situation): Transition => {
  const { phase } = state
  if (phase.kind !== 'sending' || answer.id !== sendId(state, phase.end)) return stay(state)
  if (!AWAITED[answer.kind].includes(phase.send.stage)) return stay(state)

  const lookAt = situation.now + SETTLE
  switch (answer.kind) {
    case 'claimed':
      return answer.won
        ? onClaimed(state, phase, situation)
        : advance(state, phase, { stage: 'rivalled', lookAt })
    case 'claim-failed':
      return giveUp(state, phase, answer.error)
    case 'looked':
      return onLooked(state, phase, answer.look, situation)
    case 'look-failed':
      return phase.send.manual
        ? giveUp(state, phase, answer.error)
        : lookLater(state, phase, situation.now)
    case 'sent':
      return markResumed(state)
    case 'send-failed':
      return advance(state, phase, { stage: 'doubtful', lookAt, error: answer.error })
  }
}
