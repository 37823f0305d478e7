import { readdir } from 'node:fs/promises'
import path from 'node:path'
import * as t from 'io-ts'
import { settingsIn, settingsText } from '../settings.ts'
import type { AccountSources, Config, User } from '../settings.ts'

export const PROJECT_SETTINGS = ['.claude/settings.json', '.claude/settings.local.json']

/** Where Claude Code keeps a user's settings and sessions. */
export const claudeFolder = ({ env, home }: User): string =>
  env.CLAUDE_CONFIG_DIR || path.join(home, '.claude')

const Scalar = t.union([t.string, t.number, t.boolean])

const ON = /^(1|true|yes|on)$/i
const ELSEWHERE = /^(?!$|https:\/\/api\.anthropic\.com(\/|$))/

/** A variable, the values that turn Claude Code away from Anthropic, and its name for the result. */
const OTHER_ENDPOINTS: readonly (readonly [string, RegExp, string])[] = [
  ['CLAUDE_CODE_USE_BEDROCK', ON, 'bedrock'],
  ['CLAUDE_CODE_USE_VERTEX', ON, 'vertex'],
  ['CLAUDE_CODE_USE_FOUNDRY', ON, 'foundry'],
  ['CLAUDE_CODE_USE_MANTLE', ON, 'mantle'],
  ['CLAUDE_CODE_USE_ANTHROPIC_AWS', ON, 'anthropicAws'],
  ['CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD', ON, 'anthropicGoogleCloud'],
  ['CLAUDE_CODE_USE_GATEWAY', ON, 'gateway'],
  ['ANTHROPIC_BASE_URL', ELSEWHERE, 'customEndpoint'],
]

const keysIn = async (file: string, ...keys: readonly string[]): Promise<Config> =>
  settingsIn(file, await settingsText(file), JSON.parse, keys)

const userSettings = (user: User): Promise<Config> =>
  keysIn(path.join(claudeFolder(user), 'settings.json'), 'env', 'apiKeyHelper')

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
}

/** An organisation's settings files, weakest first. They outrank the user's. */
export const claudePolicyFiles = async (user: User): Promise<readonly string[]> => {
  const folder = MANAGED[process.platform] ?? '/etc/claude-code'
  const dropIns = await readdir(path.join(folder, 'managed-settings.d')).catch(() => [])
  return [
    path.join(folder, 'managed-settings.json'),
    ...dropIns
      .filter((name) => name.endsWith('.json'))
      .toSorted()
      .map((name) => path.join(folder, 'managed-settings.d', name)),
    path.join(claudeFolder(user), 'remote-settings.json'),
  ]
}

/** The name that a transcript would give to the provider of a run. */
export const claudeEndpoint = async (user: User): Promise<string> => {
  const policies = (await claudePolicyFiles(user)).map((file) => keysIn(file, 'env'))
  const layers = await Promise.all([userSettings(user), ...policies])
  const variables = layers.reduce<Config>(
    (weaker, { env }) => ({ ...weaker, ...(t.UnknownRecord.is(env) && env) }),
    user.env,
  )
  const other = OTHER_ENDPOINTS.find(([name, values]) =>
    values.test(Scalar.is(variables[name]) ? String(variables[name]) : ''),
  )
  return other?.[2] ?? 'anthropic'
}

export const claudeAccount: AccountSources = {
  variables: /^(ANTHROPIC_(?!MODEL$)|CLAUDE_CODE_(USE_|OAUTH_)|AWS_(PROFILE|REGION|ACCESS|BEARER))/,
  options: /^--(settings|setting-sources|bare)\b/,
  settings: async (user) => {
    const state = path.join(user.env.CLAUDE_CONFIG_DIR || user.home, '.claude.json')
    const { oauthAccount: login } = await keysIn(state, 'oauthAccount')
    const ids = t.UnknownRecord.is(login) ? [login.accountUuid, login.organizationUuid] : []
    return [path.resolve(claudeFolder(user)), ids, await userSettings(user)]
  },
}
