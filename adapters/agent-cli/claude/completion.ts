import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import type { CompletionDriver } from '../completion/driver.ts'
import { eventsIn, unanswered, withIsolatedCli } from '../completion/isolated.ts'
import type { User } from '../settings.ts'
import { claudeEndpoint, PROJECT_SETTINGS } from './settings.ts'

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

const Status = t.type({ apiProvider: t.string })
const STATUS_MS = 20_000

/** Only Claude Code knows all that can choose its provider, but it does not report a base URL. */
const reaches = async (provider: string, user: User): Promise<boolean> => {
  if (provider !== (await claudeEndpoint(user))) return false
  const deadline = AbortSignal.timeout(STATUS_MS)
  const { stdout } = await withIsolatedCli('claude', user.env, deadline, ({ run }) =>
    run(['auth', 'status'], { env: ENV }),
  )
  const status = jsonIn(stdout)
  const expected = /^(anthropic|customEndpoint)$/.test(provider) ? 'firstParty' : provider
  return !Status.is(status) || status.apiProvider === expected
}

export const claudeCompletion: CompletionDriver = {
  smallModel: 'haiku',
  reaches,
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
