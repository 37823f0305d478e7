// What is known about each account's allowance. The ledger keeps the newest fact of each sort, so
// facts give the same ledger in any order and however often they are repeated.
import type { Reset } from '../stop/stop.ts'
import { periodOf } from '../stop/window.ts'
import { DAY, MINUTE } from '../time/units.ts'

/** Where a request goes. */
export interface Route {
  /** Names an endpoint and a login. Empty if that is not known, and then nothing is shared. */
  readonly account: string
  readonly provider: string
  readonly model: string
}

/** One allowance of an account. */
export interface QuotaWindow {
  /** Its length, if that is known. */
  readonly minutes: number | null
  /** A part of the name of the models that it covers, in lower case. Empty for all of them. */
  readonly models: string
  readonly usedPercent: number
  /** In epoch milliseconds. */
  readonly resetsAt: number | null
}

/** An account's figures at one moment. */
export interface Usage {
  readonly windows: readonly QuotaWindow[]
  /** Requests are being paid for as extra usage, or with credits. */
  readonly paid: boolean
  /** `paid` is only inferred from a full window, so the reply that filled it may have been free. */
  readonly inferred?: boolean
}

/** One thing that was learnt about a route. Times are epoch milliseconds. */
export type QuotaFact = { readonly route: Route; readonly at: number } & (
  | (Omit<Usage, 'inferred'> & {
      readonly kind: 'usage'
      /** If `paid` is inferred, when it first was. Only a later reply was surely paid for. */
      readonly since?: number
    })
  | { readonly kind: 'limited'; readonly reset: Reset; readonly window: string | null }
  /** A limit with no reset, unbroken `since` then. The refused agent tries again at `retryAt`. */
  | {
      readonly kind: 'refused'
      readonly agent: string
      readonly since: number
      readonly retryAt: number | null
    }
  /** Any other failure. `retryAt` is null if waiting will not mend it. */
  | {
      readonly kind: 'failed'
      /** The agent that met it, if one did. */
      readonly agent?: string
      readonly cause: string
      readonly detail: string
      readonly retryAt: number | null
    }
  /** An agent took its turn in the queue: the `first` after a limit, or one that follows. */
  | { readonly kind: 'sent'; readonly agent: string; readonly first: boolean }
  /** The user was notified of the limit that ends, or else began, `about` then. */
  | { readonly kind: 'notified'; readonly about: number }
  /** The user was told that a window has passed `level` percent. */
  | { readonly kind: 'warned'; readonly window: QuotaWindow; readonly level: number }
  /**
   * `served`: a request that began `at` got its reply. `left`: the send made `at` is over.
   * `tried-early`: a resume before the stated time was refused. `measured`: the host's usage call was made.
   * `recapped`: one of the day's automatic recaps was used.
   */
  | { readonly kind: 'served' | 'left' | 'tried-early' | 'measured' | 'recapped' }
)

/** The newest facts about each account. Plain JSON; start with `{}`. */
export type Ledger = Readonly<Record<string, Readonly<Record<string, QuotaFact>>>>

/** Longer than a monthly window, so that a limit never outlives the news that it was lifted. */
const KEPT = 35 * DAY

/** Routes of no known account still queue together, by their provider. */
const accountKey = ({ account, provider }: Route): string =>
  account === '' ? `provider ${provider}` : `account ${account}`

/** The same for all routes that share one queue. */
export const routeKey = (route: Route): string => JSON.stringify([accountKey(route), route.model])

const isFull = ({ usedPercent }: QuotaWindow): boolean => usedPercent >= 100

/** Reports name different windows, so each is kept by itself, as is the last time it was full. */
const entriesOf = (fact: QuotaFact): readonly (readonly [string, QuotaFact])[] => {
  if (fact.kind === 'warned')
    return [[`warned ${fact.window.minutes ?? ''} ${fact.window.models}`, fact]]
  if (fact.kind !== 'usage') return [[`${fact.kind} ${fact.route.model}`, fact]]
  const windows = fact.windows.flatMap((window) =>
    (isFull(window) ? ['window', 'full'] : ['window']).map(
      (sort) =>
        [
          `${sort} ${window.minutes ?? ''} ${window.models}`,
          { ...fact, windows: [window] },
        ] as const,
    ),
  )
  return [['paid', { ...fact, windows: [] }], ...windows]
}

