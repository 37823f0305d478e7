import type { Paseo } from './api.ts'
import { fields, text, texts } from './fields.ts'

/** How the user has set a provider up. */
export interface Profile {
  /** The built-in provider that it extends, or else itself. */
  readonly family: string
  /** This can hold secrets. */
  readonly env: Readonly<Record<string, string>>
}

export type Profiles = (provider: string) => Profile

export const readProfiles = async (paseo: Paseo): Promise<Profiles> => {
  const providers = fields(fields(fields(await paseo.config.get()).config).providers)
  return (provider) => {
    const entry = fields(providers[provider])
    return { family: text(entry.extends) ?? provider, env: texts(entry.env) }
  }
}
