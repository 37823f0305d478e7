// OpenCode 2.x: a turn waits inside the retry hook, which keeps its directory loaded.
import type { OpenCodeEvent } from '@opencode/client'
import type { Plugin } from '@opencode/plugin'
import type { Outcome } from 'turnkeeper'
import { opencodeFailure, opencodePrompter, type OpencodePrompter } from 'turnkeeper/agent-cli'
import { COMMANDS } from 'turnkeeper/host'
import { systemClock } from 'turnkeeper/node'
import { createRetryHook, type RetryHook } from 'turnkeeper/ports'
import { nameOf, openKeeper } from './keeper.ts'

/** OpenCode has this many quick tries. Its five other retries are kept for the backoff. */
const OWN_TRIES = 6

const EVENTS = { toast: { schema: { type: 'object' } } } as const
const failed = (error: unknown): Outcome => ({ kind: 'failed', failure: opencodeFailure(error) })

export const setup = async (ctx: Plugin.Context | { id?: never }): Promise<Plugin.Cleanup> => {
  if (!('session' in ctx)) return () => undefined // 1.x calls this too.
  const { session, location } = ctx
  const { events } = await ctx.rpc.register({ id: 'turnkeeper', methods: {}, events: EVENTS }, {})
  /** Who prompted each session last. A job is `turnkeeper run`, which resumes the session itself. */
  const prompter = new Map<string, OpencodePrompter>()

  const { engine, models, routeOf, ...keeper } = await openKeeper(location.directory, {
    session: (sessionID) => session.get({ sessionID }),
    messages: (sessionID) => session.context({ sessionID }),
    isBusy: (id) => hook.isRunning(id),
    isScripted: (id) => prompter.get(id) === 'script',
    send: (sessionID, text) => session.prompt({ sessionID, text }),
    models: async (id = '') =>
      hook.isHeldForSubagent(id) ? [] : (await ctx.model.list()).data.filter((m) => m.enabled),
    switchModel: (sessionID, model) => session.switchModel({ sessionID, model }),
    complete: async ({ provider: providerID, model: id, system, prompt, signal }) => {
      const request = { prompt: `${system}\n\n${prompt}`, model: { providerID, id } }
      return { kind: 'reply', ...(await ctx.experimental.generate.text(request, { signal })) }
    },
    toast: (sessionID, message) => events.emit('toast', { sessionID, message }),
  })
  const agentOf = async (sessionID: string): Promise<string | null> => {
    const { parentID } = await session.get({ sessionID })
    return parentID ? agentOf(parentID) : prompter.get(sessionID) === 'job' ? null : sessionID
  }
  const hook: RetryHook = createRetryHook(engine, systemClock, agentOf)

  await session.hook('prompt', async ({ sessionID: id, prompt }) => {
    const { parentID, title } = await session.get({ sessionID: id })
    if (parentID) return
    prompter.set(id, await opencodePrompter([id, title, location.directory], prompt))
    await (prompter.get(id) === 'job' ? engine.act(id, 'cancel') : keeper.prompted(id, prompt.text))
  })
  await session.hook('model.request', async ({ sessionID, kind, model }) => {
    if (kind !== 'primary') return
    models.set(sessionID, model)
    if (!(await hook.requesting(sessionID, routeOf(model)))) await session.interrupt({ sessionID })
  })
  await session.hook('http.response', ({ sessionID: id, kind, model, response }) => {
    if (kind === 'primary') hook.responded(id, routeOf(model), Object.fromEntries(response.headers))
  })
  await session.hook('retry', async (retry) => {
    const { sessionID: id, decision, attempt, model, error } = retry
    const { turn } = await keeper.lastTurn(id, failed(error))
    const retryAt = decision.retry && attempt <= OWN_TRIES ? Date.now() + decision.delay : undefined
    const goesOn = await hook.failed(id, routeOf(model), { ...turn, retryAt })
    if (goesOn !== null) retry.decision = goesOn ? { retry: true, delay: 0 } : { retry: false }
  })
  await ctx.command.transform((commands) => {
    for (const command of COMMANDS)
      commands.add({
        ...command,
        execute: async ({ sessionID: id, prompt }) =>
          keeper.command((await agentOf(id)) ?? id, command, prompt.text),
      })
  })

  const onEvent = async ({ type, data }: OpenCodeEvent) => {
    if (type === 'session.deleted') return engine.archived(data.sessionID)
    const id: unknown = 'sessionID' in data && data.sessionID
    if (typeof id !== 'string' || !/^(permission|session\.(execution|model))/.test(type)) return
    // Every directory's plugin hears every session.
    if ((await session.get({ sessionID: id })).location.directory !== location.directory) return
    if (type === 'session.execution.started') hook.started(id)
    else if (type.startsWith('session.execution')) {
      const stop = type === 'session.execution.interrupted' ? data.reason : undefined
      const outcome = 'error' in data ? failed(data.error) : stop && { kind: 'cancelled' as const }
      const { route, turn } = await keeper.lastTurn(id, outcome)
      await hook.ended(id, route, stop && stop !== 'user' ? null : turn)
    } else if (type === 'session.model.selected') {
      if (nameOf(data.model) === nameOf(models.get(id))) return
      models.set(id, data.model)
      await engine.modelChanged(id)
    } else await hook.asking(id, type.endsWith('asked'))
  }

  const closing = new AbortController()
  const listen = async () => {
    for await (const event of ctx.event.subscribe({ signal: closing.signal }))
      await onEvent(event).catch(() => null)
  }
  listen().catch(() => null)
  // A new session puts off the unloading of an idle directory. A change to an old one does not.
  hook.keepLoaded(closing.signal, async (parentID) => {
    const { id } = await session.create({ parentID, title: 'turnkeeper' })
    await session.remove({ sessionID: id })
  })
  void engine.start()
  return () => {
    closing.abort()
    return engine.close()
  }
}
