import type { ModelHint } from '../../../../core/public.ts'
import type { Paseo } from './api.ts'
import { log, replyTo } from './calls.ts'
import { fields, records, text, texts, type Fields } from './fields.ts'

/** How the user has set a provider up. */
export interface Profile {
  /** The built-in provider that it extends, or else itself. */
  readonly family: string
  /** This can hold secrets. */
  readonly env: Readonly<Record<string, string>>
  readonly enabled: boolean
  /** Paseo starts it with a command of the user's, which could lead anywhere. */
  readonly hasCommand: boolean
}

export type Profiles = (provider: string) => Profile

const readConfig = async (paseo: Paseo): Promise<Fields> =>
  fields(fields(await replyTo(paseo.config.get())).config)

const profilesIn =
  ({ providers }: Fields): Profiles =>
  (provider) => {
    const entry = fields(fields(providers)[provider])
    return {
      family: text(entry.extends) ?? provider,
      env: texts(entry.env),
      enabled: entry.enabled !== false,
      hasCommand: Boolean(entry.command),
    }
  }

export const readProfiles = async (paseo: Paseo): Promise<Profiles> =>
  profilesIn(await readConfig(paseo))

/** For work that can do without them. Every provider is then taken to be as Paseo ships it. */
export const readProfilesIfAny = async (paseo: Paseo): Promise<Profiles> =>
  profilesIn((await readConfig(paseo).catch(log)) ?? {})

/** The models that the user has named for Paseo's titles and the like, in order. */
export const readMetadataModels = async (paseo: Paseo): Promise<readonly ModelHint[]> =>
  records(fields((await readConfig(paseo)).metadataGeneration).providers).map((entry) => ({
    provider: text(entry.provider)?.trim() ?? '',
    model: text(entry.model)?.trim(),
  }))
