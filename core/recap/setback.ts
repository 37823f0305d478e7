import { admit, restingFrom } from '../quota/guards.ts'
import type { Ledger } from '../quota/ledger.ts'
import { defaultResumeSettings } from '../resume/settings.ts'
import type { Stop } from '../stop/stop.ts'
import { plainLine } from '../text/plain.ts'
import { nameOf, recapRoute, type ModelOffer, type ModelPlan, type RecapModel } from './models.ts'
import { line } from './prose.ts'

/** Why a model gave no reply. */
export interface CompletionFailure {
  /**
   * `unsafe`: the CLI cannot be kept from tools, or its endpoint cannot be told.
   * `other-endpoint`: the agent's folder names an endpoint or login that the run would not use.
   */
  readonly kind:
    | 'not-installed'
    | 'not-logged-in'
    | 'limited'
    | 'timed-out'
    | 'unreadable'
    | 'unsafe'
    | 'other-endpoint'
    | 'cancelled'
    | 'failed'
  /** The provider's or the adapter's own words. */
  readonly detail?: string | undefined
}

/** Why an allowed model did not write a recap. */
export interface Setback {
  readonly model: RecapModel
  readonly kind: CompletionFailure['kind'] | 'nearly-spent'
  /** One short line, free of secrets and control characters. It may be empty. */
  readonly detail: string
  readonly at: number
}

/** What went wrong, and what the user can do about it. */
const SETBACKS: Readonly<Record<Setback['kind'], readonly [string, string]>> = {
  'not-installed': ['is not installed', 'Install its CLI on the PATH, or choose another model'],
  'not-logged-in': ['is not logged in', 'Log in, then ask again'],
  limited: ['has no usage left', 'Wait for it to renew, or choose another model'],
  'nearly-spent': ['is at 90% of its usage or more', 'Ask for a recap to use it anyway'],
  'timed-out': ['did not answer in time', 'Ask again, or choose another model'],
  unreadable: ['gave a reply that held no recap', 'Ask again, or choose another model'],
  unsafe: ['cannot be run safely', 'Mend that, or choose another model'],
  'other-endpoint': ['may not be this agent’s provider', 'Name it in the settings to allow it'],
  cancelled: ['was stopped', 'Ask again'],
  failed: ['failed', 'Ask again, or choose another model'],
}

export const setbackNote = ({ model, kind, detail }: Setback): string => {
  const [what, remedy] = SETBACKS[kind]
  return `${line(nameOf(model), 100)} ${what}${detail && ` (${plainLine(detail)})`}. ${remedy}.`
}

export const isSetbackKind = (kind: unknown): kind is Setback['kind'] =>
  typeof kind === 'string' && Object.hasOwn(SETBACKS, kind)

const STOPS: Partial<Record<Stop['kind'], CompletionFailure['kind']>> = {
  limit: 'limited',
  billing: 'limited',
  auth: 'not-logged-in',
}

/** What a provider's refusal means for a recap. */
export const completionFailure = (stop: Stop | null, detail: string): CompletionFailure => ({
  kind: (stop && STOPS[stop.kind]) ?? 'failed',
  detail,
})

/** Records a failure in a form that is safe to store and to show. */
export const setbackOf = (model: RecapModel, failure: CompletionFailure, at: number): Setback => ({
  model,
  kind: failure.kind,
  detail: line(failure.detail ?? '', 200),
  at,
})

/** What is known when the next model is picked. */
export interface Attempts {
  readonly automatic: boolean
  readonly offer: ModelOffer
  /** The setbacks of this recap so far. */
  readonly setbacks: readonly Setback[]
  readonly ledger: Ledger
  readonly now: number
}

/** The next move in writing a recap. */
export type Attempt =
  | { readonly kind: 'ask'; readonly model: RecapModel }
  | { readonly kind: 'pass'; readonly setback: Setback }
  | { readonly kind: 'local'; readonly heldBack: RecapModel | null }

/** A request is never refused: the user may have just logged in, or may want to spend the rest. */
const obstacle = (model: RecapModel, known: Attempts): Setback | undefined => {
  const { automatic, offer, ledger, now } = known
  const route = recapRoute(model, offer)
  const situation = { ledger, now, zone: 'UTC', settings: defaultResumeSettings }
  const admission = admit({ purpose: 'recap', agent: '', route }, situation)
  if (!automatic || admission.kind === 'go') return undefined
  const rest = admission.why === 'resting' ? restingFrom(ledger, route, now) : undefined
  const kind = [rest?.cause ?? admission.why].find(isSetbackKind) ?? 'nearly-spent'
  return { model, kind, detail: rest?.detail ?? '', at: rest?.at ?? now }
}

/** Walks a plan one model at a time, past providers that are resting or nearly spent. */
export const nextAttempt = ({ models, heldBack }: ModelPlan, known: Attempts): Attempt => {
  const tried = known.setbacks.map(({ model }) => nameOf(model))
  const model = models.find((model) => !tried.includes(nameOf(model)))
  if (!model)
    return { kind: 'local', heldBack: heldBack && !obstacle(heldBack, known) ? heldBack : null }

  const setback = obstacle(model, known)
  return setback ? { kind: 'pass', setback } : { kind: 'ask', model }
}
