// Going on with another model of the same session while one is limited, and coming back.
// Models are named `provider/model`.
import * as t from 'io-ts'
import { Finite, nullable } from '../data/codecs.ts'
import { storedFormat, type Format } from '../data/format.ts'
import { basis as Basis } from '../resume/format.ts'
import { planFor, type Relief } from '../resume/policy.ts'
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

/** What one session has learnt about its models. Plain JSON. */
export interface Detour {
  /** The user's own model, and the one that stands in for it. */
  readonly away: { readonly home: string; readonly on: string } | null
  /** `until` is null for a stand-in that waiting will not mend. */
  readonly limits: readonly {
    readonly model: string
    readonly until: number | null
    readonly basis: Wait['basis']
  }[]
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
  const own = planFor(end.ending, { ...settings, maxWait: Infinity, maxHold: null }, now, counts)
  const inUse = home !== null || (settings.fallback.length > 0 && own.kind === 'wait')
  if (!inUse || end.ending.kind !== 'stopped') return { detour: before, relief: null }

  const { until, basis } =
    own.kind === 'wait' ? own.terms : { until: null, basis: 'backoff' as const }
  const standing = before.limits.filter(
    ({ model }) => model !== stopped && freeAt(before, model, now) > now,
  )
  const detour = { ...before, limits: [...standing, { model: stopped, until, basis }] }

  const ownAt = freeAt(detour, stopped, now)
  const listed = ownAt - now > settings.fallbackAfter ? settings.fallback : []
  const [best] = [home ?? [], listed.flatMap((typed) => modelNamed(fleet, typed) ?? [])]
    .flat()
    .filter((model) => canServe(fleet, model))
    .map((model) => ({ model, until: freeAt(detour, model, now) }))
    .filter((option) => option.until < ownAt && option.until - now <= settings.maxWait)
    .toSorted((a, b) => a.until - b.until)
  if (!best) return { detour, relief: null }
  const stated = standing.find((limit) => limit.model === best.model && limit.basis !== 'backoff')
  return { detour, relief: { ...best, basis: stated?.basis ?? basis } }
}

/** The detour once the session has changed model, by itself or at the user's choice. */
export const afterSwitch = (detour: Detour, from: string, to: string, byUser: boolean): Detour => {
  const home = detour.away?.home ?? from
  return byUser || to === home
    ? { away: null, limits: detour.limits.filter(({ until }) => until !== null) }
    : { ...detour, away: { home, on: to } }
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
    away: nullable(t.type({ home: t.string, on: t.string })),
    limits: t.readonlyArray(
      t.type({
        model: t.string,
        until: nullable(Finite),
        basis: Basis,
      }),
    ),
  }),
)
