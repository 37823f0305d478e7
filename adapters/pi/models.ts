// pi's models, and the accounts that their requests go to.
import type { Route } from '../../core/public.ts'
import type { ModelHost } from '../../ports/public.ts'
import { accountId } from '../node/index.ts'
import { configFolder } from './entry/config.ts'
import { ENTRY, nameOf } from './names.ts'
import type { Context, Model } from './pi.ts'
import { backwards } from './session/branch.ts'
import { piMessageIn } from '../agent-cli/index.ts'
import type { Session } from './session/journal.ts'

/** A virtual model routes each request to a real one, which the reply names. */
const isVirtual = ({ api }: Model): boolean => api === 'pi-virtual'

/** The real model that has the conversation: the selected one, or the last that it routed to. */
export const servingModel = (ctx: Context): Model | undefined => {
  if (ctx.model && isVirtual(ctx.model))
    for (const entry of backwards(ctx.sessionManager)) {
      const message = piMessageIn(entry)
      if (message?.role !== 'assistant') continue
      const model = ctx.modelRegistry.find(message.provider ?? '', message.model ?? '')
      if (model && !isVirtual(model)) return model
    }
  return ctx.model
}

/** Names a provider's endpoint and login. Empty when unsure, so that nothing is shared. */
const accountOf = async ({ modelRegistry }: Context, provider: string): Promise<string> => {
  const models = modelRegistry.getAvailable().filter((model) => model.provider === provider)
  const endpoint = [provider, ...new Set(models.map(({ baseUrl }) => baseUrl).sort())]
  // A folder holds one sign-in for each provider, so its token need not be read.
  if (models[0] && modelRegistry.isUsingOAuth(models[0]))
    return accountId('pi', ...endpoint, configFolder())
  // To ask for this key would run the user's command, which may prompt them.
  if (modelRegistry.getProviderAuthStatus(provider).source === 'models_json_command') return ''
  const login = await modelRegistry.getProviderAuth(provider).catch(() => undefined)
  // A cloud's own credentials come with no key, or with a placeholder in angle brackets.
  const hasKey = /^[^<]/.test(login?.auth.apiKey ?? '')
  return hasKey ? accountId('pi', ...endpoint, JSON.stringify(login?.auth)) : ''
}

export const routeTo = async (ctx: Context, provider: string, model: string): Promise<Route> => ({
  account: await accountOf(ctx, provider),
  provider,
  model,
})

/** Some sign-ins only fetch a key, which is billed by the token. */
export const isSubscription = ({ modelRegistry }: Context, model: Model): boolean =>
  modelRegistry.isUsingOAuth(model) &&
  modelRegistry.getProvider(model.provider)?.auth.oauth?.isSubscription === true

/** The account of each provider that has credentials. */
export const accounts = async (ctx: Context): Promise<Readonly<Record<string, string>>> => {
  const providers = new Set(ctx.modelRegistry.getAvailable().map(({ provider }) => provider))
  const named = [...providers].map(async (name) => [name, await accountOf(ctx, name)] as const)
  return Object.fromEntries(await Promise.all(named))
}

export const createModelHost = ({ pi, ctx, journal }: Session): ModelHost => ({
  store: journal.store(ENTRY.fallback),
  current: () => ({ name: ctx.model ? nameOf(ctx.model) : '', effort: pi.getThinkingLevel() }),
  catalogue: async () => {
    const known = await accounts(ctx)
    const models = ctx.modelRegistry.getAvailable().map((model) => {
      const isSelected = ctx.model && nameOf(ctx.model) === nameOf(model)
      const { provider, id } = (isSelected && servingModel(ctx)) || model
      const route = { account: known[provider] ?? '', provider, model: id }
      return { name: nameOf(model), route, contextWindow: model.contextWindow }
    })
    return { models, tokens: ctx.getContextUsage()?.tokens ?? 0 }
  },
  switchTo: async (_, name, effort) => {
    const model = ctx.modelRegistry.getAvailable().find((each) => nameOf(each) === name)
    if (!model || !(await pi.setModel(model))) throw new Error(`pi has no credentials for ${name}`)
    // pi lowers the level for a model that lacks it, and would not raise it again.
    pi.setThinkingLevel(effort)
  },
})
