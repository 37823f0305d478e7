// Every request that the user did not ask for passes these guards. A new rule is one more row.
import { waitForReset } from '../resume/policy.ts'
import type { ResumeSettings } from '../resume/settings.ts'
import { HOUR, MINUTE, SECOND } from '../time/units.ts'
import { accountFacts, knownLimit, latest, limitedAt, unmended, windowsOf } from './ledger.ts'
import type { Ledger, QuotaFact, Route } from './ledger.ts'

/** A request that we would like to make. `fallback` asks whether a model could take work on. */
export interface Ask {
  readonly purpose: 'resume' | 'fallback' | 'recap'
  readonly agent: string
  readonly route: Route
  /** The agent was stopped by a passing fault, not by a limit. */
  readonly afterFault?: boolean
}

/** The names of the guards. */
export const WHYS = [
  'limited',
  'refused',
  'outage',
  'failed',
  'nearly-spent',
  'resting',
  'queue',
] as const

/** The guard that put a request off. */
export type Why = (typeof WHYS)[number]

/** Whether a request may be made now. `until` is in epoch milliseconds. */
export type Admission =
  | { readonly kind: 'go' }
  | { readonly kind: 'wait'; readonly until: number; readonly why: Why }
  | { readonly kind: 'refuse'; readonly why: Why }

/** What the guards see. */
export interface GuardSituation {
  readonly now: number
  readonly ledger: Ledger
  readonly settings: ResumeSettings
}

interface Guard {
  readonly why: Why
  readonly purposes: readonly Ask['purpose'][]
  /** When the request may go. Infinity refuses it, and null has nothing against it. */
  readonly until: (ask: Ask, situation: GuardSituation) => number | null
}

/** How long the first agent after a limit has its route to itself, unless it shows more sooner. */
export const FIRST_TRY = 30 * SECOND
const SPACING = 5 * SECOND
const NEARLY_SPENT = 90

/** These will happen to a recap again, whatever the conversation. */
const LASTING = ['not-installed', 'not-logged-in', 'limited', 'timed-out', 'unsafe']
const REST = 10 * MINUTE

/** `anthropic/x` and `openai/y` may share only a CLI. */
const vendorOf = ({ model }: Route): string => model.slice(0, model.lastIndexOf('/') + 1)

/** The failure of a recap that leaves a route's provider alone for now, if there is one. */
export const restingFrom = (
  ledger: Ledger,
  route: Route,
  now: number,
): (QuotaFact & { readonly kind: 'failed' }) | undefined =>
  accountFacts(ledger, route)
    .flatMap((fact) => (fact.kind === 'failed' && unmended(ledger, fact.route, 'failed')) || [])
    .find(
      (fact) =>
        vendorOf(fact.route) === vendorOf(route) &&
        LASTING.includes(fact.cause) &&
        now < fact.at + REST,
    )

/** When the next agent in a route's queue may go, and whether it then follows another. */
const nextInQueue = (ledger: Ledger, route: Route): { at: number; follows: boolean } => {
  const sent = latest(ledger, route, 'sent')
  if (!sent) return { at: -Infinity, follows: false }
  const isSince = (kind: 'served' | 'left'): boolean =>
    (latest(ledger, route, kind)?.at ?? -Infinity) >= sent.at
  const follows = limitedAt(ledger, route) < sent.at
  // A try that ended with neither a reply nor a limit showed nothing, so the next is a first too.
  const shownAt = Math.max(
    limitedAt(ledger, route),
    latest(ledger, route, 'served')?.at ?? -Infinity,
  )
  const leftAt = latest(ledger, route, 'left')?.at ?? -Infinity
  const isFirst = sent.first || (leftAt > shownAt && leftAt < sent.at)
  if (!isFirst || isSince('served')) return { at: sent.at + SPACING, follows }
  return isSince('left') ? { at: -Infinity, follows: false } : { at: sent.at + FIRST_TRY, follows }
}

