import type { Reset, Stop } from '../stop/stop.ts'
import { SECOND } from '../time/units.ts'
import type { Ending } from '../turn/ending.ts'
import type { ResumeSettings } from './settings.ts'
import { NO_COUNTS, type Counts, type ResumeState, type Wait } from './state.ts'

/** A rounded time can be early by this much. */
const MARGINS: Readonly<Record<Reset['precision'], number>> = {
  second: SECOND,
  approximate: 30 * SECOND,
  coarse: 60 * SECOND,
}

/** How many stated times may prove false in a row before they stop being believed. */
const TRUSTED_RESETS = 3

/** What automatic mode does about an ending. */
export type Plan =
  | ({ readonly kind: 'wait' } & Pick<Wait, 'until' | 'basis' | 'attempt'>)
  | { readonly kind: 'give-up'; readonly why: 'attempts' | 'resumes' | 'too-long' }
  | { readonly kind: 'nothing' }

export const waitForReset = (
  reset: Reset,
  settings: ResumeSettings,
  now: number,
): Pick<Wait, 'until' | 'basis' | 'attempt'> => ({
  until: Math.max(now, reset.at + Math.max(MARGINS[reset.precision], settings.grace)),
  basis: reset.source,
  attempt: 0,
})

const nextWait = (stop: Stop, settings: ResumeSettings, now: number, counts: Counts): Plan => {
  const { reset } = stop
  const stated = reset && reset.at - now <= settings.maxWait && waitForReset(reset, settings, now)
  if (stated && counts.fruitless < TRUSTED_RESETS) return { kind: 'wait', ...stated }

  const step = settings.backoff[counts.attempts]
  if (step === undefined) return { kind: 'give-up', why: 'attempts' }
  const attempt = counts.attempts + 1
  return stated && stated.until >= now + step
    ? { kind: 'wait', ...stated, attempt }
    : { kind: 'wait', until: now + step, basis: 'backoff', attempt }
}

/** Decides whether and how long to wait, given what earlier resumes have used up. */
export const planFor = (
  ending: Ending,
  settings: ResumeSettings,
  now: number,
  counts: Counts = NO_COUNTS,
): Plan => {
  if (ending.kind !== 'stopped') return { kind: 'nothing' }
  const { stop } = ending
  const { maxHold } = settings
  // A script should fail at once on a fault with no end in sight, not hang for hours.
  const passes = stop.kind === 'transient' && (maxHold === null || stop.reset !== null)
  if (stop.kind !== 'limit' && !passes) return { kind: 'nothing' }
  if (counts.resumes >= settings.maxResumes) return { kind: 'give-up', why: 'resumes' }

  const plan = nextWait(stop, settings, now, counts)
  if (plan.kind !== 'wait' || maxHold === null) return plan
  const relief = Math.max(plan.until, stop.reset?.at ?? now)
  return counts.waited + relief - now > maxHold ? { kind: 'give-up', why: 'too-long' } : plan
}

/** The counts once a wait has been kept. */
export const spend = (counts: Counts, wait: Wait): Counts => ({
  attempts: Math.max(counts.attempts, wait.attempt),
  fruitless: counts.fruitless + (wait.basis === 'backoff' ? 0 : 1),
  resumes: counts.resumes + 1,
  waited: counts.waited + wait.until - wait.armedAt,
})

/** Whether stops arm a wait without being asked. */
export const isAutomatic = ({ mode }: ResumeState, settings: ResumeSettings): boolean =>
  settings.enabled && (mode === 'default' ? settings.automatic : mode === 'on')

/** Something that the user can do about an ending. */
export type Offer = 'continue' | 'resume-when-renewed' | 'handover'

const OFFERS: Partial<Record<Ending['kind'] | Stop['kind'], readonly Offer[]>> = {
  limit: ['continue', 'handover'],
  transient: ['continue'],
  billing: ['continue', 'handover'],
  silent: ['continue', 'handover'],
  'cut-off': ['continue'],
}

/** The one word for an ending: the kind of its stop, if it has one. */
export const causeOf = (ending: Ending): Exclude<Ending['kind'], 'stopped'> | Stop['kind'] =>
  ending.kind === 'stopped' ? ending.stop.kind : ending.kind

/** The stated end of a limit, if the ending is one. */
export const renewalOf = (ending: Ending): Reset | null =>
  ending.kind === 'stopped' && ending.stop.kind === 'limit' ? ending.stop.reset : null

/** What to offer the user for an ending that no wait covers. */
export const offersFor = (ending: Ending, now: number): readonly Offer[] =>
  (renewalOf(ending)?.at ?? now) > now
    ? ['resume-when-renewed', 'handover']
    : (OFFERS[causeOf(ending)] ?? [])
