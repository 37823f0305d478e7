import type { Reset, Stop } from '../stop/stop.ts'
import { SECOND } from '../time/units.ts'
import type { Ending } from '../turn/ending.ts'
import type { ResumeSettings } from './settings.ts'
import { NO_COUNTS, type Counts, type ResumeState, type TurnEnd, type Wait } from './state.ts'

/** A rounded time can be early by this much. */
const MARGINS: Readonly<Record<Reset['precision'], number>> = {
  second: SECOND,
  approximate: 30 * SECOND,
  coarse: 60 * SECOND,
}

/** How many stated times may prove false in a row before they stop being believed. */
const TRUSTED_RESETS = 3

/** The first delay after something passing got in the way of a resume. */
const FIRST_RETRY = 30 * SECOND

/** When and how a wait ends. */
export type Terms = Pick<Wait, 'until' | 'basis' | 'attempt' | 'via' | 'route'>

/** What automatic mode does about an ending. */
export type Plan =
  | { readonly kind: 'wait'; readonly terms: Terms }
  | { readonly kind: 'give-up'; readonly why: 'attempts' | 'resumes' | 'too-long' }
  | { readonly kind: 'nothing' }

/** Another `provider/model` that may take the work on, and from when. */
export interface Relief extends Pick<Wait, 'until' | 'basis' | 'route'> {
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

/** Whether a process that stays open only to wait would pass its bound by waiting `ms` more. */
export const isTooLong = (ms: number, { waited }: Counts, { maxHold }: ResumeSettings): boolean =>
  maxHold !== null && waited + ms > maxHold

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

  const passes = stop?.kind === 'transient' && (settings.retryFaults || reset !== null)
  if (stop?.kind !== 'limit' && !passes && !relief) return { kind: 'nothing' }
  if (!(counts.resumes < settings.maxResumes)) return { kind: 'give-up', why: 'resumes' }

  const own = nextWait(reset, settings, now, counts)
  if (!own) return { kind: 'give-up', why: 'attempts' }
  // Changing model uses up what waiting would have, so two failing models cannot loop.
  const terms = relief
    ? {
        ...own,
        until: relief.until,
        basis: relief.basis,
        via: relief.model,
        ...(relief.route && { route: relief.route }),
      }
    : own
  const over = Math.max(terms.until, (!relief && reset?.at) || now)
  return isTooLong(over - now, counts, settings)
    ? { kind: 'give-up', why: 'too-long' }
    : { kind: 'wait', terms }
}

type Promised = { readonly end: TurnEnd; readonly wait: Wait }

/** Whether a try before its time has met the same stop again. */
export const isRefusedEarly = (promised: Promised | null, ending: Ending): boolean =>
  promised?.wait.early === true && causeOf(promised.end.ending) === causeOf(ending)

/** Like `planFor`, for a stop that may follow a wait. A wait is a promise, so it outlasts faults. */
export const planAfter = (
  promised: Promised | null,
  { ending, at }: TurnEnd,
  settings: ResumeSettings,
  now: number,
  counts: Counts,
  relief: Relief | null,
): Plan => {
  if (!promised || ending.kind !== 'stopped') return planFor(ending, settings, now, counts, relief)
  const { kind, reset } = ending.stop
  const { until, basis, attempt } = promised.wait
  if (isRefusedEarly(promised, ending) && !reset && !relief && until > now)
    return { kind: 'wait', terms: { until, basis, attempt } }
  const isFirstFault = kind === 'transient' && !reset && causeOf(promised.end.ending) !== kind
  const hasPassed = reset !== null && reset.at <= at
  const isSoon = (isFirstFault || hasPassed) && counts.fruitless < TRUSTED_RESETS && !relief
  if (!isSoon) return planFor(ending, { ...settings, retryFaults: true }, now, counts, relief)

  const soon: Reset = { at: now + FIRST_RETRY - SECOND, source: 'text', precision: 'second' }
  const stop = { ...ending.stop, reset: soon }
  const plan = planFor(
    { ...ending, stop },
    { ...settings, grace: 0, maxWait: Infinity },
    now,
    counts,
  )
  return plan.kind === 'wait' ? { ...plan, terms: { ...plan.terms, basis: 'backoff' } } : plan
}

/** How long to leave a port alone after it has failed, and has done so `failures` times before. */
export const retryDelay = (failures: number, { backoff }: ResumeSettings): number =>
  backoff[Math.min(failures, backoff.length) - 1] ?? FIRST_RETRY

/** The counts once a wait has been kept. An early try uses no attempt. */
export const spend = (counts: Counts, wait: Wait, now: number): Counts => ({
  attempts: Math.max(counts.attempts, wait.early ? 0 : wait.attempt),
  fruitless: counts.fruitless + Number(wait.attempt === 0 && !wait.early),
  resumes: counts.resumes + 1,
  waited: counts.waited + Math.min(wait.until, now) - wait.armedAt,
})

/** Whether stops arm a wait without being asked. */
export const isAutomatic = ({ mode, handedOver }: ResumeState, settings: ResumeSettings): boolean =>
  settings.enabled &&
  settings.maxWait > 0 &&
  !handedOver &&
  (mode === 'default' ? settings.automatic : mode === 'on')

/** Something that the user can do about an ending. */
export type Offer = 'continue' | 'resume-when-renewed' | 'handover'

const OFFERS: Partial<Record<Ending['kind'] | Stop['kind'], readonly Offer[]>> = {
  limit: ['continue', 'handover'],
  transient: ['continue'],
  billing: ['continue', 'handover'],
  silent: ['continue', 'handover'],
  'cut-off': ['continue'],
  other: ['continue'],
}

/** The one word for an ending: the kind of its stop, if it has one. */
export const causeOf = (ending: Ending): Exclude<Ending['kind'], 'stopped'> | Stop['kind'] =>
  ending.kind === 'stopped' ? ending.stop.kind : ending.kind

/** The stated end of a limit, if the ending is one. */
export const renewalOf = (ending: Ending): Reset | null =>
  ending.kind === 'stopped' && ending.stop.kind === 'limit' ? ending.stop.reset : null

/** The guard that ended a turn, if it was we who paused it and not the provider. */
export const pausedBy = (ending: Ending): string | null =>
  ending.kind === 'stopped' && ending.stop.rule.startsWith('guard ')
    ? ending.stop.rule.slice(6)
    : null

/** Whether waiting can mend an ending. */
export const canPass = (ending: Ending): boolean => ['limit', 'transient'].includes(causeOf(ending))

/** Whether the agent's own process is still to try again, so that a resume would run work twice. */
export const isRetrying = (ending: Ending, now: number): boolean =>
  ending.kind === 'stopped' && (ending.retryAt ?? now) > now

/** What to offer the user for an ending that no wait covers. */
export const offersFor = (ending: Ending, now: number): readonly Offer[] => {
  if (isRetrying(ending, now)) return []
  return (renewalOf(ending)?.at ?? now) > now
    ? ['resume-when-renewed', 'handover']
    : (OFFERS[causeOf(ending)] ?? [])
}
