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

/** When and how a wait ends. */
export type Terms = Pick<Wait, 'until' | 'basis' | 'attempt' | 'via'>

/** What automatic mode does about an ending. */
export type Plan =
  | { readonly kind: 'wait'; readonly terms: Terms }
  | { readonly kind: 'give-up'; readonly why: 'attempts' | 'resumes' | 'too-long' }
  | { readonly kind: 'nothing' }

/** Another `provider/model` that may take the work on, and from when. */
export interface Relief extends Pick<Wait, 'until' | 'basis'> {
  readonly model: string
}

export const waitForReset = (reset: Reset, settings: ResumeSettings, now: number): Terms => ({
  until: Math.max(now, reset.at + Math.max(MARGINS[reset.precision], settings.grace)),
  basis: reset.source,
  attempt: 0,
})

/** Null once the attempts are used up. */
const nextWait = (
  reset: Reset | null,
  settings: ResumeSettings,
  now: number,
  counts: Counts,
): Terms | null => {
  const stated = reset && reset.at - now <= settings.maxWait && waitForReset(reset, settings, now)
  if (stated && counts.fruitless < TRUSTED_RESETS) return stated

  const step = settings.backoff[counts.attempts]
  if (step === undefined) return null
  const attempt = counts.attempts + 1
  return stated && stated.until >= now + step
    ? { ...stated, attempt }
    : { until: now + step, basis: 'backoff', attempt }
}

/** Decides whether and how long to wait, given what earlier resumes have used up. */
export const planFor = (
  ending: Ending,
  settings: ResumeSettings,
  now: number,
  counts: Counts = NO_COUNTS,
  relief: Relief | null = null,
): Plan => {
  if ('retryAt' in ending) return { kind: 'nothing' }
  const stop = ending.kind === 'stopped' ? ending.stop : null
  const reset = stop?.reset ?? null
  const { maxHold } = settings

  const passes = stop?.kind === 'transient' && (settings.retryFaults || reset !== null)
  if (stop?.kind !== 'limit' && !passes && !relief) return { kind: 'nothing' }
  if (counts.resumes >= settings.maxResumes) return { kind: 'give-up', why: 'resumes' }

  const own = nextWait(reset, settings, now, counts)
  if (!own) return { kind: 'give-up', why: 'attempts' }
  // Changing model uses up what waiting would have, so two failing models cannot loop.
  const terms = relief
    ? { ...own, until: relief.until, basis: relief.basis, via: relief.model }
    : own
  const over = Math.max(terms.until, (!relief && reset?.at) || now)
  return maxHold !== null && counts.waited + over - now > maxHold
    ? { kind: 'give-up', why: 'too-long' }
    : { kind: 'wait', terms }
}

/** The counts once a wait has been kept. */
export const spend = (counts: Counts, wait: Wait): Counts => ({
  attempts: Math.max(counts.attempts, wait.attempt),
  fruitless: counts.fruitless + (wait.attempt === 0 ? 1 : 0),
  resumes: counts.resumes + 1,
  waited: counts.waited + wait.until - wait.armedAt,
})

/** Whether stops arm a wait without being asked. */
export const isAutomatic = ({ mode, handedOver }: ResumeState, settings: ResumeSettings): boolean =>
  settings.enabled && !handedOver && (mode === 'default' ? settings.automatic : mode === 'on')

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