const outranks = (fact: QuotaFact, known: QuotaFact | undefined): boolean =>
  !known ||
  fact.at > known.at ||
  (fact.at === known.at && JSON.stringify(fact) > JSON.stringify(known))

/** Adds facts. The result is the very same ledger if it knew them all. */
export const withFacts = (ledger: Ledger, facts: readonly QuotaFact[]): Ledger => {
  const changed = new Map<string, Record<string, QuotaFact>>()
  for (const fact of facts) {
    const key = accountKey(fact.route)
    for (const [sort, entry] of entriesOf(fact)) {
      if (!outranks(entry, (changed.get(key) ?? ledger[key])?.[sort])) continue
      const account = changed.get(key) ?? { ...ledger[key] }
      account[sort] = entry
      changed.set(key, account)
    }
  }
  return changed.size === 0 ? ledger : { ...ledger, ...Object.fromEntries(changed) }
}

/** Every fact in a ledger. */
export const factsIn = (ledger: Ledger): readonly QuotaFact[] =>
  Object.values(ledger).flatMap((facts) => Object.values(facts))

/** Whether a fact is still the newest of its sort. */
export const isCurrent = (ledger: Ledger, fact: QuotaFact): boolean =>
  entriesOf(fact).some(([sort]) => fact.at >= (ledger[accountKey(fact.route)]?.[sort]?.at ?? 0))

/** Whether a fact is neither too old to matter nor from a clock that has since been set back. */
export const isTimely = ({ at }: QuotaFact, now: number): boolean =>
  at > now - KEPT && at <= now + MINUTE

/** The facts about any model of a route's account. */
export const accountFacts = (ledger: Ledger, route: Route): readonly QuotaFact[] =>
  Object.values(ledger[accountKey(route)] ?? {})

/** The newest fact of one kind about a route. */
export const latest = <Kind extends QuotaFact['kind']>(
  ledger: Ledger,
  route: Route,
  kind: Kind,
): (QuotaFact & { readonly kind: Kind }) | undefined =>
  [ledger[accountKey(route)]?.[`${kind} ${route.model}`]].find(
    (fact): fact is QuotaFact & { kind: Kind } => fact?.kind === kind,
  )

const timeOf = (ledger: Ledger, route: Route, ...kinds: readonly QuotaFact['kind'][]): number =>
  Math.max(...kinds.map((kind) => latest(ledger, route, kind)?.at ?? -Infinity))

/** When a route last met a limit. */
export const limitedAt = (ledger: Ledger, route: Route): number =>
  timeOf(ledger, route, 'limited', 'refused')

type Reading = QuotaWindow & { readonly at: number; readonly paid: boolean }

const readings = (ledger: Ledger, route: Route, sort: 'window' | 'full'): readonly Reading[] =>
  Object.entries(ledger[accountKey(route)] ?? {})
    .flatMap(([key, fact]) =>
      fact.kind === 'usage' && key.startsWith(sort)
        ? fact.windows.map((window) => ({ ...window, at: fact.at, paid: fact.paid }))
        : [],
    )
    .filter(({ models }) => route.model.toLowerCase().includes(models))

/** The windows that cover a route's model and have not reset since they were read `at`. */
export const windowsOf = (
  ledger: Ledger,
  route: Route,
  now: number,
): readonly (QuotaWindow & { readonly at: number; readonly paid: boolean })[] =>
  readings(ledger, route, 'window').filter(({ resetsAt }) => (resetsAt ?? Infinity) > now)

/** When usage showed room in every window, though one had been full and not yet due to reset. */
const roomAt = (ledger: Ledger, route: Route): number => {
  const windows = readings(ledger, route, 'window')
  const at = Math.max(...windows.map((window) => window.at))
  const stoppedAt = limitedAt(ledger, route)
  const wasFull = readings(ledger, route, 'full').some(
    ({ resetsAt }) => (resetsAt ?? Infinity) > stoppedAt,
  )
  return wasFull && !windowsOf(ledger, route, at).some(isFull) ? at : -Infinity
}

/** The newest evidence that a route serves: a reply, or usage that has room again. */
export const servedAt = (ledger: Ledger, route: Route): number =>
  Math.max(timeOf(ledger, route, 'served'), roomAt(ledger, route))

