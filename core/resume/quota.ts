// What an agent's turns teach the ledger, and what the ledger means for its wait.
import { knownLimit, latest, limitedAt, servedAt, unmended } from '../quota/ledger.ts'
import type { Ledger, QuotaFact, Route } from '../quota/ledger.ts'
import { MINUTE } from '../time/units.ts'
import { causeOf, pausedBy, planFor } from './policy.ts'
import type { ResumeSettings } from './settings.ts'
import type { Counts, ResumeState, TurnEnd, Wait } from './state.ts'

/** A stated delay shorter than this is a throttle, which a neighbour's reply says nothing about. */
const SHORTEST_CUT = 10 * MINUTE
const BETWEEN_EARLY_TRIES = 15 * MINUTE

/** Where a turn's requests went or, given its wait, where its resume will go. */
export const routeOf = (end: TurnEnd, wait: Wait | null = null): Route =>
  wait?.route ?? {
    account: end.account ?? '',
    provider: end.provider,
    model: wait?.via ?? end.model,
  }

/** What a turn that did not finish shows about its route, if anything. */
export const factOf = (
  agent: string,
  end: TurnEnd,
  counts: Counts,
  { ledger, settings }: { readonly ledger: Ledger; readonly settings: ResumeSettings },
): QuotaFact | null => {
  const { ending, at } = end
  const route = routeOf(end)
  if ((ending.kind !== 'stopped' && ending.kind !== 'silent') || pausedBy(ending)) return null
  const stop = ending.kind === 'stopped' ? ending.stop : null
  if (stop?.kind === 'limit' && stop.reset)
    return { kind: 'limited', route, at, reset: stop.reset, window: stop.window ?? null }

  const patient = { ...settings, maxHold: null, retryFaults: true }
  const plan = planFor(ending, patient, at, counts)
  const retryAt = plan.kind === 'wait' ? plan.terms.until : null
  if (stop?.kind !== 'limit')
    return { kind: 'failed', route, at, cause: causeOf(ending), detail: '', retryAt, agent }
  const since = unmended(ledger, route, 'refused')?.since ?? at
  return { kind: 'refused', route, at, agent, since, retryAt }
}

/** Gives a limit the reset that is known for its route, if it states none or an earlier one. */
export const withKnownReset = (end: TurnEnd, ledger: Ledger, now: number): TurnEnd => {
  const { ending } = end
  if (ending.kind !== 'stopped' || ending.stop.kind !== 'limit' || !end.account) return end
  const { window: ownWindow, ...stop } = ending.stop
  const known = knownLimit(ledger, routeOf(end), now)
  if (!known || (stop.reset && known.reset.at <= stop.reset.at + MINUTE)) return end
  const window = known.window ?? (stop.reset ? undefined : ownWindow)
  const withReset = { ...stop, reset: known.reset, ...(window && { window }) }
  return { ...end, ending: { ...ending, stop: withReset } }
}

/** From when a wait may be cut short, because its route has served since. Null if it may not. */
export const earlyFrom = (
  { counts, restoredAt }: ResumeState,
  { end, wait }: { readonly end: TurnEnd; readonly wait: Wait },
  { ledger, settings }: { readonly ledger: Ledger; readonly settings: ResumeSettings },
): number | null => {
  const route = routeOf(end)
  const stated = end.ending.kind === 'stopped' ? end.ending.stop.reset : null
  const isShort = stated !== null && stated.at - end.at < SHORTEST_CUT
  // The last resume is kept for the time that was promised.
  const isLast = counts.resumes + 1 >= settings.maxResumes
  if (route.account === '' || wait.via || wait.pinned || isShort || isLast) return null
  // Older evidence would start work the moment that a session is opened.
  const since = Math.max(end.at, restoredAt, limitedAt(ledger, route))
  if (servedAt(ledger, route) <= since) return null
  return (latest(ledger, route, 'tried-early')?.at ?? -Infinity) + BETWEEN_EARLY_TRIES
}

/** Changes whenever the ledger has something new to say to the waits on a route. */
export const outlookOn = (ledger: Ledger, route: Route, now: number): string => {
  const reset = knownLimit(ledger, route, now)?.reset.at ?? 0
  const lifted = Math.max(servedAt(ledger, route), limitedAt(ledger, route))
  return String([Math.round(reset / MINUTE), lifted > limitedAt(ledger, route) && lifted])
}
