// Tells the engine what Codex's hooks and the rollout say of one thread, and does what it asks.
import type { Route } from '../../core/public.ts'
import { readAutoresume } from '../../ports/host.ts'
import { createTurnkeeper, type TurnkeeperPorts } from '../../ports/public.ts'
import { cliRoute, cliUsage, findTranscript } from '../agent-cli/index.ts'
import { readTranscript, transcriptLines, type Transcript } from '../agent-cli/index.ts'
import { createNotifier, readMachineSettings, readWorkspace } from '../node/index.ts'
import { sharedFolder, systemClock as clock } from '../node/index.ts'
import type { HookEvent } from './events.ts'
import { forecast } from './forecast.ts'
import type { Codex } from './processes.ts'
import { daemonThread } from './threads/daemon.ts'
import { inProcessThread } from './threads/in-process.ts'

export interface Session {
  readonly kind: Codex['kind']
  /** Resolves to the lines that the hook is to show. */
  readonly hear: (event: HookEvent) => Promise<readonly string[]>
  /** Takes in what the rollout has gained. */
  readonly follow: () => Promise<void>
  /** `idle`: there is no turn to follow, and no stop that could be resumed. */
  readonly check: () => Promise<'busy' | 'idle' | 'closed'>
  readonly close: () => Promise<void>
}

const STATUS = {
  idle: 'idle',
  running: 'running',
  unsure: 'running',
  asking: 'awaiting-user',
  closed: 'archived',
} as const

const readSettings = (id: string) => {
  const machine = readMachineSettings()
  const { settings, problems } = readAutoresume(machine.settings)
  const names = { continue: `turnkeeper resume ${id}` }
  return {
    settings: { ...settings, automatic: true, maxHold: null, names },
    problems: [...machine.problems, ...problems],
  }
}

/** A model that nobody chose is named as `turnkeeper run` names it, so that they share a queue. */
const routeFor = async ({ args }: Codex, { cwd, model }: HookEvent): Promise<Route> => {
  const context = { program: 'codex', env: process.env, cwd, zone: clock.zone(), startedAt: 0 }
  const route = await cliRoute(args, context)
  return model && route.model !== 'default' ? { ...route, model } : route
}

