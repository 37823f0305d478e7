// Going on with another model of the same session while one is limited, and coming back.
import * as t from 'io-ts'
import { Finite, nullable } from '../data/codecs.ts'
import { storedFormat, type Format } from '../data/format.ts'
import { admit, type GuardSituation } from '../quota/guards.ts'
import { knownLimit, unmended, withFacts } from '../quota/ledger.ts'
import type { QuotaFact, Route } from '../quota/ledger.ts'
import { route } from '../resume/format.ts'
import { canPass, type Relief } from '../resume/policy.ts'
import { factOf, routeOf } from '../resume/quota.ts'
import type { ResumeSettings } from '../resume/settings.ts'
import type { ResumeState, TurnEnd } from '../resume/state.ts'
import { MINUTE, SECOND } from '../time/units.ts'

/** Which other models may be used unasked, and when. */
export interface FallbackSettings {
  /** Each as `provider/model`, preferred first. */
  readonly fallback: readonly string[]
  /** A wait no longer than this many milliseconds is sat out. */
  readonly fallbackAfter: number
}

/** No other provider gets a request unless the user lists it. */
export const defaultFallbackSettings: FallbackSettings = {
  fallback: [],
  fallbackAfter: 10 * MINUTE,
}

/** The models that an agent can change to. */
export interface ModelCatalogue {
  /** Those that have credentials, each named `provider/model`. */
  readonly models: readonly {
    readonly name: string
    readonly route: Route
    readonly contextWindow: number
  }[]
  /** How many tokens the conversation takes. */
  readonly tokens: number
}

/** Whether an agent is on a stand-in. Plain JSON. */
export interface FallbackState {
  /** The user's own model and effort, and the model that stands in for it. */
  readonly away: {
    readonly home: string
    readonly effort: string
    readonly on: string
    /** Where the user's model was stopped. A virtual model's name does not say. */
    readonly route?: Route
  } | null
  /** What version 1 knew of models' limits, until the ledger has it. */
  readonly limits?: readonly { model: string; since: number; until: number | null }[]
}

interface Situation extends GuardSituation {
  readonly settings: ResumeSettings & FallbackSettings
}

/** The rest of a window is left for the reply, and for tokenizers that count differently. */
const USABLE = 0.9

/** The model of a catalogue that a user means, whatever the letter case. */
export const modelNamed = ({ models }: ModelCatalogue, typed: string): string | undefined => {
  const names = models.map(({ name }) => name)
  const wanted = typed.trim()
  return names.includes(wanted)
    ? wanted
    : names.find((name) => name.toLowerCase() === wanted.toLowerCase())
}

/** Where a model's requests go, if the conversation fits it. */
const routeTo = (name: string, { models, tokens }: ModelCatalogue, { away }: FallbackState) => {
  const model = models.find((each) => each.name === name && tokens <= each.contextWindow * USABLE)
  return model && ((away?.home === name && away.route) || model.route)
}

const freeAt = (agent: string, route: Route, situation: Situation): number => {
  const { ledger, settings, now } = situation
  const admission = admit({ purpose: 'fallback', agent, route }, situation)
  if (admission.kind === 'refuse') return Infinity
  // A stand-in's progress restarts the backoff, so a limit of unknown length is taken to last as
  // long again as it already has.
  const blind = unmended(ledger, route, 'refused')
  const guess = blind && blind.at + Math.min(blind.at - blind.since, Math.max(...settings.backoff))
  return Math.max(admission.kind === 'wait' ? admission.until : now, guess ?? now)
}

/** Whether a turn's ending could lead to another model, so that the catalogue is worth reading. */
export const mayFallBack = (
  { away }: FallbackState,
  { ending }: TurnEnd,
  current: string,
  { fallback }: FallbackSettings,
): boolean =>
  away?.on === current
    ? ending.kind === 'stopped' || ending.kind === 'silent'
    : fallback.length > 0 && canPass(ending)

