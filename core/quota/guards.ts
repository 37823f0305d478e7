// Every request that the user did not ask for passes these guards. A new rule is one more row.
import { waitForReset } from '../resume/policy.ts'
import type { ResumeSettings } from '../resume/settings.ts'
import { endOfSpan } from '../time/clock-time.ts'
import { HOUR, MINUTE, SECOND } from '../time/units.ts'
import {
  accountFacts,
  knownLimit,
  latest,
  limitedAt,
  paidFor,
  resetOfAll,
  unmended,
  windowsOf,
} from './ledger.ts'
import type { Ledger, QuotaFact, Route } from './ledger.ts'

/** An agent's folder. Outside a repository both are null, as is `branch` on a detached head. */
export interface Workspace {
  readonly branch: string | null
  readonly commit: string | null
}

/** A request that we would like to make. */
export interface Ask {
  /**
   * `arm` a wait; `resume` it when it is due; `send` it, having looked at the agent; take a further
   * `step` of unattended work; use a `fallback` model; or write a `recap`.
   */
  readonly purpose: 'arm' | 'resume' | 'send' | 'step' | 'fallback' | 'recap'
  readonly agent: string
  readonly route: Route
  /** When the user last wrote, and whether that turn was paid for. */
  readonly user?: { readonly spokeAt: number | null; readonly paid: boolean }
  /** The agent was stopped by a passing fault, not by a limit. */
  readonly afterFault?: boolean
  /** The user named the time. */
  readonly pinned?: boolean | undefined
  /** The agent's folder at its stop, and as it is. Null if it is gone. */
  readonly workspace?: {
    readonly was: Workspace | undefined
    readonly is: Workspace | null | undefined
  }
}

/** The guards on unattended spending, each under the name of its setting. */
export const SPENDING = [
  'maxUnattended',
  'paidOverage',
  'reserve',
  'quietHours',
  'workspace',
] as const

/** The names of all the guards. */
export const WHYS = [
  ...SPENDING,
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
  /** The user's IANA zone. */
  readonly zone: string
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

/** The time between the agents that follow it. */
export const SPACING = 5 * SECOND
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

/** A window's reset, with the margin that any reset gets. */
const pastReset = (at: number | null, { settings, now }: GuardSituation): number | null =>
  at && waitForReset({ at, source: 'payload', precision: 'second' }, settings, now).until

const GUARDS: readonly Guard[] = [
  {
    why: 'maxUnattended',
    purposes: ['arm'],
    until: ({ user }, { settings, now }) =>
      now - (user?.spokeAt ?? now) >= settings.maxUnattended ? Infinity : null,
  },
  {
    why: 'paidOverage',
    purposes: ['resume', 'step', 'fallback', 'recap'],
    until: ({ route, user }, situation) =>
      situation.settings.paidOverage || user?.paid
        ? null
        : pastReset(paidFor(situation.ledger, route, situation.now)?.until ?? null, situation),
  },
  {
    why: 'reserve',
    purposes: ['resume', 'step', 'fallback'],
    until: ({ route }, situation) => {
      const { ledger, settings, now } = situation
      const reached = windowsOf(ledger, route, now).filter(
        ({ usedPercent }) => settings.reserve > 0 && usedPercent >= 100 - settings.reserve,
      )
      return pastReset(resetOfAll(reached, now), situation)
    },
  },
  {
    why: 'quietHours',
    purposes: ['resume'],
    until: (_, { settings: { quietHours }, now, zone }) =>
      quietHours && endOfSpan(quietHours, now, zone),
  },
  {
    why: 'workspace',
    purposes: ['send'],
    until: ({ workspace: { was, is } = {} }) =>
      is === null || (was && is && was.branch !== is.branch) ? Infinity : null,
  },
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

/** These only choose a moment, so they give way when the user has named one. */
const ABOUT_TIMING: readonly Why[] = ['quietHours', 'limited', 'refused', 'outage']

/** Whether a guard is one on spending, which tells the user when it acts. */
export const isSpending = (why: string): why is (typeof SPENDING)[number] =>
  SPENDING.some((each) => each === why)

/** Asks every guard. The one that holds the request longest decides. */
export const admit = (ask: Ask, situation: GuardSituation): Admission => {
  const [longest] = GUARDS.filter(({ purposes }) => purposes.includes(ask.purpose))
    .filter(({ why }) => !ask.pinned || !ABOUT_TIMING.includes(why))
    .map(({ why, until }) => ({ why, until: until(ask, situation) ?? -Infinity }))
    .filter(({ until }) => until > situation.now)
    .toSorted((a, b) => b.until - a.until || 0)
  if (!longest) return { kind: 'go' }
  return longest.until === Infinity
    ? { kind: 'refuse', why: longest.why }
    : { kind: 'wait', ...longest }
}
