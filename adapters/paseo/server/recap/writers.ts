// The CLIs that write recaps, as Paseo has them set up.
import type { RecapModel } from '../../../../core/public.ts'
import type { Completion } from '../../../../ports/public.ts'
import { CLI_MODELS, cliCompletion } from '../../../agent-cli/index.ts'
import type { Catalogue } from '../../shared/recap.ts'
import type { Paseo } from '../daemon/api.ts'
import { readMetadataModels, readProfiles } from '../daemon/config.ts'
import { namesIn, type Fields } from '../daemon/fields.ts'
import { discoverProviders } from '../daemon/providers.ts'

/** A custom provider is never one of these, even if it extends one: its endpoint is its own. */
const CLIS = ['claude', 'codex', 'opencode']

/** OpenCode lists its free models for everyone, so nobody has chosen to send text to them. */
const UNCHOSEN = /^opencode\/.*-free$/

const modelsOf = (provider: string, entry: Fields = {}): readonly RecapModel[] => {
  if (entry.status === 'unavailable' || entry.enabled === false) return []
  const small = CLI_MODELS.filter((each) => each.provider === provider).map(({ model }) => model)
  const listed = namesIn(entry.models).map(({ id }) => id)
  return [...new Set([...small, ...listed])].map((model) => ({ provider, model }))
}

/** Listing starts no CLI: Paseo already knows each one's models. */
export const readCatalogue = async (paseo: Paseo): Promise<Catalogue> => {
  const [profiles, metadata, entries] = await Promise.all([
    readProfiles(paseo),
    readMetadataModels(paseo),
    discoverProviders(paseo).catch(() => []),
  ])
  const entryOf = (cli: string) => entries.find(({ provider }) => provider === cli)
  const enabled = CLIS.filter((cli) => profiles(cli).enabled)
  const nameable = enabled.flatMap((cli) => modelsOf(cli, entryOf(cli)))
  const models = nameable.filter(
    ({ provider, model }) => !profiles(provider).hasCommand && !UNCHOSEN.test(model),
  )
  return { nameable, models, metadata }
}

/** Runs a CLI with the variables that Paseo gives it, as they can choose an endpoint or a login. */
export const createCompletion =
  (paseo: () => Paseo): Completion =>
  async (request) => {
    const { enabled, env } = (await readProfiles(paseo()))(request.provider)
    if (!enabled) return { kind: 'failed', detail: 'its provider is turned off in Paseo' }
    return cliCompletion({ env: { ...process.env, ...env } })(request)
  }
