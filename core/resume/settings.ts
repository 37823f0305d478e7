import type { DailySpan } from '../time/clock-time.ts'
import { DAY, HOUR, MINUTE } from '../time/units.ts'

/** The texts of a resume. The last three go to the model; the others only to the user. */
export interface Templates {
  readonly waiting: string
  readonly waiting_backoff: string
  /** For a fault that is not a limit. */
  readonly waiting_retry: string
  readonly exhausted: string
  /** After a limit. */
  readonly resuming: string
  /** After any other stop. */
  readonly retrying: string
  /** After a turn that was cut off or silent. */
  readonly continuing: string
}

/** The settings that notices name. */
export type SettingName =
  'maxHold' | 'maxResumes' | 'maxUnattended' | 'reserve' | 'paidOverage' | 'quietHours'

/** How to resume. Durations are in milliseconds. */
export interface ResumeSettings {
  /** When false, nothing arms by itself, whatever an agent's own switch says. */
  readonly enabled: boolean
  /** Whether stops arm by themselves on agents whose own switch is untouched. */
  readonly automatic: boolean
  /** The delay before each attempt when no usable time is stated. */
  readonly backoff: readonly number[]
  /** A reset further away than this is not waited for. */
  readonly maxWait: number
  /** The most automatic resumes between two messages from the user. */
  readonly maxResumes: number
  /** No new wait is armed by itself this long after the user's last message. */
  readonly maxUnattended: number
  /** The percentage of every window that unattended work leaves alone. */
  readonly reserve: number
  /** Whether unattended work may be paid for as extra usage, or with credits. */
  readonly paidOverage: boolean
  /** No automatic resume starts in this part of the user's day. */
  readonly quietHours: DailySpan | null
  /** Whether to back off from a transient fault that states no delay. */
  readonly retryFaults: boolean
  /** The least margin after a reset. */
  readonly grace: number
  /** For a process that stays open only to wait, the most it waits in all. Otherwise null. */
  readonly maxHold: number | null
  /** The waits of such a process are meant to be kept by another after its death. */
  readonly outlives?: boolean
  readonly templates: Templates
  /**
   * For a host that keeps pi-autoresume's wording. It ends the notice of a change to a fallback
   * model, which has no template, and the status line then says where a reset was stated.
   */
  readonly tag?: string
  /** What this host calls a setting, and its command for going on, for notices to name. */
  readonly names?: Readonly<Partial<Record<SettingName | 'continue', string>>>
}

export const DEFAULT_HOLD = 6 * HOUR

/** The defaults. Nothing is sent unasked until a host turns `automatic` on. */
export const defaultResumeSettings: ResumeSettings = {
  enabled: true,
  automatic: false,
  backoff: [5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR],
  maxWait: 7 * DAY,
  maxResumes: 500,
  maxUnattended: DAY,
  reserve: 0,
  paidOverage: false,
  quietHours: null,
  retryFaults: true,
  grace: 0,
  maxHold: null,
  templates: {
    waiting: '◦ {limit} hit · resume {reset_abs}',
    waiting_backoff: '◦ {limit} hit · retry in {retry_in} · attempt {attempt}/{max}',
    waiting_retry: '◦ provider error · retry in {retry_in}',
    exhausted: '■ autoresume stopped · {max} attempts exhausted',
    resuming: '▶ resuming after limit reset',
    retrying: '▶ resuming after a provider error',
    continuing:
      'Your last turn ended before it was finished. Review the conversation and the state of the workspace, then carry on from where the work stands.',
  },
}
