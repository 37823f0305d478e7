// What a host with buttons shows for an agent.
import { admit, isSpending, type GuardSituation } from '../quota/guards.ts'
import { askOf } from './machine.ts'
import { canPass, offersFor, renewalOf, type Offer } from './policy.ts'
import type { ResumeState, TurnEnd } from './state.ts'

/** Something that the user can press. */
export type Action = Offer | 'cancel'

/** Where a stopped agent stands. Times are epoch milliseconds. */
export interface Standing {
  readonly end: TurnEnd
  readonly status: 'stopped' | 'waiting' | 'sending' | 'handing-over'
  readonly actions: readonly Action[]
  /** When the wait ends. */
  readonly until: number | null
  /** When the limit renews with no wait armed for that, and the actions from then on. */
  readonly renewal: { readonly at: number; readonly actions: readonly Action[] } | null
}

/**
 * Null when there is nothing to show: the agent is at work, finished, or handed over.
 * `model` is the one that the agent is on now, if the user may have changed it.
 */
export const standingOf = (
  { phase }: ResumeState,
  now: number,
  model?: string,
): Standing | null => {
  if (phase.kind === 'idle' || phase.kind === 'resumed') return null
  const { end } = phase
  // The limit may be on the old model alone.
  const switched = model !== undefined && model !== end.model
  const offers = offersFor(end.ending, switched ? Infinity : now)
  const handover = offers.filter((offer) => offer === 'handover')
  const plain = { end, until: null, renewal: null }

  if (phase.kind === 'sending')
    return { ...plain, status: 'sending', actions: phase.send.stage === 'sent' ? [] : ['cancel'] }
  if (phase.kind === 'waiting') {
    const actions: readonly Action[] = ['continue', 'cancel', ...handover]
    const until = phase.recheck?.at ?? phase.wait.until
    const at = renewalOf(end.ending)?.at ?? 0
    // A renewal beyond the longest wait is not waited for, unless the user asks.
    const isPassedOver = phase.wait.basis === 'backoff' && !phase.wait.via && at > until
    return isPassedOver
      ? {
          end,
          status: 'waiting',
          actions: ['resume-when-renewed', ...actions],
          until,
          renewal: { at, actions },
        }
      : { ...plain, status: 'waiting', actions, until }
  }
  if (phase.kind === 'offered' && phase.reason === 'handed-over') return null
  if (phase.kind === 'cancelling') return { ...plain, status: 'stopped', actions: ['continue'] }
  if (phase.kind === 'handing-over') return { ...plain, status: 'handing-over', actions: handover }

  const at = renewalOf(end.ending)?.at ?? now
  const renewal = at > now && !switched ? { at, actions: offersFor(end.ending, at) } : null
  return { ...plain, status: 'stopped', actions: offers, renewal }
}

/** Until when a guard on spending will hold a wait that falls due at `due`. Null if none will. */
export const heldUntil = (
  state: ResumeState,
  due: number,
  situation: GuardSituation,
): number | null => {
  const ask = askOf(state)
  const admission = ask && admit(ask, { ...situation, now: due })
  return admission?.kind === 'wait' && isSpending(admission.why) ? admission.until : null
}

/**
 * What Resume all asks for one agent: a wait, so that it takes its turn in the queue. Null where
 * waiting mends nothing, or the work may already be going on elsewhere.
 */
export const resumeAllAction = (
  state: ResumeState,
  now: number,
): 'resume-when-renewed' | { readonly resumeAt: number } | null => {
  const { phase, handedOver } = state
  if (phase.kind !== 'offered' || handedOver || phase.reason === 'unconfirmed') return null
  const { ending } = phase.end
  if (!canPass(ending) && ending.kind !== 'cut-off') return null
  return (renewalOf(ending)?.at ?? now) > now ? 'resume-when-renewed' : { resumeAt: now }
}

/** Whether a send or a cancel has begun, and its outcome is not yet known. */
export const isUnsettled = ({ phase }: ResumeState): boolean =>
  phase.kind === 'sending' || (phase.kind === 'cancelling' && !phase.failed)

/** The turn that an agent is stopped on, or was last resumed from. Null if there is none. */
export const lastEndOf = ({ phase }: ResumeState): TurnEnd | null =>
  phase.kind === 'idle' ? null : phase.end
