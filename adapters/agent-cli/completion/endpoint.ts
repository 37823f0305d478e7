import { claudeEndpoint } from '../claude/completion.ts'
import { codexEndpoint } from '../codex/completion-route.ts'
import type { TranscriptCli } from '../transcripts/entry.ts'
import { recordsIn, type Lines } from '../transcripts/records.ts'
import { userOf } from './config.ts'
import type { User } from './recipe.ts'

const ENDPOINTS: Readonly<Record<TranscriptCli, (user: User) => Promise<string>>> = {
  claude: claudeEndpoint,
  codex: codexEndpoint,
}

/** Codex may name its provider only in the first line, so most lines are passed over unparsed. */
async function* aboutProviders(lines: Lines): AsyncGenerator<string, void> {
  for await (const line of lines) if (/"(model_provider|api-request-route)/.test(line)) yield line
}

/**
 * Whether `cliCompletion` would reach the provider that a transcript last recorded, given its lines
 * last first. False if it recorded none, or if the user's settings cannot be read.
 */
export const reachesOwnEndpoint = async (
  lines: Lines,
  env: Readonly<Record<string, string | undefined>> = process.env,
): Promise<boolean> => {
  for await (const { cli, entries } of recordsIn(aboutProviders(lines))) {
    const recorded = entries.find((entry) => entry.kind === 'fact' && entry.fact === 'provider')
    if (recorded?.kind === 'fact')
      return recorded.value === (await ENDPOINTS[cli](userOf(env)).catch(() => null))
  }
  return false
}
