import path from 'node:path'
import * as t from 'io-ts'
import { settingsIn, settingsText, type Config } from '../completion/config.ts'
import type { User } from '../completion/recipe.ts'

const Scalar = t.union([t.string, t.number, t.boolean])

const ON = /^(1|true|yes|on)$/i
const ELSEWHERE = /^(?!$|https:\/\/api\.anthropic\.com(\/|$))/

/** A variable, the values that turn Claude Code away from Anthropic, and its name for the result. */
const DETOURS: readonly (readonly [string, RegExp, string])[] = [
  ['CLAUDE_CODE_USE_BEDROCK', ON, 'bedrock'],
  ['CLAUDE_CODE_USE_VERTEX', ON, 'vertex'],
  ['CLAUDE_CODE_USE_FOUNDRY', ON, 'foundry'],
  ['CLAUDE_CODE_USE_MANTLE', ON, 'mantle'],
  ['CLAUDE_CODE_USE_ANTHROPIC_AWS', ON, 'anthropicAws'],
  ['CLAUDE_CODE_USE_GATEWAY', ON, 'gateway'],
  ['ANTHROPIC_BASE_URL', ELSEWHERE, 'customEndpoint'],
]

/** The name that a transcript would give to the provider of a run. */
export const claudeEndpoint = async ({ env, home }: User): Promise<string> => {
  const file = path.join(env.CLAUDE_CONFIG_DIR || path.join(home, '.claude'), 'settings.json')
  const settings = settingsIn(file, await settingsText(file), JSON.parse, ['env'])
  const variables: Config = { ...env, ...(t.UnknownRecord.is(settings.env) && settings.env) }
  const detour = DETOURS.find(([name, values]) =>
    values.test(Scalar.is(variables[name]) ? String(variables[name]) : ''),
  )
  return detour?.[2] ?? 'anthropic'
}
