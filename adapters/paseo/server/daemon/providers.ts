import type { ProviderOffer } from '../../../../core/public.ts'
import { readAccount } from './accounts.ts'
import { modesIn, type Agent } from './agent.ts'
import type { Paseo } from './api.ts'
import { readProfilesIfAny, type Profiles } from './config.ts'
import type { Daemon } from './daemon.ts'
import { fields, namesIn, records, text, type Fields } from './fields.ts'

const DISCOVERY_MS = 15_000

const offerOf = async (
  daemon: Daemon,
  entry: Fields,
  cwd: string,
  profiles: Profiles,
): Promise<ProviderOffer> => {
  const { providers } = daemon.paseo()
  const id = text(entry.provider) ?? ''
  const models = entry.models ?? fields(await providers.listModels(id, { cwd })).models
  const modes = entry.modes ?? fields(await providers.listModes(id, { cwd })).modes
  return {
    id,
    label: text(entry.label) ?? id,
    family: profiles(id).family,
    account: await readAccount(daemon, id, cwd),
    modes: modesIn(modes),
    defaultMode: text(entry.defaultModeId),
    models: namesIn(models)
      .filter(({ isSelectable }) => isSelectable !== false)
      .map((model) => ({
        id: model.id,
        label: model.label,
        isDefault: model.isDefault === true,
        efforts: namesIn(model.thinkingOptions).map(({ id, label }) => ({ id, label })),
        defaultEffort: text(model.defaultThinkingOptionId),
      })),
  }
}

/** Paseo's entry for each provider, once it has looked for them or taken too long to. */
export const discoverProviders = async (
  { providers }: Paseo,
  place: { readonly cwd?: string } = {},
): Promise<readonly Fields[]> => {
  const snapshot = await providers
    .waitForReady({ ...place, timeoutMs: DISCOVERY_MS })
    .catch(() => providers.snapshot(place))
  return records(fields(snapshot).entries)
}

/**
 * The providers that can start an agent in a source's folder, and the family of its own. This can
 * take long, though one that is slow or broken does not hide the others.
 */
export const readOffers = async (
  daemon: Daemon,
  { cwd, provider }: Agent,
): Promise<{ readonly providers: readonly ProviderOffer[]; readonly family: string }> => {
  const profiles = await readProfilesIfAny(daemon.paseo())
  const offers = await Promise.allSettled(
    (await discoverProviders(daemon.paseo(), { cwd }))
      .filter(({ status, enabled }) => status === 'ready' && enabled !== false)
      .map((entry) => offerOf(daemon, entry, cwd, profiles)),
  )
  const providers = offers.flatMap((offer) => (offer.status === 'fulfilled' ? [offer.value] : []))
  return { providers, family: profiles(provider).family }
}
