import { nameOf, recapModels, recipientOf, type ModelHint, type ModelOffer } from './models.ts'
import type { RecapSettings } from './settings.ts'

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
