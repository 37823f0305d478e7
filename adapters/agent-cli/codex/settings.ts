import { readdir } from 'node:fs/promises'
import path from 'node:path'
import * as t from 'io-ts'
import { parse } from 'smol-toml'
import { settingsIn, settingsText } from '../settings.ts'
import type { AccountSources, Config, Env, User } from '../settings.ts'

/** The keys of the user's config that say where a request goes, and under which login. */
const ROUTING = [
  'model_provider',
  'model_providers',
  'openai_base_url',
  'chatgpt_base_url',
  'cli_auth_credentials_store',
  'forced_login_method',
  'forced_chatgpt_workspace_id',
]

interface Route {
  readonly settings: Config
  readonly env: Env
}

const tableOf = (value: unknown): Config => (t.UnknownRecord.is(value) ? value : {})

/** Settings go in arguments, which every user of the machine can read, so secrets move out. */
const withSecretsInEnv = (provider: Config): Route => {
  const { experimental_bearer_token: token, http_headers: headers, ...rest } = provider
  const moved = Object.entries(tableOf(headers)).map(([header, value], at) => ({
    header,
    name: `TURNKEEPER_HEADER_${at}`,
    value: String(value),
  }))
  const key = t.string.is(token) && rest.env_key === undefined ? token : undefined
  return {
    settings: {
      ...rest,
      ...(key && { env_key: 'TURNKEEPER_TOKEN' }),
      ...(moved.length > 0 && {
        env_http_headers: {
          ...Object.fromEntries(moved.map(({ header, name }) => [header, name])),
          ...tableOf(rest.env_http_headers),
        },
      }),
    },
    env: {
      ...Object.fromEntries(moved.map(({ name, value }) => [name, value])),
      TURNKEEPER_TOKEN: key,
    },
  }
}

/** Where Codex keeps a user's settings and threads. */
export const codexFolder = ({ env, home }: User): string =>
  env.CODEX_HOME || path.join(home, '.codex')

/** The part of the user's config that a run keeps. */
export const codexRoute = async (user: User): Promise<Route> => {
  const file = path.join(codexFolder(user), 'config.toml')
  // Codex refuses a config that selects a profile. Carrying the key makes this run fail alike.
  const config = settingsIn(file, await settingsText(file), parse, [...ROUTING, 'profile'])
  const { model_providers: providers, ...settings } = config
  const id = t.string.is(settings.model_provider) ? settings.model_provider : ''
  const chosen = tableOf(providers)[id]
  if (chosen === undefined) return { settings, env: {} }

  const provider = withSecretsInEnv(tableOf(chosen))
  return {
    settings: { ...settings, model_providers: { [id]: provider.settings } },
    env: provider.env,
  }
}

const keysIn = async (file: string, keys: readonly string[]): Promise<Config> =>
  settingsIn(file, await settingsText(file), parse, keys)

/** What `--profile` can choose: a file of its own, or in older versions a table. */
const profilesOf = async (user: User): Promise<readonly Config[]> => {
  const folder = codexFolder(user)
  const names = (await readdir(folder).catch(() => [])).filter((name) =>
    name.endsWith('.config.toml'),
  )
  const { profiles } = await keysIn(path.join(folder, 'config.toml'), ['profiles'])
  const files = await Promise.all(names.map((name) => keysIn(path.join(folder, name), ROUTING)))
  return [...files, ...Object.values(tableOf(profiles)).map(tableOf)]
}

/** A rollout names no profile, so one that gives its provider another endpoint leaves it in doubt. */
export const codexReaches = async (provider: string, user: User): Promise<boolean> => {
  const { model_provider: id = 'openai' } = (await codexRoute(user)).settings
  const reroutes = ({ model_provider: own = id, model_providers, ...rest }: Config) =>
    own === id && (provider in tableOf(model_providers) || ROUTING.some((key) => key in rest))
  return provider === id && !(await profilesOf(user)).some(reroutes)
}

/** Codex keeps its account's id beside its tokens, so the folder stands for the login. */
export const codexAccount: AccountSources = {
  variables: /^(OPENAI_|CODEX_(API_KEY|ACCESS_TOKEN|OSS_))/,
  options:
    /^(-p|--(profile|oss|local-provider|ignore-user-config))|^(-c|--config).*(provider|base_url|login|auth|workspace_id)/s,
  settings: async (user) => [path.resolve(codexFolder(user)), await codexRoute(user)],
}