/** What an agent that takes its turn in the queue now must make known. */
export const sentFact = ({ agent, route }: Ask, ledger: Ledger, now: number): QuotaFact => {
  const next = nextInQueue(ledger, route)
  const last = latest(ledger, route, 'sent')
  // A rival that has the same agent takes the same turn again.
  const isAgain = last?.agent === agent && last.first
  const first = isAgain || !next.follows || now > next.at + SPACING
  // Each send has an instant of its own, which names it.
  const at = Math.max(now, (latest(ledger, route, 'sent')?.at ?? -Infinity) + 1)
  return { kind: 'sent', route, at, agent, first }
}

/** The agent that was refused goes first again, so that its backoff grows for all. */
const behind = (fact: { agent?: string; retryAt: number | null }, agent: string): number | null =>
  fact.retryAt && fact.retryAt + (fact.agent === agent ? 0 : SECOND)

const GUARDS: readonly Guard[] = [
  {
    why: 'limited',
    purposes: ['resume', 'fallback', 'recap'],
    until: ({ route, purpose }, { ledger, settings, now }) => {
      // A reset that has just passed may still be within its margin.
      const reset = knownLimit(ledger, route, now - Math.max(MINUTE, settings.grace))?.reset
      // A resume backs off from a reset that is too far away to wait for.
      if (!reset || (purpose === 'resume' && reset.at - now > settings.maxWait)) return null
      return waitForReset(reset, settings, now).until
    },
  },
  {
    why: 'refused',
    purposes: ['resume', 'fallback'],
    until: ({ route, agent }, { ledger, settings }) => {
      const fact = unmended(ledger, route, 'refused')
      // A refusal during a known limit is that limit, and ends with it.
      const reset = fact && knownLimit(ledger, route, fact.at)?.reset
      if (reset && reset.at - fact.at <= settings.maxWait) return null
      return fact && fact.at >= limitedAt(ledger, route) ? behind(fact, agent) : null
    },
  },
  {
    why: 'outage',
    purposes: ['resume'],
    until: ({ route, agent, afterFault }, { ledger }) => {
      const fact = unmended(ledger, route, 'failed')
      return afterFault && route.account !== '' && fact?.cause === 'transient'
        ? behind(fact, agent)
        : null
    },
  },
  {
    why: 'failed',
    purposes: ['fallback'],
    until: ({ route }, { ledger, now }) => {
      const fact = unmended(ledger, route, 'failed')
      return fact ? (fact.retryAt ?? (now < fact.at + HOUR ? Infinity : null)) : null
    },
  },
  {
    why: 'nearly-spent',
    purposes: ['recap'],
    until: ({ route }, { ledger, now }) =>
      windowsOf(ledger, route, now).some(({ usedPercent }) => usedPercent >= NEARLY_SPENT)
        ? Infinity
        : null,
  },
  {
    why: 'resting',
    purposes: ['recap'],
    until: ({ route }, { ledger, now }) => (restingFrom(ledger, route, now)?.at ?? -REST) + REST,
  },
  {
    why: 'queue',
    purposes: ['resume'],
    until: ({ route, agent }, { ledger }) =>
      latest(ledger, route, 'sent')?.agent === agent ? null : nextInQueue(ledger, route).at,
  },
]

/** Asks every guard. The one that holds the request longest decides. */
export const admit = (ask: Ask, situation: GuardSituation): Admission => {
  const [longest] = GUARDS.filter(({ purposes }) => purposes.includes(ask.purpose))
    .map(({ why, until }) => ({ why, until: until(ask, situation) ?? -Infinity }))
    .filter(({ until }) => until > situation.now)
    .toSorted((a, b) => b.until - a.until || 0)
  if (!longest) return { kind: 'go' }
  return longest.until === Infinity
    ? { kind: 'refuse', why: longest.why }
    : { kind: 'wait', ...longest }
}
