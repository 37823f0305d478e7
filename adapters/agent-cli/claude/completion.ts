import path from 'node:path'
import * as t from 'io-ts'
import { settingsIn, settingsText, type Config } from '../completion/config.ts'
import { eventsIn, unanswered } from '../completion/output.ts'
import type { Recipe, User } from '../completion/recipe.ts'

export const PROJECT_SETTINGS = ['.claude/settings.json', '.claude/settings.local.json']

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
  ['CLAUDE_CODE_USE_GATEWAY', ON, 'gateway'],
  ['ANTHROPIC_BASE_URL', ELSEWHERE, 'customEndpoint'],
]

/** The name that a transcript would give to the provider of a run. */
export const claudeEndpoint = async (user: User): Promise<string> => {
  const file = path.join(claudeFolder(user), 'settings.json')
  const settings = settingsIn(file, await settingsText(file), JSON.parse, ['env'])
  const variables: Config = { ...user.env, ...(t.UnknownRecord.is(settings.env) && settings.env) }
  const other = OTHER_ENDPOINTS.find(([name, values]) =>
    values.test(Scalar.is(variables[name]) ? String(variables[name]) : ''),
  )
  return other?.[2] ?? 'anthropic'
}

/**
 * `--safe-mode` drops CLAUDE.md, hooks, skills and plugins, and keeps the login and gateway in the
 * user's settings. Versions without it can only drop both, so they are not used.
 */
const FLAGS = [
  '--print',
  '--output-format=json',
  '--no-session-persistence',
  '--safe-mode',
  '--strict-mcp-config',
  '--disable-slash-commands',
  '--effort=low',
  ...['--tools', ''],
]

const ENV = {
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_MAX_RETRIES: '1',
  // When set, it overrides the cap on retries and sleeps until a limit resets.
  CLAUDE_CODE_RETRY_WATCHDOG: undefined,
  MAX_THINKING_TOKENS: '0',
}

/** The user's settings can put a larger model in its place without a word, and outrank our `ENV`. */
const pinning = (model: string): string => {
  const env = { ...ENV, CLAUDE_CODE_RETRY_WATCHDOG: '' }
  return `--settings=${JSON.stringify({ availableModels: [model], fallbackModel: [], env })}`
}

// `subtype` says "success" even after an API error.
const Result = t.intersection([
  t.type({ type: t.literal('result'), is_error: t.boolean, result: t.string }),
  t.partial({ api_error_status: t.union([t.number, t.null]) }),
])

export const claude: Recipe = {
  project: {
    files: PROJECT_SETTINGS,
    reroutes: /"(?:ANTHROPIC_\w{0,20}(?:URL|KEY|TOKEN)|CLAUDE_CODE_(?:USE_|OAUTH_)|apiKeyHelper)/,
  },
  ask: async ({ model, system, prompt, run }) => {
    const args = [...FLAGS, `--model=${model}`, `--system-prompt=${system}`, pinning(model)]
    const output = await run(args, { env: ENV, input: prompt })
    const last = eventsIn(output).findLast(Result.is)
    if (!last) return unanswered(output)
    if (!last.is_error) return { kind: 'reply', text: last.result }
    const status = last.api_error_status ?? undefined
    return { kind: 'refused', failure: { text: last.result, status } }
  },
}
