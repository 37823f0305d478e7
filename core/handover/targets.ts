import { accountFacts, isOutOfCredit, knownLimit, latest, unmended } from '../quota/ledger.ts'
import type { Ledger, Route } from '../quota/ledger.ts'
import { HOUR } from '../time/units.ts'
import { matchEffort } from './effort.ts'
import { levelOf, matchMode, mayWiden, type Mode } from './modes.ts'

/** Something with an id for the host and a label for the user. */
export interface Named {
  readonly id: string
  readonly label: string
}

/** The agent whose work is handed over. */
export interface HandoverSource {
  readonly provider: string
  /** The built-in provider that a custom one extends, or else the provider itself. */
  readonly family: string
  readonly mode: Mode | null
  readonly effort: string | undefined
}

/** A provider that is ready to start an agent. */
export interface ProviderOffer extends Named {
  readonly family: string
  /** As in `Route`. */
  readonly account?: string | undefined
  readonly modes: readonly Mode[]
  readonly defaultMode?: string | undefined
  readonly models: readonly (Named & {
    readonly isDefault: boolean
    /** The host knows that it cannot serve now. The ledger may know so too. */
    readonly exhausted?: boolean
    readonly efforts: readonly Named[]
    readonly defaultEffort?: string | undefined
  })[]
}

/** A provider to hand over to. `mode` and each `effort` are the matched ones. */
export interface Target extends Named {
  readonly exhausted: boolean
  /** It is exhausted until someone pays. */
  readonly outOfCredit: boolean
  /** Best first. */
  readonly models: readonly (Named & {
    readonly exhausted: boolean
    readonly efforts: readonly Named[]
    readonly effort: string | null
  })[]
  readonly modes: readonly Named[]
  readonly mode: string | null
  /** The modes that the user must confirm. Null stands for a provider that has no modes. */
  readonly widening: readonly (string | null)[]
}

const PREFERRED = ['claude', 'codex', 'cursor', 'opencode', 'copilot', 'gemini']

const preference = ({ id }: Named): number =>
  PREFERRED.includes(id) ? PREFERRED.indexOf(id) : PREFERRED.length

const exhaustedLast = (a: { exhausted: boolean }, b: { exhausted: boolean }): number =>
  Number(a.exhausted) - Number(b.exhausted)

type Known = { readonly ledger: Ledger; readonly now: number }

/** Their plans have one allowance for all models, besides any that a limit names. */
const POOLED = ['claude', 'codex']

/** How long a limit that stated no reset is believed. */
const UNDATED_LIMIT = 5 * HOUR

/** Whether a window, such as `weekly Opus`, is that of one model. */
const isModelsOwn = (window: string | null, model: string): boolean =>
  (window?.toLowerCase().match(/[a-z]{3,}/g) ?? []).some((word) =>
    model.toLowerCase().includes(word),
  )

/** Whether a route has met a limit, or another model has met one on the allowance that they share. */
const isLimited = (route: Route, family: string, { ledger, now }: Known): boolean =>
  knownLimit(ledger, route, now) !== null ||
  accountFacts(ledger, route).some((fact) => {
    if (fact.kind !== 'limited' && fact.kind !== 'refused') return false
    const { model } = fact.route
    const isShared =
      POOLED.includes(family) && !(fact.kind === 'limited' && isModelsOwn(fact.window, model))
    const until = fact.kind === 'limited' ? fact.reset.at : fact.at + UNDATED_LIMIT
    return (
      (isShared || model === route.model) &&
      until > now &&
      unmended(ledger, fact.route, fact.kind) !== undefined &&
      (latest(ledger, route, 'served')?.at ?? 0) <= fact.at
    )
  })

const targetOf = (source: HandoverSource, offer: ProviderOffer, known: Known): Target => {
  const level = levelOf(source.family, source.mode)
  const account = { account: offer.account ?? '', provider: offer.id, model: '' }
  const outOfCredit = isOutOfCredit(known.ledger, account, known.now)
  const models = offer.models
    .map((model) => {
      const isKnown = outOfCredit || isLimited({ ...account, model: model.id }, offer.family, known)
      return { ...model, exhausted: model.exhausted === true || isKnown }
    })
    .toSorted((a, b) => exhaustedLast(a, b) || Number(b.isDefault) - Number(a.isDefault))
    .map(({ id, label, exhausted, efforts, defaultEffort }) => {
      const ids = efforts.map((effort) => effort.id)
      const effort = matchEffort(source.effort, ids) ?? ids.find((each) => each === defaultEffort)
      return { id, label, exhausted, efforts, effort: effort ?? null }
    })
  const choices = offer.modes.length > 0 ? offer.modes : [null]
  return {
    id: offer.id,
    label: offer.label,
    exhausted: models.every(({ exhausted }) => exhausted),
    outOfCredit,
    models,
    modes: offer.modes.map(({ id, label }) => ({ id, label })),
    mode: matchMode(level, offer)?.id ?? null,
    widening: choices
      .filter((mode) => mayWiden(level, levelOf(offer.family, mode)))
      .map((mode) => mode?.id ?? null),
  }
}

/** The other providers, best first, each with the mode and efforts that match the source's. */
export const handoverTargets = (
  source: HandoverSource,
  offers: readonly ProviderOffer[],
  known: { readonly ledger: Ledger; readonly now: number } = { ledger: {}, now: 0 },
): readonly Target[] =>
  offers
    .filter(({ id, models }) => id !== source.provider && models.length > 0)
    .map((offer) => targetOf(source, offer, known))
    .toSorted((a, b) => exhaustedLast(a, b) || preference(a) - preference(b))