export const openSession = async (codex: Codex, first: HookEvent): Promise<Session> => {
  const { session_id: id, cwd } = first
  const zone = clock.zone()
  const thread = codex.kind === 'daemon' ? daemonThread(id) : inProcessThread(id, codex.identity)
  const settings = () => readSettings(id).settings
  /** Lines for the next hook to show. */
  const unshown = [...readSettings(id).problems]
  let [latest, route] = [first, await routeFor(codex, first)]
  /** What the engine was last told of: the times of a reply and of an end, and the usage. */
  const told = { reply: clock.now(), end: clock.now(), usage: '' }
  let doing: 'running' | 'asking' | 'paused' | 'ended' = 'ended'
  let request = ''
  let resumed = 0
  let pausedAt = 0
  let sending: Promise<unknown> = Promise.resolve()

  const read = (file = latest.transcript_path): Promise<Transcript | null> =>
    readTranscript(transcriptLines(file), { zone, writtenAt: 0 })

  const hasMoved = async (): Promise<boolean> => {
    // A thread that was rewound goes on in a new file, and no hook says so.
    const file = await findTranscript('codex', id)
    return !file || (await read(file))?.turn.endedAt !== told.end
  }

  const look: TurnkeeperPorts['host']['look'] = async (_, end) => {
    const status = STATUS[await thread.presence()]
    if (status === 'running' && doing === 'paused') return { status, since: 'nothing' }
    const moved = resumed > end.at ? 'resume' : 'other'
    return { status, since: doing === 'running' || (await hasMoved()) ? moved : 'nothing' }
  }

  const send = (text: string): Promise<void> => {
    const stop = told.end
    resumed = clock.now()
    const sent = thread.resume(text, async () => told.end !== stop || (await hasMoved()))
    sending = sent.catch(() => undefined)
    return sent
  }

  const engine = createTurnkeeper({
    clock,
    settings,
    host: { look, send: (_, text) => send(text) },
    shared: sharedFolder(),
    usage: cliUsage('codex'),
    notify: createNotifier(process.env),
    workspace: () => readWorkspace(cwd),
    describe: () => ({ host: 'codex', cwd, session: id, items: [{ kind: 'user', text: request }] }),
  })
  engine.subscribe((event) => {
    // The forecast has said the rest.
    const isNews =
      event.kind !== 'notice' || doing === 'paused' || event.notice.kind === 'cancelled'
    if ('text' in event && event.text && isNews) unshown.push(event.text)
  })

  /** Stops unattended work that a guard holds, once its last tool has finished. */
  const guard = async ({ turn }: Transcript): Promise<void> => {
    const isInTool = turn.items.some((item) => item.kind === 'tool' && item.status === 'running')
    if (!thread.pause || isInTool || !turn.items.some(({ kind }) => kind === 'tool')) return
    doing = 'paused'
    pausedAt = turn.endedAt
    const held = await engine.betweenTools(id, `step ${turn.endedAt}`, route)
    if (!held) return void (doing = 'running')
    await thread.pause(latest.turn_id ?? '')
    held.resumed.then((text) => (text === null ? undefined : send(text))).catch(() => undefined)
  }

  const follow = async (): Promise<void> => {
    const transcript = await read()
    if (!transcript || transcript.turn.endedAt <= told.end) return
    const { turn, usage: windows, paid, repliedAt = 0 } = transcript
    const progressed = repliedAt > told.reply
    told.reply = Math.max(told.reply, repliedAt)
    const usage = JSON.stringify([windows, paid, repliedAt])
    if (windows.length > 0 && usage !== told.usage)
      await engine.quota.learn([{ kind: 'usage', route, at: turn.endedAt, windows, paid }])
    told.usage = usage

    if (turn.outcome.kind === 'open' || turn.outcome.kind === 'unknown') {
      if (doing === 'paused' && told.end < pausedAt) return
      // A goal starts turns with no prompt.
      if (doing === 'ended' || doing === 'paused') await engine.turnStarted(id, 'other')
      if (doing !== 'asking') doing = 'running'
      if (progressed) await engine.replied(id, route)
      return repliedAt > 0 && doing === 'running' ? guard(transcript) : undefined
    }
    told.end = turn.endedAt
    if (doing === 'paused' && turn.outcome.kind === 'cancelled') return
    doing = 'ended'
    await engine.turnEnded(id, String(turn.endedAt), route, { ...turn, progressed })
  }

  const prompted = async (text: string): Promise<void> => {
    const isOurs = resumed > told.end && engine.isOurPrompt(text)
    doing = 'running'
    if (isOurs) return engine.turnStarted(id, 'turnkeeper')
    request = text
    route = await routeFor(codex, latest)
    await Promise.all([engine.turnStarted(id, 'user'), thread.heard('prompt')])
  }

  const failed = async (error: string): Promise<string> => {
    await Promise.all([follow(), thread.heard('failure'), engine.quota.refresh()])
    const [now, ledger] = [clock.now(), engine.quota.ledger()]
    const situation = { now, zone, ledger, settings: settings(), deduplicates: false }
    return forecast(error, route, (await engine.view(id)).state, situation)
  }

  return {
    kind: codex.kind,
    follow,
    hear: async (event) => {
      if (event.hook_event_name === 'SessionEnd') return thread.heard('end').then(() => [])
      latest = event
      if (event.hook_event_name === 'UserPromptSubmit') await prompted(event.prompt ?? '')
      const isFirstFailure = event.status === 'failed' && (event.attempt_number ?? 1) === 1
      const line = isFirstFailure ? await failed(event.error ?? '') : ''
      return [...unshown.splice(0), line].filter(Boolean)
    },
    check: async () => {
      const presence = await thread.presence()
      if (presence === 'closed') return presence
      if (doing === (presence === 'asking' ? 'running' : 'asking')) {
        doing = presence === 'asking' ? 'asking' : 'running'
        engine.asking(id, doing === 'asking')
      }
      return doing === 'ended' && !(await engine.view(id)).standing ? 'idle' : 'busy'
    },
    close: async () => {
      await thread.heard('end')
      await sending
      await engine.act(id, 'cancel')
      await engine.close()
    },
  }
}
