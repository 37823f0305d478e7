import { classifyStop, type RecapModel } from '../../../core/public.ts'
import { completionFailure } from '../../../ports/host.ts'
import type { Completion, CompletionRequest, CompletionResult } from '../../../ports/public.ts'
import { cliNamed, CLIS } from '../clis.ts'
import { listModels } from '../opencode/completion.ts'
import { reroutingFiles, userOf, type Env } from '../settings.ts'
import { recordsIn, type Lines } from '../transcripts/records.ts'
import { CompletionError, type Answer, type CompletionDriver } from './driver.ts'
import { withIsolatedCli } from './isolated.ts'

/** The small model of each CLI that has one. For OpenCode, see `opencodeModels`. */
export const CLI_MODELS: readonly RecapModel[] = Object.entries(CLIS).flatMap(
  ([provider, { completion }]) =>
    completion.smallModel ? [{ provider, model: completion.smallModel }] : [],
)

const DEADLINE_MS = 60_000

/** How the CLIs are run. */
export interface CliOptions {
  /** The environment in which they are found and run. By default, this process's. */
  readonly env?: Env | undefined
  /** How long one answer may take, in milliseconds. By default, a minute. */
  readonly deadlineMs?: number | undefined
}

/**
 * Claude runs a leading `/command` and inlines `@path`, and Codex inlines `$skill`. Inside a JSON
 * string, as conversations are sent, these escapes mean the same as the characters.
 */
const inert = (prompt: string): string =>
  `Your task follows.\n${prompt.replaceAll('@', '\\u0040').replaceAll('$', '\\u0024')}`

/** A model may repeat them. */
const unescaped = (reply: string): string =>
  reply.replaceAll('\\u0040', '@').replaceAll('\\u0024', () => '$')

const askIsolated = async (
  driver: CompletionDriver,
  request: CompletionRequest,
  env: Env,
): Promise<Answer> => {
  const { provider, model, system, cwd, signal } = request
  if (cwd !== undefined) {
    // A project's settings can start programs, so a run loads none, and would miss their endpoint.
    const [other] = await reroutingFiles(driver.project, cwd, userOf(env).home)
    if (other)
      throw new CompletionError('other-endpoint', `${other.file} sets an endpoint or login`)
    await driver.refuseOther?.(userOf(env), cwd)
  }
  return withIsolatedCli(provider, env, signal, (cli) =>
    driver.ask({ ...cli, model, system, prompt: inert(request.prompt) }),
  )
}

const resultOf = (answer: Answer, provider: string): CompletionResult => {
  if (answer.kind === 'reply') return { kind: 'reply', text: unescaped(answer.text) }
  if (answer.kind !== 'refused') return answer
  // Only the kind of the stop is used, so the zone of its reset does not matter.
  const anchor = { provider, observedAt: Date.now(), zone: 'UTC' }
  const stop = classifyStop({ channel: 'error', ...answer.failure, ...anchor })
  return completionFailure(stop, answer.failure.text)
}

/**
 * The Completion port on the `claude`, `codex` and `opencode` commands, which are its providers.
 * A run has the user's login and endpoint, and no tools, MCP servers, hooks or skills.
 */
export const cliCompletion =
  ({ env = process.env, deadlineMs = DEADLINE_MS }: CliOptions = {}): Completion =>
  async (request) => {
    const driver = cliNamed(request.provider)?.completion
    if (!driver) return { kind: 'failed', detail: 'only claude, codex and opencode can be run' }

    const deadline = AbortSignal.timeout(deadlineMs)
    const signal = AbortSignal.any([request.signal, deadline])
    try {
      return resultOf(await askIsolated(driver, { ...request, signal }, env), request.provider)
    } catch (error) {
      if (error instanceof CompletionError) return { kind: error.kind, detail: error.message }
      if (request.signal.aborted) return { kind: 'cancelled' }
      if (deadline.aborted) return { kind: 'timed-out' }
      return { kind: 'failed', detail: error instanceof Error ? error.message : String(error) }
    }
  }

/**
 * The models of the vendors that the user has set up in OpenCode, large ones too, for a
 * `ModelOffer`. Empty when OpenCode is missing or does not answer.
 */
export const opencodeModels = async ({
  env = process.env,
  deadlineMs = DEADLINE_MS,
}: CliOptions = {}): Promise<readonly RecapModel[]> => {
  const deadline = AbortSignal.timeout(deadlineMs)
  const models = await withIsolatedCli('opencode', env, deadline, listModels).catch(() => [])
  return models.map((model) => ({ provider: 'opencode', model }))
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
  env: Env = process.env,
): Promise<boolean> => {
  for await (const { cli, entries } of recordsIn(aboutProviders(lines))) {
    const recorded = entries.find((entry) => entry.kind === 'fact' && entry.fact === 'provider')
    if (recorded?.kind !== 'fact') continue
    const reaches = cliNamed(cli)?.completion.reaches
    return reaches?.(recorded.value, userOf(env)).catch(() => false) ?? false
  }
  return false
}
