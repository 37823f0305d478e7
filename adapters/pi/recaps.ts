// What the engine needs of pi to write a recap.
import { classifyStop, endingOf } from '../../core/public.ts'
import type { Conversation, RecapModel, RecapSettings } from '../../core/public.ts'
import { completionFailure } from '../../ports/host.ts'
import type { Completion, TurnkeeperPorts } from '../../ports/public.ts'
import { accounts, servingModel } from './models.ts'
import { ENTRY } from './names.ts'
import type { Context, Question } from './pi.ts'
import { backwards, lastTurn, requestsIn, tailOf } from './session/branch.ts'
import { piItems, piMessageIn, piText } from '../agent-cli/index.ts'
import type { Session } from './session/journal.ts'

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
const availableModels = (ctx: Context): readonly RecapModel[] => {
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
const createCompletion =
  ({ pi, ctx }: Session): Completion =>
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
      : { kind: 'reply', text: piText(content) }
  }

/** The current branch, from its last `count` user messages on, after the user's earlier requests. */
const conversation = ({ ctx, owner }: Session, count: number): Conversation => {
  const tail = tailOf(ctx.sessionManager, count, ({ role }) => role === 'user')
  const messages = tail.flatMap((entry) => piMessageIn(entry) ?? [])
  const model = servingModel(ctx)
  const { turn } = lastTurn(ctx)
  return {
    provider: model?.provider ?? 'unknown',
    model: model?.id,
    title: ctx.sessionManager.getSessionName(),
    items: [
      ...requestsIn(ctx.sessionManager).slice(0, -count),
      ...piItems(messages.filter(({ role }) => role !== 'prompt')),
    ],
    ending:
      ctx.isIdle() && messages.length > 0 ? { ...endingOf(turn), at: turn.endedAt } : undefined,
    running: !ctx.isIdle(),
    subagent: owner !== null,
  }
}

export const createRecapHost = (
  session: Session,
  settings: RecapSettings,
): TurnkeeperPorts['recaps'] => {
  const { ctx, journal } = session
  const count = Math.max(settings.exchanges, settings.startAfter)
  return {
    settings: () => settings,
    conversation: () => Promise.resolve(conversation(session, count)),
    models: async () => ({ models: availableModels(ctx), accounts: await accounts(ctx) }),
    complete: createCompletion(session),
    store: journal.store(ENTRY.recaps, () => [...backwards(ctx.sessionManager)].reverse()),
  }
}
