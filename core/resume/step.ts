import type { ResumeEffect, ResumeEvent, Situation, Transition } from './events.ts'
import { queueEffects } from './queue.ts'
import { onQuit, onRestored } from './restoring.ts'
import { lookNow, onAnswer, startSend } from './sending.ts'
import { initialState, isGivenAway, type ResumeState } from './state.ts'
import { onHandoverEnded, onSuspend } from './suspending.ts'
import { andThen, enter, leave, stay } from './transition.ts'
import {
  dropIfOff,
  onArm,
  onCancel,
  onDeferred,
  onEnded,
  onFound,
  withProgress,
} from './waiting.ts'

/** When the state next needs a `tick`. */
export const dueAt = ({ phase }: ResumeState): number | null => {
  if (phase.kind === 'waiting') return phase.queued ? null : phase.wait.until
  return phase.kind === 'sending' ? phase.send.lookAt : null
}

const onTick = (state: ResumeState, now: number): Transition => {
  const { phase } = state
  if (now < (dueAt(state) ?? Infinity)) return stay(state)
  if (phase.kind === 'waiting') return enter(state, { ...phase, queued: true })
  return phase.kind === 'sending' ? lookNow(state, phase) : stay(state)
}

/** Hosts repeat and reorder their reports. A clock that was set back must not hide new ones. */
const isStale = ({ seen }: ResumeState, event: ResumeEvent, now: number): boolean => {
  if (event.kind === 'ended' && event.end.id === seen.id) return true
  const at = event.kind === 'ended' ? event.end.at : 'at' in event ? event.at : Infinity
  return at < seen.at && seen.at <= now
}

const seeing = (state: ResumeState, at: number, id = state.seen.id): ResumeState => ({
  ...state,
  seen: { id, at },
})

const apply = (state: ResumeState, event: ResumeEvent, situation: Situation): Transition => {
  const { phase, counts } = state
  const { now } = situation
  switch (event.kind) {
    case 'ended':
      return onEnded(seeing(state, event.end.at, event.end.id), event, situation)
    case 'found':
      return onFound(state, event, situation)
    case 'progressed':
      return leave(withProgress(seeing(state, event.at)), 'went-on')
    case 'spoke':
      return leave({ ...seeing(state, event.at), counts: { ...counts, resumes: 0 } }, 'spoke')
    case 'archived':
      return andThen(leave(state, 'archived'), ({ agent, seen }) =>
        stay({ ...initialState(agent), seen }),
      )
    case 'quit':
      return onQuit(state)
    case 'restored':
      return onRestored(state, event.agent, now)

    case 'continue':
      return (phase.kind === 'offered' && !isGivenAway(phase)) || phase.kind === 'waiting'
        ? startSend(state, true, now)
        : stay(state)
    case 'arm':
      return onArm(state, situation)
    case 'cancel':
      return onCancel(state, 'asked')
    case 'on':
      return stay({ ...state, mode: 'on' })
    case 'off':
      return onCancel({ ...withProgress(state), mode: 'off' }, 'off')

    case 'suspend':
      return onSuspend(state)
    case 'handover-ended':
      return onHandoverEnded(state, event.outcome)

    case 'tick':
      return onTick(state, now)
    case 'admitted':
      return phase.kind === 'waiting' && phase.queued ? startSend(state, false, now) : stay(state)
    case 'deferred':
      return onDeferred(state, event.until)
    default:
      return onAnswer(state, event, situation)
  }
}

/** The part of a state that a restart must not lose, so that ordinary turns write nothing. */
const essence = ({ phase, mode, counts }: ResumeState): string =>
  JSON.stringify([
    mode,
    [counts.attempts, counts.fruitless, counts.resumes],
    phase.kind,
    'end' in phase && phase.end.id,
    'reason' in phase && phase.reason,
    'wait' in phase && phase.wait,
    'send' in phase && phase.send.stage === 'claiming',
  ])

const NOTHING_TO_KEEP = essence(initialState(''))

const storage = (before: ResumeState, after: ResumeState): readonly ResumeEffect[] => {
  const kept = essence(after)
  if (kept === essence(before)) return []
  return [{ kind: kept === NOTHING_TO_KEEP ? 'forget' : 'save' }]
}

/** The resume state machine for one agent. Any event is allowed in any state. */
export const step = (state: ResumeState, event: ResumeEvent, situation: Situation): Transition => {
  if (isStale(state, event, situation.now)) return stay(state)
  // Checked on both sides, so that neither a restored wait nor a last answer outlives the switch.
  const next = andThen(
    event.kind === 'restored' ? stay(state) : dropIfOff(state, situation),
    (allowed) => andThen(apply(allowed, event, situation), (after) => dropIfOff(after, situation)),
  )
  return {
    state: next.state,
    effects: [
      ...storage(state, next.state),
      ...queueEffects(state.phase, next.state.phase, event),
      ...next.effects,
    ],
  }
}
