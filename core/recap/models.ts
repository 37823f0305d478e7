import type { Route } from '../quota/ledger.ts'
import type { RecapSettings } from './settings.ts'

/** A model, under the host's id for the provider that runs it. */
export interface RecapModel {
  readonly provider: string
  readonly model: string
}

/** A provider, and one of its models if that is known. */
export interface ModelHint {
  readonly provider: string
  readonly model?: string | undefined
}

/** What a host can write recaps with. */
export interface ModelOffer {
  /** Every model that its Completion can run, large ones too, preferred first. */
  readonly models: readonly RecapModel[]
  /** What the user named in the host's own settings for titles and the like, in order. */
  readonly metadata?: readonly ModelHint[] | undefined
  /** Each provider's account, as in `Route`, where it is known. */
  readonly accounts?: Readonly<Record<string, string>> | undefined
}

/** Where a recap's request goes. */
export const recapRoute = (
  { provider, model }: RecapModel,
  { accounts = {} }: ModelOffer,
): Route => ({
  account: Object.hasOwn(accounts, provider) ? (accounts[provider] ?? '') : '',
  provider,
  model,
})

/** Who may receive an agent's text. */
export interface ModelPlan {
  /** In the order that they are tried. The local recap follows the last. */
  readonly models: readonly RecapModel[]
  /** The one of them that is allowed only for being of the agent's own provider. */
  readonly own: RecapModel | null
  /** The model that would come next if only the fallback switch were on. */
  readonly heldBack: RecapModel | null
}

/** Parts of the ids of small models, preferred first. */
const SMALL = ['haiku', 'gpt-6-luna', 'gpt-5.4-mini', 'minimax-m3', 'nemotron-3-super']

/** How other vendors name theirs. Too loose to pick a stranger by, so only for a chosen provider. */
const SMALL_NAMES = [...SMALL, '-flash-lite', '-nano', '-mini', '-flash', '-small']

const belongsTo = (family: string, { model }: RecapModel): boolean =>
  model.toLowerCase().includes(family)

const smallAmong = (models: readonly RecapModel[], names = SMALL): readonly RecapModel[] =>
  names
    .flatMap((family) => models.find((model) => belongsTo(family, model)) ?? [])
    // A host's entries may hold more, such as keys, and these are stored.
    .map(({ provider, model }) => ({ provider, model }))

/** The name that settings and messages use: `provider/model`. */
export const nameOf = ({ provider, model = '' }: ModelHint): string => `${provider}/${model}`

/** Who gets the text. `opencode/anthropic/x` and `opencode/openai/y` share only a CLI. */
const recipientOf = (hint: ModelHint): string => {
  const name = nameOf(hint)
  return name.slice(0, name.lastIndexOf('/'))
}

const smallBeside = (hint: ModelHint, { models }: ModelOffer): readonly RecapModel[] =>
  smallAmong(
    models.filter((model) => recipientOf(model) === recipientOf(hint)),
    SMALL_NAMES,
  ).slice(0, 1)

/** An entry with no model means its provider's default, which is large, so the small one serves. */
const metadataModels = (offer: ModelOffer): readonly RecapModel[] =>
  (offer.metadata ?? [])
    .filter(({ provider }) => offer.models.some((model) => model.provider === provider))
    .flatMap(({ provider, model }) =>
      model ? [{ provider, model }] : smallBeside({ provider }, offer),
    )

/** Each model once, and never the agent's own unless that is small. */
const chain = (models: readonly RecapModel[], agent: ModelHint | null): readonly RecapModel[] =>
  [...new Map(models.map((model) => [nameOf(model), model])).values()].filter(
    (model) =>
      !agent || nameOf(model) !== nameOf(agent) || smallAmong([model], SMALL_NAMES).length > 0,
  )

/** The exact models that will run for an agent, or, given null, for one of no known provider. */
export const recapModels = (
  settings: RecapSettings,
  offer: ModelOffer,
  agent: ModelHint | null,
): ModelPlan => {
  const only = (models: readonly RecapModel[]): ModelPlan => ({ models, own: null, heldBack: null })
  const own = agent ? smallBeside(agent, offer) : []
  const others = smallAmong(offer.models)

  switch (settings.model) {
    case 'local':
      return only([])
    case 'metadata':
      return only(chain([...metadataModels(offer), ...others], agent))
    case 'same-as-agent': {
      const named = metadataModels(offer)
      const chosen = chain([...own, ...named], agent)
      const whole = chain([...chosen, ...others], agent)
      if (settings.fallback) return only(whole)
      return {
        models: chosen,
        own: own.find((model) => !named.map(nameOf).includes(nameOf(model))) ?? null,
        heldBack: whole[chosen.length] ?? null,
      }
    }
    default: {
      const [provider = '', ...path] = settings.model.split('/')
      if (path.length > 0) return only([{ provider, model: path.join('/') }])
      const offered = smallAmong(
        offer.models.filter((model) => model.provider === provider),
        SMALL_NAMES,
      )
      return only([...own, ...offered].filter((model) => model.provider === provider).slice(0, 1))
    }
  }
}

/** Where the text of one kind of agent goes. */
export interface RecapRecipients {
  /** Their provider, such as `codex` or `opencode/anthropic`. Null for all the other agents. */
  readonly agents: string | null
  /** Each as `provider/model`, in the order that they are tried. */
  readonly models: readonly string[]
}

/** The models that will run, for a settings page. The last route is that of all other agents. */
export const recapRoutes = (
  settings: RecapSettings,
  offer: ModelOffer,
): readonly RecapRecipients[] => {
  const modelsFor = (agent: ModelHint | null): readonly string[] =>
    recapModels(settings, offer, agent).models.map(nameOf)

  const others = modelsFor(null)
  const routes = [...new Set(offer.models.map(recipientOf))].map((agents) => {
    const [provider = '', ...vendor] = agents.split('/')
    return { agents, models: modelsFor({ provider, model: [...vendor, ''].join('/') }) }
  })
  return [
    ...routes.filter(({ models }) => models.join() !== others.join()),
    { agents: null, models: others },
  ]
}