/** The newest fact of one kind about a route, unless the route has served since. */
export const unmended = <Kind extends 'limited' | 'refused' | 'failed'>(
  ledger: Ledger,
  route: Route,
  kind: Kind,
): (QuotaFact & { readonly kind: Kind }) | undefined => {
  const fact = latest(ledger, route, kind)
  return fact && fact.at >= servedAt(ledger, route) ? fact : undefined
}

/** What to call a window, such as `5-hour` or `weekly opus`. Null if nothing is known of it. */
export const windowName = ({ minutes, models }: QuotaWindow): string | null =>
  [minutes !== null && periodOf(minutes), models].filter(Boolean).join(' ') || null

/** A limit that is known to hold. */
export interface KnownLimit {
  readonly reset: Reset
  /** As in `Stop`. */
  readonly window: string | null
}

/** The limit on a route that ends last: a stated one, or a window that is full. */
export const knownLimit = (ledger: Ledger, route: Route, now: number): KnownLimit | null => {
  const stated = unmended(ledger, route, 'limited')
  const repliedAt = timeOf(ledger, route, 'served')
  const full = windowsOf(ledger, route, now).flatMap((window): readonly KnownLimit[] => {
    const { resetsAt: at } = window
    if (!isFull(window) || window.paid || window.at < repliedAt || at === null) return []
    // Within a minute, it is the stated window rounded another way.
    if (stated && at <= stated.reset.at + MINUTE) return []
    return [{ reset: { at, source: 'payload', precision: 'second' }, window: windowName(window) }]
  })
  const [last] = full.toSorted((a, b) => b.reset.at - a.reset.at)
  return last ?? (stated && stated.reset.at > now ? stated : null)
}

/** How long figures that name no reset are believed, and the least time between two usage calls. */
export const FRESH = 15 * MINUTE

/** When the last of some windows resets. Infinity if one will not say, and null if there is none. */
export const resetOfAll = (
  windows: readonly (QuotaWindow & { readonly at: number })[],
  now: number,
): number | null => {
  const known = windows.filter(({ resetsAt, at }) => resetsAt !== null || now < at + FRESH)
  return known.length > 0 ? Math.max(...known.map(({ resetsAt }) => resetsAt ?? Infinity)) : null
}

/** Until when a route's requests are paid for, as last reported `at`. Null if they are not. */
export const paidFor = (
  ledger: Ledger,
  route: Route,
  now: number,
): { readonly at: number; readonly since: number; readonly until: number } | null => {
  const fact = ledger[accountKey(route)]?.paid
  if (fact?.kind !== 'usage' || !fact.paid) return null
  const { at, since = 0 } = fact
  const wasFull = windowsOf(ledger, route, at).some(isFull)
  const isOwn = [route.model, ''].includes(fact.route.model) && now < at + FRESH
  const until = wasFull
    ? resetOfAll(windowsOf(ledger, route, now).filter(isFull), now)
    : isOwn && Infinity
  return until ? { at, since, until } : null
}

/** Whether a route's account refused for want of credit in the last day, and has not served since. */
export const isOutOfCredit = (ledger: Ledger, route: Route, now: number): boolean => {
  const facts = accountFacts(ledger, route)
  const since = Math.max(now - DAY, ...facts.map(({ kind, at }) => (kind === 'served' ? at : 0)))
  return facts.some(
    (fact) => fact.kind === 'failed' && fact.cause === 'billing' && fact.at >= since,
  )
}

/** Whether other processes need a fact. Most replies, and most figures, change nothing for them. */
export const isNews = (ledger: Ledger, fact: QuotaFact): boolean => {
  const { route, at } = fact
  if (route.account === '' || withFacts(ledger, [fact]) === ledger) return false
  if (fact.kind === 'served') {
    const since = timeOf(ledger, route, 'served')
    const isTrouble = (other: QuotaFact): boolean =>
      other.kind === 'usage'
        ? other.windows.some(isFull)
        : !['served', 'warned', 'notified', 'measured'].includes(other.kind)
    return accountFacts(ledger, route).some((other) => other.at >= since && isTrouble(other))
  }
  const gist = (each: QuotaFact | undefined): string =>
    each?.kind === 'usage' && each.at > at - MINUTE
      ? String([each.paid, each.windows.map(({ usedPercent }) => Math.floor(usedPercent))])
      : ''
  return (
    fact.kind !== 'usage' ||
    entriesOf(fact).some(([sort, entry]) => gist(entry) !== gist(ledger[accountKey(route)]?.[sort]))
  )
}
