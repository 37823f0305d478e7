// The engine and the commands, for either version of OpenCode. An agent is a session with no parent.
import type { Outcome, Route } from 'turnkeeper'
import { cliRouter, opencodeFolder, readOpencodeMessages } from 'turnkeeper/agent-cli'
import { eventText, type Command, type LastTurn } from 'turnkeeper/host'
import { hostStores, machinePorts, readHostSettings, systemClock as clock } from 'turnkeeper/node'
import { createTurnkeeper, type Completion, type Turnkeeper } from 'turnkeeper/ports'

type Model = { providerID: string; id: string; variant?: string | undefined }
type Listed = Model & { limit: { context: number }; variants?: object }

/** What differs between the versions. */
interface Version {
  readonly session: (id: string) => Promise<{ title?: string; model?: Model }>
  readonly messages: (id: string) => Promise<readonly unknown[]>
  readonly isBusy: (id: string) => boolean
  readonly isScripted?: (id: string) => boolean
  readonly send: (id: string, text: string, model?: Model) => Promise<unknown>
  readonly models: (id?: string) => Promise<readonly Listed[]>
  readonly switchModel?: (id: string, model: Model & { variant?: string }) => unknown
  readonly complete: Completion
  readonly toast: (id: string, message: string) => Promise<unknown>
}

interface Keeper {
  readonly engine: Turnkeeper
  /** The model that each session's next request goes to. */
  readonly models: Map<string, Model>
  readonly routeOf: (model?: Model) => Route
  /** Given an outcome, the turn has ended in that way just now. */
  readonly lastTurn: (id: string, outcome?: Outcome) => Promise<LastTurn>
  readonly prompted: (id: string, text: string) => Promise<void>
  readonly command: (id: string, command: Command, typed: string) => Promise<void>
}

export const nameOf = (model?: Model): string => `${model?.providerID}/${model?.id}`

export const openKeeper = async (cwd: string, version: Version): Promise<Keeper> => {
  const models = new Map<string, Model>()
  const router = await cliRouter('opencode', process.env, cwd)
  const routeOf = (model?: Model) => router(model?.providerID ?? 'opencode', model?.id ?? '')
  const { waits: store, claim, ...stores } = hostStores('opencode', cwd, opencodeFolder())
  const machine = machinePorts({
    describe: async (id) => ({ host: 'opencode', cwd, title: (await version.session(id)).title }),
    overrides: { names: { continue: '/autoresume now' } },
    isScripted: version.isScripted,
  })
  const say = (id: string, text: string | null) => text && version.toast(id, text).catch(() => null)

  const read = async (id: string, exchanges = 0) => {
    const [{ title, model }, all] = await Promise.all([version.session(id), version.messages(id)])
    if (model && !models.has(id)) models.set(id, model)
    const options = { zone: clock.zone(), writtenAt: clock.now(), exchanges }
    return { title, route: routeOf(models.get(id)), ...(await readOpencodeMessages(all, options)) }
  }

  const engine: Turnkeeper = createTurnkeeper({
    ...{ ...machine, store, claim },
    host: {
      send: (id, text) => version.send(id, text, models.get(id)),
      look: async (id, end) => {
        const next = (await read(id)).firstAfter(end.at)
        const since = next === null ? 'nothing' : engine.isOurPrompt(next) ? 'resume' : 'other'
        return { status: version.isBusy(id) ? 'running' : 'idle', since }
      },
    },
    models: {
      store: stores.models,
      current: (id) => ({ name: nameOf(models.get(id)), effort: models.get(id)?.variant ?? '' }),
      catalogue: async (id) => ({
        models: (await version.models(id)).map((model) => ({
          name: nameOf(model),
          route: routeOf(model),
          contextWindow: model.limit.context,
        })),
        tokens: (await read(id)).tokens,
      }),
      switchTo: async (id, name, effort) => {
        const listed = (await version.models()).find((model) => nameOf(model) === name)
        if (!listed) throw new Error(`OpenCode does not offer ${name}`)
        const variant = JSON.stringify(listed.variants ?? []).includes(`"${effort}"`) && effort
        const model = { providerID: listed.providerID, id: listed.id, ...(variant && { variant }) }
        await version.switchModel?.(id, model)
        models.set(id, model)
      },
    },
    recaps: {
      store: stores.recaps,
      settings: () => readHostSettings().recap,
      complete: version.complete,
      models: async () => ({ models: (await version.models()).map(routeOf) }),
      conversation: async (id) => {
        const { title, route, conversation: items } = await read(id, Infinity)
        return { ...route, title, items, running: version.isBusy(id) }
      },
    },
  })
  engine.subscribe((event) => say(event.agent, eventText(event)))

  const lastTurn: Keeper['lastTurn'] = async (session, outcome) => {
    const { route, turn: stored } = await read(session)
    const turn = outcome ? { ...stored, outcome, endedAt: clock.now() } : stored
    return { id: String(turn.endedAt), route, turn }
  }
  const prompted: Keeper['prompted'] = async (id, text) => {
    void say(id, readHostSettings().problems.join('\n'))
    await engine.turnStarted(id, engine.isOurPrompt(text) ? 'turnkeeper' : 'user')
    await engine.requesting(id)
  }
  const command: Keeper['command'] = async (agent, { reply }, typed) => {
    const { resume: settings, problems } = readHostSettings()
    const obstacle = () => (version.isBusy(agent) ? 'autoresume · OpenCode is still working' : null)
    const host = { engine, agent, clock, settings, route: () => routeOf(models.get(agent)) }
    const text = await reply(typed, { ...host, obstacle, lastTurn: () => lastTurn(agent) })
    await say(agent, text && [text, ...problems].join('\n'))
  }
  return { engine, models, routeOf, lastTurn, prompted, command }
}
