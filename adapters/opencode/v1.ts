// OpenCode 1.x: a turn that has stopped is continued by a new prompt.
import type { Hooks, PluginInput } from '@opencode-ai/plugin'
import type { Event as OldEvent, Part, Session, SessionStatus } from '@opencode-ai/sdk'
import type { Event } from '@opencode-ai/sdk/v2'
import { COMMANDS } from 'turnkeeper/host'
import { isShortWait } from 'turnkeeper/ports'
import { nameOf, openKeeper } from './keeper.ts'

/** The title of the session that writes a recap, as 1.x asks no model outside one. */
const RECAP = 'turnkeeper recap'

const at = (id: string) => ({ path: { id }, throwOnError: true as const })
const partsOf = (text: string) => [{ type: 'text' as const, text }]
const isTyped = (part: Part) => part.type !== 'text' || !part.synthetic
const textOf = (parts: readonly Part[]): string =>
  parts.flatMap((part) => (part.type === 'text' && !part.synthetic ? part.text : [])).join('\n')

export const server = async ({ client, directory }: PluginInput): Promise<Hooks> => {
  // `opencode run` exits once its session is idle, so ending its sleep would lose the job.
  if (process.argv.includes('run')) return {}
  const { session, config, tui } = client
  const get = async (id: string): Promise<Session & { agent?: string }> =>
    (await session.get(at(id))).data
  const statuses = new Map<string, SessionStatus['type']>()
  /** Sessions whose sleep we ended. What that leaves is no end of a turn. */
  const aborted = new Set<string>()

  const { engine, models, ...keeper } = await openKeeper(directory, {
    session: get,
    messages: async (id) => (await session.messages(at(id))).data,
    isBusy: (id) => (statuses.get(id) ?? 'idle') !== 'idle',
    send: async (id, text, to) => {
      const { agent } = await get(id)
      const model = to && { model: { providerID: to.providerID, modelID: to.id } }
      const choice = { ...model, ...(agent && { agent }), variant: to?.variant }
      return session.promptAsync({ ...at(id), body: { ...choice, parts: partsOf(text) } })
    },
    models: async () =>
      (await config.providers()).data?.providers.flatMap((p) => Object.values(p.models)) ?? [],
    complete: async ({ provider: providerID, model: modelID, system, prompt, signal }) => {
      const { id } = (await session.create({ body: { title: RECAP }, throwOnError: true })).data
      const body = { model: { providerID, modelID }, system, tools: { '*': false } }
      const { data } = await session
        .prompt({ ...at(id), body: { ...body, parts: partsOf(prompt) }, signal })
        .finally(() => session.abort(at(id)).then(() => session.delete(at(id))))
      if (data.info.error) throw new Error(data.info.error.name)
      return { kind: 'reply', text: textOf(data.parts) }
    },
    toast: (_, message) => tui.showToast({ body: { message, variant: 'info', duration: 10_000 } }),
  })
  // OpenCode answers no call until its plugins have loaded.
  void engine.start().then(() => engine.findCutOff(keeper.lastTurn))

  const onStatus = async (agent: string, status: SessionStatus) => {
    statuses.set(agent, status.type)
    if (!models.has(agent) || aborted.has(agent)) return
    if (status.type === 'retry') {
      const failure = { text: status.message, resetAt: status.next }
      const { id, route, turn } = await keeper.lastTurn(agent, { kind: 'failed', failure })
      if (isShortWait({ ...turn, retryAt: status.next })) return
      if (!(await engine.turnEnded(agent, id, route, turn)).wait) return
      aborted.add(agent)
      await session.abort(at(agent))
    } else if (status.type === 'idle') {
      // After a failure this comes twice, first before the message holds the error.
      const [last] = (await session.messages({ ...at(agent), query: { limit: 1 } })).data
      if (last?.info.role !== 'assistant' || !last.info.time.completed) return
      const { id, route, turn } = await keeper.lastTurn(agent)
      await engine.turnEnded(agent, id, route, turn)
    }
  }

  const onEvent = async ({ type, properties: on }: Event | OldEvent) => {
    if (type === 'session.status') await onStatus(on.sessionID, on.status)
    else if (type === 'session.deleted') await engine.archived(on.info.id)
    else if (type === 'message.part.updated') {
      const model = on.part.type === 'step-finish' && models.get(on.part.sessionID)
      if (model) await engine.replied(on.part.sessionID, keeper.routeOf(model))
    } else if (/^(permission|question)\./.test(type) && 'sessionID' in on) {
      const id = String(on.sessionID)
      if (models.has(id)) engine.asking(id, type.endsWith('.asked'))
    }
  }

  return {
    event: ({ event }) => onEvent(event).catch(() => undefined),
    'chat.message': async ({ sessionID: id }, { message, parts }) => {
      // A subagent's failure goes to its parent, which then meets the limit itself.
      const { parentID, title } = await get(id)
      if (parentID || title === RECAP) return
      const { modelID, ...rest } = message.model
      const [chosen, before] = [{ ...rest, id: modelID }, models.get(id)]
      aborted.delete(id)
      models.set(id, chosen)
      if (before && nameOf(before) !== nameOf(chosen)) await engine.modelChanged(id)
      if (parts.some(isTyped)) await keeper.prompted(id, textOf(parts))
      const { id: next, ...model } = models.get(id) ?? chosen
      message.model = { ...model, modelID: next }
    },
    config: (settings) => {
      for (const { name, description } of COMMANDS)
        settings.command = { ...settings.command, [name]: { description, template: '' } }
      return Promise.resolve()
    },
    'command.execute.before': async ({ sessionID, command, arguments: typed }) => {
      const ours = COMMANDS.find(({ name }) => name === command)
      if (!ours) return
      await keeper.command(sessionID, ours, typed)
      throw new Error(`turnkeeper answered /${command}`) // Nothing else keeps it from the model.
    },
    dispose: () => engine.close('quit'),
  }
}
