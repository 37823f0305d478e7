import type { Stop } from '../stop/stop.ts'
import { MINUTE } from '../time/units.ts'
import { nameOf, recipientOf, type ModelOffer, type ModelPlan, type RecapModel } from './models.ts'
import { line } from './prose.ts'

const NEARLY_SPENT = 90
const REST = 10 * MINUTE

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

/** These will happen again, whatever the conversation. */
const LASTING: readonly Setback['kind'][] = [
  'not-installed',
  'not-logged-in',
  'limited',
  'timed-out',
  'unsafe',
]

/** What is known when the next model is picked. */
export interface Attempts {
  readonly automatic: boolean
  readonly usage: ModelOffer['usage']
  /** The setbacks of this recap so far. */
  readonly setbacks: readonly Setback[]
  /** The latest failure of each model that has not answered since, for any agent. */
  readonly failures: readonly Setback[]
  readonly now: number
}

/** The next move in writing a recap. */
export type Attempt =
  | { readonly kind: 'ask'; readonly model: RecapModel }
  | { readonly kind: 'pass'; readonly setback: Setback }
  | { readonly kind: 'local'; readonly heldBack: RecapModel | null }

/** A request is never refused: the user may have just logged in, or may want to spend the rest. */
const obstacle = (model: RecapModel, known: Attempts): Setback | undefined => {
  const { automatic, usage, failures, now } = known
  if (!automatic) return undefined
  if ((usage?.[model.provider] ?? 0) >= NEARLY_SPENT)
    return { model, kind: 'nearly-spent', detail: '', at: now }

  const rest = failures.find(
    (failure) =>
      recipientOf(failure.model) === recipientOf(model) &&
      LASTING.includes(failure.kind) &&
      now < failure.at + REST,
  )
  return rest && { ...rest, model }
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
