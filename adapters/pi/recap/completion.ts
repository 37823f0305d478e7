import { classifyStop, completionFailure, type RecapModel } from '../../../core/index.ts'
import type { Completion } from '../../../ports/index.ts'
import type { Context, Pi, Question } from '../pi.ts'
import { textOf } from '../session/items.ts'
import { servingModel } from '../session/virtual.ts'

/** Enough for a recap, and for a small model that thinks first. */
const MAX_TOKENS = 2000

/** The version numbers in an id, without a date. */
const versionOf = (id: string): string => id.match(/(?<!\d)\d\d?(?!\d)/g)?.join('.') ?? ''

/** Bedrock's ids begin with the region that serves them, as in `eu.anthropic.claude`. */
const regionOf = (id = ''): string | undefined => /^([a-z-]+)\.[a-z]+\./.exec(id)?.[1]

/**
 * The models that pi has credentials for. Its catalogue keeps retired ones and special editions,
 * such as `:batch`, so the newest come first, and of those the plainest.
 */
export const modelsOf = (ctx: Context): readonly RecapModel[] => {
  const own = servingModel(ctx)
  return ctx.modelRegistry
    .getAvailable()
    .filter(({ provider, id }) => provider !== own?.provider || regionOf(id) === regionOf(own.id))
    .map(({ provider, id }) => ({ provider, model: id }))
    .sort(
      (a, b) =>
        versionOf(b.model).localeCompare(versionOf(a.model), 'en', { numeric: true }) ||
        a.model.length - b.model.length,
    )
}

/** Asks through pi's own registry, which supplies the endpoint and the login. */
export const completionOf =
  (pi: Pi, ctx: Context): Completion =>
  async ({ provider, model: id, system, prompt, signal }) => {
    const model = ctx.modelRegistry.find(provider, id)
    if (!model) return { kind: 'failed', detail: 'pi knows no such model' }
    if (!ctx.modelRegistry.hasConfiguredAuth(model)) return { kind: 'not-logged-in' }

    const messages: Question[] = [{ role: 'user', content: prompt, timestamp: Date.now() }]
    const { stopReason, errorMessage, content, usage } = await ctx.modelRegistry
      .streamSimple(model, { systemPrompt: system, messages }, { maxTokens: MAX_TOKENS, signal })
      .result()
    if (stopReason === 'aborted') return { kind: 'cancelled' }
    if (stopReason === 'error') {
      const text = errorMessage ?? ''
      const stop = classifyStop({ channel: 'error', text, observedAt: Date.now(), zone: 'UTC' })
      return completionFailure(stop, text)
    }
    pi.appendUsage({ kind: 'recap', provider, model: id, usage })
    return stopReason === 'length'
      ? { kind: 'unreadable' }
      : { kind: 'reply', text: textOf(content) }
  }
