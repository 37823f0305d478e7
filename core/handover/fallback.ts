// Going on with another model of the same session while one is limited, and coming back.
// Models are named `provider/model`.
import * as t from 'io-ts'
import { Finite, nullable } from '../data/codecs.ts'
import { storedFormat, type Format } from '../data/format.ts'
import { basis as Basis } from '../resume/format.ts'
import { planFor, type Plan, type Relief } from '../resume/policy.ts'
import type { ResumeSettings } from '../resume/settings.ts'
import type { Counts, TurnEnd, Wait } from '../resume/state.ts'
import { MINUTE } from '../time/units.ts'

/** Which other models may be used unasked, and when. */
export interface FallbackSettings {
  /** Preferred first. */
  readonly fallback: readonly string[]
  /** A wait no longer than this many milliseconds is sat out. */
  readonly fallbackAfter: number
}

/** No other provider gets a request unless the user lists it. */
export const FALLBACK_DEFAULTS: FallbackSettings = { fallback: [], fallbackAfter: 10 * MINUTE }

/** A model's latest stop. Times are epoch milliseconds. */
export interface KnownLimit {
  readonly model: string
  /** When it first stopped, with no progress since. */
  readonly since: number
  /** Null for a stand-in that waiting will not mend. */
  readonly until: number | null
  readonly basis: Wait['basis']
}

/** What one session has learnt about its models. Plain JSON. */
export interface Detour {
  /** The user's own model and effort, and the model that stands in for it. */
  readonly away: { readonly home: string; readonly effort: string; readonly on: string } | null
  readonly limits: readonly KnownLimit[]
}

/** A session on its own model, with nothing known against any other. */
export const NO_DETOUR: Detour = { away: null, limits: [] }

/** The models that have credentials, and how many tokens the conversation takes. */
export interface Fleet {
  readonly models: readonly { readonly name: string; readonly contextWindow: number }[]
  readonly tokens: number
}

/** The rest of a window is left for the reply, and for tokenizers that count differently. */
const USABLE = 0.9

const canServe = ({ models, tokens }: Fleet, model: string): boolean =>
  models.some(({ name, contextWindow }) => name === model && tokens <= contextWindow * USABLE)

/** The model of a fleet that a user means, whatever the letter case. */
export const modelNamed = ({ models }: Fleet, typed: string): string | undefined => {
  const names = models.map(({ name }) => name)
  const wanted = typed.trim()
  return names.includes(wanted)
    ? wanted
    : names.find((name) => name.toLowerCase() === wanted.toLowerCase())
}

const freeAt = ({ limits }: Detour, model: string, now: number): number => {
  const limit = limits.find((each) => each.model === model)
  return limit ? Math.max(now, limit.until ?? Infinity) : now
}

const limitOf = (
  { limits }: Detour,
  model: string,
  plan: Plan,
  { backoff }: ResumeSettings,
  now: number,
): KnownLimit => {
  const since = limits.find((limit) => limit.model === model)?.since ?? now
  if (plan.kind !== 'wait') return { model, since, until: null, basis: 'backoff' }
  const { until, basis } = plan.terms
  // A stand-in's progress restarts the backoff, so a limit of unknown length is taken to last as
  // long again as it already has.
  const guess = basis === 'backoff' ? now + Math.min(now - since, Math.max(...backoff)) : until
  return { model, since, until: Math.max(until, guess), basis }
}

/** The detour once a model has answered. */
export const afterProgress = (detour: Detour, model: string): Detour => ({
  ...detour,
  limits: detour.limits.filter((limit) => limit.model !== model),
})

/** Notes that a model has stopped, and finds another that can go on sooner, if one is allowed. */
export const afterStop = (
  before: Detour,
  end: TurnEnd,
  counts: Counts,
  fleet: Fleet,
  settings: ResumeSettings & FallbackSettings,
  now: number,
): { readonly detour: Detour; readonly relief: Relief | null } => {
  const stopped = `${end.provider}/${end.model}`
  const home = before.away?.on === stopped ? before.away.home : null
  const patient = { ...settings, maxWait: Infinity, maxHold: null, retryFaults: true }
  const own = planFor(end.ending, patient, now, counts)
  const failed = end.ending.kind === 'stopped' || end.ending.kind === 'silent'
  const inUse = home === null ? settings.fallback.length > 0 && own.kind === 'wait' : failed
  if (!inUse) return { detour: before, relief: null }

  const limit = limitOf(before, stopped, own, settings, now)
  const others = afterProgress(before, stopped).limits
  const detour = { ...before, limits: [...others, limit] }

  const ownAt = freeAt(detour, stopped, now)
  // Nobody chose the stand-in for its own sake, so it is not worth a blind wait.
  const moveOn =
    ownAt - now > settings.fallbackAfter || (home !== null && limit.basis === 'backoff')
  const listed = moveOn ? settings.fallback.flatMap((typed) => modelNamed(fleet, typed) ?? []) : []
  const [best] = (home === null ? listed : [home, ...listed])
    .filter((model) => canServe(fleet, model))
    .map((model) => ({ model, until: freeAt(detour, model, now) }))
    .filter(({ until }) => until < ownAt && until - now <= settings.maxWait)
    .toSorted((a, b) => a.until - b.until)
  if (!best) return { detour, relief: null }
  const stated = others.find(({ model, basis }) => model === best.model && basis !== 'backoff')
  return { detour, relief: { ...best, basis: (stated ?? limit).basis } }
}

/** The detour once the user has chosen a model, or the session is back on its own. */
export const endDetour = ({ limits }: Detour): Detour => ({
  away: null,
  limits: limits.filter(({ until }) => until !== null),
})

/** The detour once the session has changed model by itself, from one that ran at `effort`. */
export const afterSwitch = (detour: Detour, from: string, effort: string, to: string): Detour => {
  const away = { home: from, effort, ...detour.away, on: to }
  return to === away.home ? endDetour(detour) : { ...detour, away }
}

/** The user's own model, if it is time to go back to it. */
export const homeIfFree = (
  detour: Detour,
  current: string,
  fleet: Fleet,
  now: number,
): string | null => {
  const { away } = detour
  return away?.on === current && freeAt(detour, away.home, now) <= now && canServe(fleet, away.home)
    ? away.home
    : null
}

/** The models of other providers that the user can hand over to, those known to be limited last. */
export const standIns = (
  detour: Detour,
  provider: string,
  { models }: Fleet,
  now: number,
): readonly { readonly model: string; readonly limited: boolean }[] =>
  models
    .filter(({ name }) => !name.startsWith(`${provider}/`))
    .map(({ name }) => ({ model: name, limited: freeAt(detour, name, now) > now }))
    .toSorted((a, b) => Number(a.limited) - Number(b.limited))

/** How a session's detour is stored. */
export const detourFormat: Format<Detour> = storedFormat(
  1,
  t.type({
    away: nullable(t.type({ home: t.string, effort: t.string, on: t.string })),
    limits: t.readonlyArray(
      t.type({
        model: t.string,
        since: Finite,
        until: nullable(Finite),
        basis: Basis,
      }),
    ),
  }),
)
