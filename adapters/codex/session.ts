// Tells the engine what Codex's hooks and the rollout say of one thread, and does what it asks.
import { createTurnkeeper, type TurnkeeperPorts } from '../../ports/public.ts'
import { cliUsage, findTranscript } from '../agent-cli/index.ts'
import { readTranscript, transcriptLines, type Transcript } from '../agent-cli/index.ts'
import { createNotifier, readWorkspace, sharedFolder, systemClock as clock } from '../node/index.ts'
import type { HookEvent } from './events.ts'
import { forecast } from './forecast.ts'
import type { Codex } from './processes.ts'
import { readSettings, routeFor } from './settings.ts'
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

/** `onNews` is called when there is a line for the next hook to show. */
export const openSession = async (
  codex: Codex,
  first: HookEvent,
  onNews: () => void,
): Promise<Session> => {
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
  /** The user's last message, and the last forecast with its turn. */
  let [request, foretold] = ['', '']
  /** When it last got a prompt, when we last continued it, and when we last paused it. */
  let [promptedAt, resumedAt, pausedAt] = [0, 0, 0]
  let sending: Promise<unknown> = Promise.resolve()

  const show = (line: string): void => {
    unshown.push(line)
    onNews()
  }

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
    const moved = resumedAt > end.at ? 'resume' : 'other'
    return { status, since: doing === 'running' || (await hasMoved()) ? moved : 'nothing' }
  }

  const send = (text: string): Promise<void> => {
    const stop = told.end
    resumedAt = clock.now()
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
    if ('text' in event && event.text && isNews) show(event.text)
  })

  /** Stops unattended work that a guard holds, once its last tool has finished. */
  const guard = async ({ turn }: Transcript): Promise<void> => {
    const isInTool = turn.items.some((item) => item.kind === 'tool' && item.status === 'running')
    if (!thread.pause || isInTool || !turn.items.some(({ kind }) => kind === 'tool')) return
    doing = 'paused'
    pausedAt = turn.endedAt
    const held = await engine.betweenTools(id, `step ${turn.endedAt}`, route)
    if (!held) {
      doing = 'running'
      return
    }
    await thread.pause()
    held.resumed
      .then((text) => (text === null ? undefined : send(text)))
      .catch(() => show('■ not resumed after the pause · Codex did not take the message'))
  }

  /** `/compact` runs as a turn with no prompt. If it fails, no work has been left undone. */
  const isUnasked = async (): Promise<boolean> =>
    Math.max(promptedAt, told.reply) <= told.end && !(await engine.view(id)).standing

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
    const isCompaction =
      turn.outcome.kind === 'failed' && /compact task/.test(turn.outcome.failure.text)
    const isIdle = isCompaction && (await isUnasked())
    told.end = turn.endedAt
    if (doing === 'paused' && turn.outcome.kind === 'cancelled') return
    doing = 'ended'
    const outcome = isIdle ? ({ kind: 'cancelled' } as const) : turn.outcome
    await engine.turnEnded(id, String(turn.endedAt), route, { ...turn, outcome, progressed })
  }

  const prompted = async (text: string): Promise<void> => {
    const isOurs = resumedAt > told.end && engine.isOurPrompt(text)
    doing = 'running'
    promptedAt = clock.now()
    if (isOurs) return engine.turnStarted(id, 'turnkeeper')
    request = text
    route = await routeFor(codex, latest)
    await Promise.all([engine.turnStarted(id, 'user'), thread.heard('prompt')])
  }

  const failed = async (error: string): Promise<string> => {
    await Promise.all([follow(), thread.heard('failure'), engine.quota.refresh()])
    if (latest.kind?.includes('compact') && (await isUnasked())) return ''
    const [now, ledger] = [clock.now(), engine.quota.ledger()]
    const situation = { now, zone, ledger, settings: settings(), deduplicates: false }
    const line = forecast(error, route, (await engine.view(id)).state, situation)
    // Each of Codex's own retries fails by itself.
    const before = foretold
    foretold = `${latest.turn_id ?? ''} ${line}`
    return foretold === before ? '' : line
  }

  return {
    kind: codex.kind,
    follow,
    hear: async (event) => {
      if (event.hook_event_name === 'SessionEnd') return thread.heard('end').then(() => [])
      latest = event
      if (event.hook_event_name === 'UserPromptSubmit') await prompted(event.prompt ?? '')
      const line = event.status === 'failed' ? await failed(event.error ?? '') : ''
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
