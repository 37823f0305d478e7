import type { Admission, GuardSituation, Why, Workspace } from '../quota/guards.ts'
import type { QuotaFact, Route } from '../quota/ledger.ts'
import type { Relief } from './policy.ts'

import type { ResumeState, TurnEnd, Wait } from './state.ts'

/** What a host reports about an agent, or its user asks for. Repeats and late ones are harmless. */
export type AgentEvent =
  /** A turn ended just now, after the host's own retries. */
  | { readonly kind: 'ended'; readonly end: TurnEnd; readonly relief?: Relief | null }
  /**
   * The conversation was opened or moved, and this is how it ends. It is only ever offered.
   * With `anyStop`, so is a stop that this model cannot get past, as the user names another.
   */
  | { readonly kind: 'found'; readonly end: TurnEnd; readonly anyStop?: boolean }
  /** The user sent a message at this epoch millisecond. */
  | { readonly kind: 'spoke'; readonly at: number }
  /** The model completed a response. With its `route`, the ledger says if that was paid for. */
  | { readonly kind: 'progressed'; readonly at: number; readonly route?: Route | undefined }
  /** The host began a turn by itself. It may meet the same limit, so a wait stays. */
  | { readonly kind: 'started' }
  /** A tool call is over and the next request has not begun. If a guard holds it, the turn ends here. */
  | { readonly kind: 'between-tools'; readonly end: Omit<TurnEnd, 'ending'> }
  /** The user wants the stopped turn resumed at this epoch millisecond. */
  | { readonly kind: 'arm-at'; readonly until: number }
  /** The host can be reached again, so a wait that it held up is tried now. */
  | { readonly kind: 'reachable' }
  /** The agent is gone for good, or the user is quitting the host. */
  | { readonly kind: 'archived' | 'quit' }
  /** Continue now, resume when renewed, drop the wait, or switch automatic mode. */
  | { readonly kind: 'continue' | 'resume-when-renewed' | 'cancel' | 'on' | 'off' }
  /** The user has just turned automatic mode on, so it takes up a stop that was only offered. */
  | { readonly kind: 'adopt' }

/** An agent as it is right now. */
export interface Look {
  readonly status: 'idle' | 'running' | 'awaiting-user' | 'archived'
  /** What has entered the conversation since the turn ended: nothing, our message, or another. */
  readonly since: 'nothing' | 'resume' | 'other'
  /** Its folder, if the host can tell. Null if that is gone. */
  readonly workspace?: Workspace | null | undefined
}

/** The result of an effect. `id` is the send that it belongs to. */
export type Answer = { readonly id: string } & (
  | { readonly kind: 'claimed'; readonly won: boolean }
  | { readonly kind: 'looked'; readonly look: Look }
  | { readonly kind: 'sent' }
  | {
      readonly kind: 'claim-failed' | 'look-failed' | 'switch-failed' | 'send-failed'
      readonly error: string
    }
)

/** Whether a handover's new agent exists. `failed` only when it certainly does not. */
export type HandoverOutcome = 'created' | 'failed' | 'unknown'

/** Everything that can happen to an agent's state. */
export type ResumeEvent =
  | AgentEvent
  | Answer
  | { readonly kind: 'restored'; readonly agent: string }
  | { readonly kind: 'tick' | 'suspend' | 'damaged' | 'quota-changed' }
  | { readonly kind: 'admitted'; readonly route: Route }
  | { readonly kind: 'handover-ended'; readonly outcome: HandoverOutcome }
  | { readonly kind: 'deferred'; readonly admission: Exclude<Admission, { kind: 'go' }> }

/**
 * What to tell the user. Each wait ends in `resumed`, `cancelled`, `not-cancelled`, `expired` or
 * `gave-up`.
 */
export type Notice = { readonly end: TurnEnd } & (
  | { readonly kind: 'waiting'; readonly wait: Wait }
  /** `wait` is null if the user pressed Continue. */
  | { readonly kind: 'resumed'; readonly wait: Wait | null }
  | { readonly kind: 'offered' }
  | {
      readonly kind: 'cancelled'
      readonly why:
        'asked' | 'off' | 'spoke' | 'interrupted' | 'went-on' | 'moved' | 'archived' | 'handed-over'
    }
  /** This process sends nothing more, but the message may have gone, or may yet go from another. */
  | { readonly kind: 'not-cancelled'; readonly why: 'rival' | 'sent' }
  | { readonly kind: 'not-cancelled'; readonly why: 'error'; readonly error: string }
  /** A port failed when the wait fell due, and it is tried again at `until`. */
  | { readonly kind: 'delayed'; readonly error: string; readonly until: number }
  /** A guard holds the wait until then, or will when it falls due. Null: it will only be offered. */
  | { readonly kind: 'held'; readonly guard: Why; readonly until: number | null }
  | { readonly kind: 'gave-up'; readonly why: 'guard'; readonly guard: Why }
  | { readonly kind: 'expired'; readonly why: 'late' | 'quit' | 'copy' | 'busy' }
  | {
      readonly kind: 'gave-up'
      readonly why: 'attempts' | 'resumes' | 'too-long' | 'unconfirmed' | 'handover'
    }
  | { readonly kind: 'gave-up'; readonly why: 'error'; readonly error: string }
)

/** Work for the ports, as data. Run them in order: `save` comes first. */
export type ResumeEffect =
  | { readonly kind: 'save' | 'forget' }
  | { readonly kind: 'notify'; readonly notice: Notice }
  | { readonly kind: 'learn'; readonly facts: readonly QuotaFact[] }
  | { readonly kind: 'claim'; readonly id: string }
  | { readonly kind: 'look'; readonly id: string; readonly end: TurnEnd }
  | {
      readonly kind: 'send'
      readonly id: string
      readonly end: TurnEnd
      readonly wait: Wait | null
      readonly hasNewCommits: boolean
    }

/** The world outside, as one step sees it. */
export interface Situation extends GuardSituation {
  /** The host ignores a second send under the same id. */
  readonly deduplicates: boolean
}

/** A new state, and what to do about it. */
export interface Transition {
  readonly state: ResumeState
  readonly effects: readonly ResumeEffect[]
}
