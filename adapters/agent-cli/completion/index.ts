import { mkdtemp, rm } from 'node:fs/promises'
import { homedir, tmpdir } from 'node:os'
import path from 'node:path'
import { classifyStop, completionFailure, type RecapModel } from '../../../core/index.ts'
import type { Completion, CompletionRequest, CompletionResult } from '../../../ports/index.ts'
import { claude } from '../claude/completion.ts'
import { codex } from '../codex/completion.ts'
import { opencode } from '../opencode/completion.ts'
import { refuseRerouted } from './config.ts'
import { runProcess } from './process.ts'
import { Abandoned, type Answer, type Env, type Recipe } from './recipe.ts'

const RECIPES = new Map(Object.entries({ claude, codex, opencode }))

/** The small model of each CLI that has one. OpenCode's depend on the vendors that it is given. */
export const CLI_MODELS: readonly RecapModel[] = [
  { provider: 'claude', model: 'haiku' },
  { provider: 'codex', model: 'gpt-6-luna' },
]

/** How the CLIs are run. */
export interface CliOptions {
  /** The environment in which they are found and run. By default, this process's. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined
  /** How long one answer may take, in milliseconds. By default, a minute. */
  readonly deadlineMs?: number | undefined
}

/** These would make a CLI take itself for part of the agent or app that started us. */
const INHERITED =
  /^(ELECTRON_RUN_AS_NODE|CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT)|CLAUDE_AGENT_SDK_VERSION|PASEO_AGENT_ID)$/

/**
 * Claude runs a leading `/command` and inlines `@path`, and Codex inlines `$skill`. Inside a JSON
 * string, as conversations are sent, these escapes mean the same as the characters.
 */
const inert = (prompt: string): string =>
  `Your task follows.\n${prompt.replaceAll('@', '\\u0040').replaceAll('$', '\\u0024')}`

const askIsolated = async (
  recipe: Recipe,
  request: CompletionRequest,
  given: Env,
): Promise<Answer> => {
  const { provider, model, system, cwd, signal } = request
  const home = given.HOME ?? homedir()
  if (cwd !== undefined) await refuseRerouted(recipe.project, cwd, home)

  const folder = await mkdtemp(path.join(given.TMPDIR ?? tmpdir(), 'turnkeeper-'))
  const own = Object.entries(given).filter(([name]) => !INHERITED.test(name))
  const env = { ...Object.fromEntries(own), PWD: folder, TMPDIR: folder }
  try {
    return await recipe.ask({
      model,
      system,
      prompt: inert(request.prompt),
      folder,
      home,
      env,
      run: (args, options) =>
        runProcess(provider, args, {
          cwd: folder,
          env: { ...env, ...options?.env },
          input: options?.input ?? '',
          signal: options?.signal ?? signal,
        }),
    })
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}

const resultOf = (answer: Answer, provider: string): CompletionResult => {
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
  ({ env = process.env, deadlineMs = 60_000 }: CliOptions = {}): Completion =>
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
