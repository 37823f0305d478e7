// The engine and the commands, for either version of OpenCode. An agent is a session with no parent.
import path from 'node:path'
import { recapLine, turnEndOf, type Outcome, type Route, type Turn } from 'turnkeeper'
import { cliAccount, readTranscript } from 'turnkeeper/agent-cli'
import { autoresumeReply } from 'turnkeeper/host'
import * as node from 'turnkeeper/node'
import { createTurnkeeper, type Completion, type Turnkeeper } from 'turnkeeper/ports'
import { FOLDER, readSettings, storeOf } from './files.ts'

/** OpenCode is left to sleep through a wait this short, in milliseconds. */
export const SHORT_WAIT = 60_000

export const COMMANDS = {
  autoresume: 'Show or change the wait for a usage limit',
  recap: 'Say where this session stands',
}

/** What differs between the versions. */
export interface Version {
  readonly directory: string
  readonly session: (id: string) => Promise<OpenCode.Session>
  readonly messages: (id: string) => Promise<readonly OpenCode.Message[]>
  readonly isBusy: (id: string) => boolean
  readonly send: (id: string, text: string, model?: OpenCode.Model) => Promise<void>
  readonly models: (id?: string) => Promise<readonly OpenCode.Listed[]>
  readonly switchModel?: (id: string, model: OpenCode.Model) => unknown
  readonly complete: Completion
  readonly toast: (id: string, message: string) => Promise<unknown>
}

export interface Keeper {
  readonly engine: Turnkeeper
  /** The model that each session's next request goes to. */
  readonly models: Map<string, OpenCode.Model>
  readonly routeOf: (model: OpenCode.Model | undefined) => Route
  /** A session's last turn. Given an outcome, it has ended in that way just now. */
  readonly turnOf: (id: string, outcome?: Outcome) => Promise<Turn>
  readonly ended: (id: string, turn: Turn) => ReturnType<Turnkeeper['turnEnded']>
  readonly prompted: (id: string, text: string) => Promise<void>
  readonly command: (id: string, name: string, typed: string) => Promise<void>
}

export const nameOf = (model?: OpenCode.Model): string => `${model?.providerID}/${model?.id}`
export const infoOf = (message: OpenCode.Message): OpenCode.Info =>
  'info' in message ? message.info : message
export const textOf = (parts: readonly OpenCode.Text[]): string =>
  parts.flatMap((part) => (part.type === 'text' && !part.synthetic ? part.text : [])).join('\n')

export const openKeeper = async (version: Version): Promise<Keeper> => {
  const { directory: cwd } = version
  const clock = node.systemClock
  const models = new Map<string, OpenCode.Model>()
  const login = await cliAccount('opencode', process.env, cwd)
  const settings = () => readSettings().resume
  const say = (id: string, text: string | null) => text && version.toast(id, text).catch(() => null)

  const routeOf: Keeper['routeOf'] = ({ providerID, id } = { providerID: 'opencode', id: '' }) => ({
    account: login && node.accountId(login, providerID),
    provider: providerID,
    model: id,
  })
  const read = async (id: string, exchanges = 0) => {
    const [session, messages] = await Promise.all([version.session(id), version.messages(id)])
    if (session.model && !models.has(id)) models.set(id, session.model)
    const lines = messages.map((message) => JSON.stringify(message)).reverse()
    const options = { zone: clock.zone(), writtenAt: clock.now(), exchanges }
    return { ...session, messages, transcript: await readTranscript(lines, options) }
  }
  const turnOf: Keeper['turnOf'] = async (id, outcome) => {
    const now = { endedAt: clock.now(), zone: clock.zone() }
    const turn = (await read(id)).transcript?.turn ?? { items: [], outcome: { kind: 'unknown' } }
    return { ...now, ...turn, ...(outcome && { ...now, outcome }), modelReplied: true }
  }

  const engine: Turnkeeper = createTurnkeeper({
    clock,
    settings,
    store: storeOf(cwd, 'waits'),
    claim: node.fileClaims(path.join(FOLDER, 'claims')),
    shared: node.sharedFolder(),
    notify: node.createNotifier(process.env),
    workspace: () => node.readWorkspace(cwd),
    describe: async (id) => ({ host: 'opencode', cwd, title: (await version.session(id)).title }),
    host: {
      send: (id, text) => version.send(id, text, models.get(id)),
      look: async (id, end) => {
        const next = (await read(id)).messages.find((message) => {
          const { role, type = role, time } = infoOf(message)
          return time.created > end.at && (type === 'user' || type === 'assistant')
        })
        const text = next && ('info' in next ? textOf(next.parts) : next.text)
        const since = !next ? 'nothing' : engine.isOurPrompt(text ?? '') ? 'resume' : 'other'
        return { status: version.isBusy(id) ? 'running' : 'idle', since }
      },
    },
    models: {
      store: storeOf(cwd, 'models'),
      current: (id) => ({ name: nameOf(models.get(id)), effort: models.get(id)?.variant ?? '' }),
      catalogue: async (id) => ({
        models: (await version.models(id)).map((model) => ({
          name: nameOf(model),
          route: routeOf(model),
          contextWindow: model.limit.context,
        })),
        tokens:
          (await version.messages(id))
            .flatMap((message) => infoOf(message).tokens ?? [])
            .map(({ input, output, cache }) => input + output + cache.read + cache.write)
            .findLast(Boolean) ?? 0,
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
      store: storeOf(cwd, 'recaps'),
      settings: () => readSettings().recap,
      complete: version.complete,
      models: async () => ({ models: (await version.models()).map(routeOf) }),
      conversation: async (id) => {
        const { title, transcript } = await read(id, Infinity)
        const items = transcript?.conversation ?? []
        return { ...routeOf(models.get(id)), title, items, running: version.isBusy(id) }
      },
    },
  })
  engine.subscribe((event) =>
    say(event.agent, 'text' in event ? event.text : 'recap' in event ? recapLine(event.recap) : ''),
  )

  const autoresume = (agent: string, typed: string) =>
    autoresumeReply(typed, {
      ...{ engine, agent, clock, settings: settings(), route: () => routeOf(models.get(agent)) },
      obstacle: async () => {
        if (version.isBusy(agent)) return 'autoresume · OpenCode is already working'
        if ((await engine.view(agent)).standing) return null
        const turn = await turnOf(agent)
        await engine.turnFound(
          agent,
          turnEndOf(`${turn.endedAt}`, routeOf(models.get(agent)), turn),
        )
        return null
      },
    })
  const recap = async (id: string, typed: string) => {
    if (typed !== '' && typed !== 'local') return 'Usage: /recap [local]'
    const { history, status, message, notes } = await engine.recaps.generate(id, { local: !!typed })
    const [latest] = status.kind === 'failed' ? [] : history
    return [latest ? recapLine(latest) : message, ...notes].join('\n')
  }

  return {
    ...{ engine, models, routeOf, turnOf },
    ended: (id, turn) => engine.turnEnded(id, `${turn.endedAt}`, routeOf(models.get(id)), turn),
    prompted: async (id, text) => {
      void say(id, readSettings().problems)
      await engine.turnStarted(id, engine.isOurPrompt(text) ? 'turnkeeper' : 'user')
      await engine.requesting(id)
    },
    command: async (id, name, typed) => {
      const reply = name === 'recap' ? recap(id, typed.trim().toLowerCase()) : autoresume(id, typed)
      await say(id, await reply)
    },
  }
}
