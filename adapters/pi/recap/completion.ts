import { classifyStop, completionFailure, type RecapModel } from '../../../core/index.ts'
import type { Completion } from '../../../ports/index.ts'
import type { Context, Pi } from '../pi.ts'
import { textOf } from '../session/items.ts'

/** Enough for a recap, and for a small model that thinks first. */
const MAX_TOKENS = 2000

/** The models that pi has credentials for. Its catalogue keeps retired ones, so newest first. */
export const modelsOf = (ctx: Context): readonly RecapModel[] =>
  ctx.modelRegistry
    .getAvailable()
    .map(({ provider, id }) => ({ provider, model: id }))
    .sort((a, b) => b.model.localeCompare(a.model, 'en', { numeric: true }))

/** Asks through pi's own registry, which supplies the endpoint and the login. */
export const completionOf =
  (pi: Pi, ctx: Context): Completion =>
  async ({ provider, model: id, system, prompt, signal }) => {
    const model = ctx.modelRegistry.find(provider, id)
    if (!model) return { kind: 'failed', detail: 'pi knows no such model' }
    if (!ctx.modelRegistry.hasConfiguredAuth(model)) return { kind: 'not-logged-in' }

    const messages = [{ role: 'user', content: prompt, timestamp: Date.now() }]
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
    return { kind: 'reply', text: textOf(content) }
  }
