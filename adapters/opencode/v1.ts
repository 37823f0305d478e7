// OpenCode 1.x: a turn that has stopped is continued by a new prompt.
import { COMMANDS, infoOf, nameOf, openKeeper, SHORT_WAIT, textOf } from './keeper.ts'

/** The title of the session that writes a recap, as 1.x asks no model outside one. */
const RECAP = 'turnkeeper recap'

const at = (id: string, body?: object) => ({ path: { id }, body, throwOnError: true })

export const server = async (input: OpenCode.V1.Input): Promise<Partial<OpenCode.V1.Hooks>> => {
  // `opencode run` exits once its session is idle, so ending its sleep would lose the job.
  if (process.argv.includes('run')) return {}
  const { session, config, tui } = input.client
  const busy = new Set<string>()
  /** Sessions whose sleep we ended. What that leaves is no end of a turn. */
  const aborted = new Set<string>()

  const { engine, models, ...keeper } = await openKeeper({
    directory: input.directory,
    session: async (id) => (await session.get(at(id))).data,
    messages: async (id) => (await session.messages(at(id))).data,
    isBusy: (id) => busy.has(id),
    send: async (id, text, to) => {
      const { agent } = (await session.get(at(id))).data
      const model = to && { providerID: to.providerID, modelID: to.id }
      const parts = [{ type: 'text', text }]
      await session.promptAsync(at(id, { agent, model, variant: to?.variant, parts }))
    },
    models: async () =>
      (await config.providers({})).data.providers.flatMap((each) => Object.values(each.models)),
    complete: async ({ provider: providerID, model: modelID, system, prompt: text, signal }) => {
      const { id } = (await session.create({ body: { title: RECAP } })).data
      const body = { model: { providerID, modelID }, system, tools: { '*': false } }
      const { data } = await session
        .prompt({ ...at(id, { ...body, parts: [{ type: 'text', text }] }), signal })
        .finally(() => session.abort(at(id)).then(() => session.delete(at(id))))
      if (data.info.error) throw new Error(data.info.error.name)
      return { kind: 'reply', text: textOf(data.parts) }
    },
    toast: (_, message) => tui.showToast({ body: { message, variant: 'info', duration: 10_000 } }),
  })
  // OpenCode answers no call until its plugins have loaded.
  void engine.start()

  const onStatus = async (id: string, status: OpenCode.V1.Status) => {
    if (status.type === 'idle') busy.delete(id)
    else busy.add(id)
    if (!models.has(id) || aborted.has(id)) return
    if (status.type === 'retry' && status.next - Date.now() > SHORT_WAIT) {
      const headers = { 'retry-after-ms': String(status.next - Date.now()) }
      const failure = { text: status.message, headers }
      const { wait } = await keeper.ended(id, await keeper.turnOf(id, { kind: 'failed', failure }))
      if (!wait) return
      aborted.add(id)
      await session.abort(at(id))
    } else if (status.type === 'idle') {
      // After a failure this comes twice, first before the message holds the error.
      const last = (await session.messages({ ...at(id), query: { limit: 1 } })).data.at(-1)
      if (last && infoOf(last).time.completed) await keeper.ended(id, await keeper.turnOf(id))
    }
  }

  const onEvent = async ({ type, properties: on }: OpenCode.V1.Event) => {
    if (type === 'session.status') await onStatus(on.sessionID, on.status)
    else if (type === 'session.deleted') await engine.archived(on.info.id)
    else if (type === 'message.part.updated') {
      const model = on.part.type === 'step-finish' && models.get(on.part.sessionID)
      if (model) await engine.replied(on.part.sessionID, keeper.routeOf(model))
    } else if (/^(permission|question)\./.test(type) && models.has(on.sessionID))
      engine.asking(on.sessionID, type.endsWith('.asked'))
  }

  return {
    event: ({ event }) => onEvent(event).catch(() => undefined),
    'chat.message': async ({ sessionID: id }, { message, parts }) => {
      // A subagent's failure goes to its parent, which then meets the limit itself.
      const { parentID, title } = (await session.get(at(id))).data
      if (parentID || title === RECAP) return
      const { modelID, ...rest } = message.model
      const [chosen, before] = [{ ...rest, id: modelID }, models.get(id)]
      aborted.delete(id)
      models.set(id, chosen)
      if (before && nameOf(before) !== nameOf(chosen)) await engine.modelChanged(id)
      await keeper.prompted(id, textOf(parts))
      const { id: next, ...model } = models.get(id) ?? chosen
      message.model = { ...model, modelID: next }
    },
    config: (settings) => {
      for (const [name, description] of Object.entries(COMMANDS))
        settings.command = { ...settings.command, [name]: { description, template: '' } }
    },
    'command.execute.before': async ({ sessionID, command, arguments: typed }) => {
      if (!Object.hasOwn(COMMANDS, command)) return
      await keeper.command(sessionID, command, typed)
      throw new Error(`turnkeeper answered /${command}`) // Nothing else keeps it from the model.
    },
    dispose: async () => {
      await Promise.all((await engine.list()).map(({ agent }) => engine.quitting(agent)))
      await engine.close()
    },
  }
}
