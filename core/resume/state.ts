import type { Why, Workspace } from '../quota/guards.ts'
import type { Route } from '../quota/ledger.ts'
import type { Reset } from '../stop/stop.ts'
import { endingOf, type Ending } from '../turn/ending.ts'
import type { Turn } from '../turn/turn.ts'
import { weighTurns } from '../turn/weigh.ts'

/** The end of one turn. */
export interface TurnEnd {
  /** Names this turn for good: the same in every process, and after a restart. */
  readonly id: string
  /** When it ended, in epoch milliseconds. */
  readonly at: number
  readonly ending: Ending
  readonly provider: string
  readonly model: string
  /** As in `Route`. Without one, the agent learns nothing from others, and only queues with them. */
  readonly account?: string
  /** The agent's folder when it stopped. */
  readonly workspace?: Workspace
}

/** A promise to resume. Times are epoch milliseconds. */
export interface Wait {
  readonly armedAt: number
  readonly until: number
  readonly basis: Reset['source'] | 'backoff'
  /** The backoff step that it uses, from 1, or 0 for none. */
  readonly attempt: number
  /** The user asked for it, so it holds even with automatic mode off. */
  readonly byUser: boolean
  /** The user quit the host meanwhile, so it must not fire by surprise at the next start. */
  readonly quit: boolean
  /** The `provider/model` to go on with, if not the one that stopped. */
  readonly via?: string
  /** Where that model's requests go. */
  readonly route?: Route
  /** It was kept before its time, because the limit seemed to have lifted. */
  readonly early?: boolean
  /** The user named its time, so nothing that the ledger learns moves it. */
  readonly pinned?: boolean
}

/** Why no wait covers a turn. */
export type Reason =
  | 'not-armed'
  | 'cancelled'
  | 'too-long'
  | 'gave-up'
  | 'held'
  | 'overdue'
  | 'copy'
  | 'unconfirmed'
  | 'handed-over'
  | 'handover-unconfirmed'

/** How far a send has got. */
export interface Send {
  /** `rivalled`: someone else holds the claim. `doubtful`: we hold it, and may have sent. */
  readonly stage: 'claiming' | 'rivalled' | 'claimed' | 'sent' | 'doubtful'
  /** The user asked for it just now. */
  readonly manual: boolean
  readonly startedAt: number
  /** When to look at the agent next. */
  readonly lookAt: number | null
  /** How often a port has failed for this turn. */
  readonly failures: number
  /** The host deduplicates it, so it may be repeated. */
  readonly repeatable: boolean
  readonly error: string | null
}

/** Where an agent stands. `resumed` lasts until the work visibly goes on. */
export type Phase =
  | { readonly kind: 'idle' }
  | { readonly kind: 'offered'; readonly end: TurnEnd; readonly reason: Reason }
  | {
      readonly kind: 'cancelling'
      readonly end: TurnEnd
      readonly why: 'asked' | 'off' | 'handed-over'
      /** When to try again for the claim that makes the cancel hold in every process. */
      readonly retryAt: number | null
      readonly failed: boolean
    }
  | {
      readonly kind: 'handing-over'
      readonly end: TurnEnd
      /** The wait that comes back if no new agent is created. */
      readonly held: Wait | null
    }
  | {
      readonly kind: 'waiting'
      readonly end: TurnEnd
      readonly wait: Wait
      /** Due, and in line behind agents that share its model. */
      readonly queued: boolean
      /** Due, but the agent was busy or a port failed. `at` is null while it is being looked at. */
      readonly recheck: { readonly at: number | null; readonly failures: number } | null
      /** When it may go before its time, because the limit seems to have lifted. */
      readonly earlyAt: number | null
      /** The guard that last put it off. */
      readonly heldBy: Why | null
    }
  | {
      readonly kind: 'sending'
      readonly end: TurnEnd
      readonly wait: Wait | null
      readonly send: Send
    }
  | { readonly kind: 'resumed'; readonly end: TurnEnd; readonly wait: Wait | null }

/** What automatic resumes have used up. A wait that never sends uses nothing. */
export interface Counts {
  /** Backoff steps, since the last progress. */
  readonly attempts: number
  /** Resumes at a stated time, since the last progress. */
  readonly fruitless: number
  /** Resumes, since the user last spoke. */
  readonly resumes: number
  /** Milliseconds waited by this process. */
  readonly waited: number
}

/** All that the resumer knows about one agent. Plain JSON. */
export interface ResumeState {
  readonly agent: string
  readonly phase: Phase
  /** The user's choice of automatic mode for this agent. `unknown`: it was lost, so it is off. */
  readonly mode: 'default' | 'on' | 'off' | 'unknown'
  /** Its work went to another agent, so nothing arms by itself until the user speaks. */
  readonly handedOver: boolean
  readonly counts: Counts
  /** When the user last wrote or pressed something, and whether their own last turn was paid for. */
  readonly user: { readonly spokeAt: number | null; readonly paid: boolean }
  /** A turn that we started has run since then. */
  readonly unattended: boolean
  /** When this process took the saved state up, in epoch milliseconds, or 0. */
  readonly restoredAt: number
  /** How many claims on the current turn are spent. */
  readonly round: number
  /** The newest turn's id and end, and the newest message or reply, to recognise repeats. */
  readonly seen: { readonly id: string | null; readonly at: number; readonly heardAt: number }
}

export const IDLE: Phase = { kind: 'idle' }

export const NO_COUNTS: Counts = { attempts: 0, fruitless: 0, resumes: 0, waited: 0 }

/** The state of an agent about which nothing is known. */
export const initialState = (agent: string): ResumeState => ({
  agent,
  phase: IDLE,
  mode: 'default',
  handedOver: false,
  counts: NO_COUNTS,
  user: { spokeAt: null, paid: false },
  unattended: false,
  restoredAt: 0,
  round: 0,
  seen: { id: null, at: 0, heardAt: 0 },
})

/** The wait that is still to be kept, if any. */
export const pendingWait = ({ phase }: ResumeState): Wait | null =>
  phase.kind === 'waiting' || (phase.kind === 'sending' && phase.send.stage !== 'sent')
    ? phase.wait
    : null

/** Judges a turn, with what the agent's own transcript `recorded` of it if there is one. */
export const turnEndOf = (id: string, route: Route, turn: Turn, recorded?: Turn): TurnEnd => {
  const told = { provider: route.provider, ...turn }
  const ending = recorded ? weighTurns(told, recorded) : endingOf(told)
  const { account, provider, model } = route
  return { id, at: turn.endedAt, ending, provider, model, account }
}