/** Another model that can go on sooner than the `current` one, which has stopped. */
export const reliefFor = (
  state: FallbackState,
  { agent, counts }: ResumeState,
  { end, current, catalogue }: { end: TurnEnd; current: string; catalogue: ModelCatalogue },
  known: Situation,
): Relief | null => {
  const { settings, now } = known
  const fact = factOf(agent, end, counts, known)
  if (!fact || !mayFallBack(state, end, current, settings)) return null
  const situation = { ...known, ledger: withFacts(known.ledger, [fact]) }
  const home = state.away?.on === current ? [state.away.home] : []
  const stated = end.ending.kind === 'stopped' ? end.ending.stop.reset : null

  const ownAt = freeAt(agent, routeOf(end), situation)
  // Nobody chose the stand-in for its own sake, so it is not worth a blind wait.
  const moveOn = ownAt - now > settings.fallbackAfter || (home.length > 0 && !stated)
  const listed = moveOn
    ? settings.fallback.flatMap((name) => modelNamed(catalogue, name) ?? [])
    : []
  const [best] = [...home, ...listed]
    .flatMap((model) => {
      const route = model !== current && routeTo(model, catalogue, state)
      return route ? [{ model, route, until: freeAt(agent, route, situation) }] : []
    })
    .filter(({ until }) => until < ownAt && until - now <= settings.maxWait)
    .toSorted((a, b) => a.until - b.until)
  if (!best) return null
  const reset = knownLimit(situation.ledger, best.route, now)?.reset ?? stated
  return { ...best, basis: reset?.source ?? 'backoff' }
}

/** The state once an agent has changed model by itself, from one that stopped on `route`. */
export const afterSwitch = (
  { away }: FallbackState,
  from: { readonly name: string; readonly effort: string; readonly route?: Route },
  to: string,
): FallbackState => {
  const { name: home, ...rest } = from
  const next = { ...(away ?? { home, ...rest }), on: to }
  return { away: to === next.home ? null : next }
}

/** Whether it is time to go back to the user's own model. */
export const isHomeFree = (
  agent: string,
  state: FallbackState,
  catalogue: ModelCatalogue,
  situation: Situation,
): boolean => {
  const route = state.away && routeTo(state.away.home, catalogue, state)
  return route ? freeAt(agent, route, situation) <= situation.now : false
}

/** A model that the user can hand over to. */
export interface StandIn {
  readonly model: string
  readonly limited: boolean
}

/** The models of other providers, those known to be limited last. */
export const standIns = (
  agent: string,
  provider: string,
  { models }: ModelCatalogue,
  situation: Situation,
): readonly StandIn[] =>
  models
    .filter(({ route }) => route.provider !== provider)
    .map(({ name, route }) => ({
      model: name,
      limited: freeAt(agent, route, situation) > situation.now,
    }))
    .toSorted((a, b) => Number(a.limited) - Number(b.limited))

/** Version 1's limits, for the ledger. */
export const storedLimits = (
  { limits = [] }: FallbackState,
  { models }: ModelCatalogue,
): readonly QuotaFact[] =>
  limits.flatMap(({ model, since: at, until }): readonly QuotaFact[] => {
    const route = models.find(({ name }) => name === model)?.route
    if (!route) return []
    if (until === null)
      return [{ kind: 'failed', route, at, cause: 'other', detail: '', retryAt: null }]
    const reset = { at: until - SECOND, source: 'payload', precision: 'second' } as const
    return [{ kind: 'limited', route, at, reset, window: null }]
  })

const Away = t.intersection([
  t.type({ home: t.string, effort: t.string, on: t.string }),
  t.partial({ route }),
])
const Limit = t.type({ model: t.string, since: Finite, until: nullable(Finite) })

/** How an agent's fallback state is stored. */
export const fallbackFormat: Format<FallbackState> = storedFormat(
  2,
  t.intersection([t.type({ away: nullable(Away) }), t.partial({ limits: t.readonlyArray(Limit) })]),
)
