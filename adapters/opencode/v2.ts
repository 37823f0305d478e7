// OpenCode 2.x: a turn waits inside the retry hook, which keeps its directory loaded.
import { endingOf, usageInHeaders, type Outcome } from 'turnkeeper'
import { jsonIn } from 'turnkeeper/host'
import type { Turnkeeper } from 'turnkeeper/ports'
import { COMMANDS, nameOf, openKeeper, SHORT_WAIT } from './keeper.ts'

/** OpenCode has this many quick tries. Its five other retries are kept for the backoff. */
const OWN_TRIES = 6

const RPC = { id: 'turnkeeper', methods: {}, events: { toast: { schema: { type: 'object' } } } }

export const setup = async (ctx: OpenCode.V2.Context): Promise<() => Promise<void>> => {
  const { session, location } = ctx
  const { events } = await ctx.rpc.register(RPC, {})
  const busy = new Set<string>()
  /** Sessions whose latest request has not failed. */
  const served = new Set<string>()
  const headers = new Map<string, Record<string, string>>()
  /** Each agent's wait, and the session that began it. Its other subagents join that. */
  const holds = new Map<string, { by: string; goesOn: Promise<boolean | null> }>()
  /** Agents whose stop the engine will not wait for, so that it must not hear of it again. */
  const dropped = new Set<string>()

  const { engine, models, ...keeper } = await openKeeper({
    directory: location.directory,
    session: (sessionID) => session.get({ sessionID }),
    messages: (sessionID) => session.context({ sessionID }),
    isBusy: (id) => busy.has(id) && !holds.has(id),
    send: (sessionID, text) => session.prompt({ sessionID, text }),
    // A change of the agent's model would not help its subagent.
    models: async (id = '') =>
      (holds.get(id)?.by ?? id) === id
        ? (await ctx.model.list()).data.filter((m) => m.enabled)
        : [],
    switchModel: (sessionID, model) => session.switchModel({ sessionID, model }),
    complete: async ({ provider: providerID, model: id, system, prompt, signal }) => {
      const request = { prompt: `${system}\n\n${prompt}`, model: { providerID, id } }
      return { kind: 'reply', ...(await ctx.experimental.generate.text(request, { signal })) }
    },
    toast: (sessionID, message) => events.emit('toast', { sessionID, message }),
  })

  const agentOf = async (sessionID: string): Promise<string> => {
    const { parentID } = await session.get({ sessionID })
    return parentID ? agentOf(parentID) : sessionID
  }
  const failed = (id: string, { message, status, response }: OpenCode.V2.Fault): Outcome => ({
    kind: 'failed',
    failure: {
      text: message,
      status,
      headers: headers.get(id),
      payload: jsonIn(response?.body ?? ''),
    },
  })
  /** Resolves to whether the work goes on after the wait, or to null if there was none. */
  const hold = (agent: string, by: string, begin: () => ReturnType<Turnkeeper['holdTurn']>) => {
    const wait = async () => {
      const held = await begin()
      return held && (await held.resumed) !== null
    }
    if (!holds.has(agent))
      holds.set(agent, { by, goesOn: wait().finally(() => holds.delete(agent)) })
    return holds.get(agent)?.goesOn
  }

  await session.hook('prompt', async ({ sessionID: id, prompt }) => {
    if ((await agentOf(id)) === id) await keeper.prompted(id, prompt.text)
  })
  await session.hook('model.request', async ({ sessionID: id, kind, model }) => {
    headers.delete(id)
    if (kind !== 'primary') return
    const agent = await agentOf(id)
    if (agent === id) models.set(id, model)
    // The event for a reply can come after this hook, and would then end a wait that began here.
    if (served.has(id) && !holds.has(agent)) {
      dropped.delete(agent)
      await engine.replied(agent, keeper.routeOf(model))
      await engine.requesting(agent)
    }
    served.add(id)
    if (agent !== id) return
    const step = () => engine.betweenTools(id, `step ${Date.now()}`, keeper.routeOf(model))
    // If a message from the user ended the pause, nothing stands and the turn goes on.
    if ((await hold(id, id, step)) === false && (await engine.view(id)).standing)
      await session.interrupt({ sessionID: id })
  })
  await session.hook('http.response', ({ sessionID, kind, model, response }) => {
    if (kind !== 'primary') return
    headers.set(sessionID, Object.fromEntries(response.headers))
    const [usage, route] = [usageInHeaders(headers.get(sessionID) ?? {}), keeper.routeOf(model)]
    if (usage) void engine.quota.learn([{ kind: 'usage', route, at: Date.now(), ...usage }])
  })
  await session.hook('retry', async (retry) => {
    const { sessionID: id, decision, attempt } = retry
    const [agent, turn] = [await agentOf(id), await keeper.turnOf(id, failed(id, retry.error))]
    for (const each of [id, agent]) served.delete(each)
    const ending = endingOf(turn)
    const resetIn = ((ending.kind === 'stopped' && ending.stop.reset?.at) || 0) - turn.endedAt
    const isShort = decision.retry && Math.max(decision.delay, resetIn) <= SHORT_WAIT
    if (dropped.has(agent) || (isShort && attempt <= OWN_TRIES)) return
    const stop = () => engine.holdTurn(agent, `${turn.endedAt}`, keeper.routeOf(retry.model), turn)
    const goesOn = await hold(agent, id, stop)
    if (goesOn !== null) retry.decision = goesOn ? { retry: true, delay: 0 } : { retry: false }
    if (!goesOn) dropped.add(agent)
  })
  await ctx.command.transform((commands) => {
    for (const [name, description] of Object.entries(COMMANDS)) {
      const execute: OpenCode.V2.Command = async ({ sessionID, prompt }) =>
        keeper.command(await agentOf(sessionID), name, prompt.text)
      commands.add({ name, description, execute })
    }
  })

  const onEvent = async ({ type, data: { sessionID: id, error, reason } }: OpenCode.V2.Event) => {
    if (!id || !/^(permission|session\.(execution|deleted|model))/.test(type)) return
    if (type === 'session.deleted') return engine.archived(id)
    // Every directory's plugin hears every session.
    const { parentID, location: place, model } = await session.get({ sessionID: id })
    if (place.directory !== location.directory) return
    if (type.startsWith('permission')) engine.asking(await agentOf(id), type.endsWith('asked'))
    else if (parentID) served.delete(id)
    else if (type === 'session.model.selected') {
      if (!model || nameOf(model) === nameOf(models.get(id))) return
      models.set(id, model)
      await engine.modelChanged(id)
    } else if (type === 'session.execution.started') {
      busy.add(id)
      dropped.delete(id)
    } else {
      busy.delete(id)
      served.delete(id)
      // Escape ends the wait, and leaves the stop on offer.
      if (reason === 'user' && holds.has(id)) return engine.act(id, 'cancel')
      if (reason ? reason !== 'user' : error && dropped.has(id)) return
      const outcome = error
        ? failed(id, error)
        : reason
          ? ({ kind: 'cancelled' } as const)
          : undefined
      await keeper.ended(id, await keeper.turnOf(id, outcome))
    }
  }

  const closing = new AbortController()
  const listen = async () => {
    for await (const event of ctx.event.subscribe({ signal: closing.signal }))
      await onEvent(event).catch(() => null)
  }
  listen().catch(() => null)
  void engine.start()
  return () => (closing.abort(), engine.close())
}
