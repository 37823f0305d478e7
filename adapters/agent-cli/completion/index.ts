import { classifyStop, completionFailure, type RecapModel } from '../../../core/index.ts'
import type { Completion, CompletionRequest, CompletionResult } from '../../../ports/index.ts'
import { claude } from '../claude/completion.ts'
import { codex } from '../codex/completion.ts'
import { listModels, opencode } from '../opencode/completion.ts'
import { inBooth } from './booth.ts'
import { refuseRerouted, userOf } from './config.ts'
import { Abandoned, type Answer, type Env, type Recipe } from './recipe.ts'

const RECIPES = new Map(Object.entries({ claude, codex, opencode }))

/** The small model of each CLI that has one. For OpenCode, see `opencodeModels`. */
export const CLI_MODELS: readonly RecapModel[] = [
  { provider: 'claude', model: 'haiku' },
  { provider: 'codex', model: 'gpt-6-luna' },
]

const DEADLINE_MS = 60_000

/** How the CLIs are run. */
export interface CliOptions {
  /** The environment in which they are found and run. By default, this process's. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined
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
  recipe: Recipe,
  request: CompletionRequest,
  env: Env,
): Promise<Answer> => {
  const { provider, model, system, cwd, signal } = request
  if (cwd !== undefined) {
    await refuseRerouted(recipe.project, cwd, userOf(env).home)
    await recipe.refuseOther?.(userOf(env), cwd)
  }
  return inBooth(provider, env, signal, (booth) =>
    recipe.ask({ ...booth, model, system, prompt: inert(request.prompt) }),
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
    const recipe = RECIPES.get(request.provider)
    if (!recipe) return { kind: 'failed', detail: 'only claude, codex and opencode can be run' }

    const deadline = AbortSignal.timeout(deadlineMs)
    const signal = AbortSignal.any([request.signal, deadline])
    try {
      return resultOf(await askIsolated(recipe, { ...request, signal }, env), request.provider)
    } catch (error) {
      if (error instanceof Abandoned) return { kind: error.kind, detail: error.message }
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
  const models = await inBooth('opencode', env, deadline, listModels).catch(() => [])
  return models.map((model) => ({ provider: 'opencode', model }))
}
