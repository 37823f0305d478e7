// Tells the engine what Codex's hooks and the rollout say of one thread, and does what it asks.
import type { Route } from '../../core/public.ts'
import { promptText } from '../../ports/host.ts'
import { createTurnkeeper, type TurnkeeperPorts } from '../../ports/public.ts'
import { cliRoute, cliUsage, findTranscript } from '../agent-cli/index.ts'
import { readTranscript, transcriptLines } from '../agent-cli/index.ts'
import { machinePorts, systemClock as clock } from '../node/index.ts'
import type { Answer, HookEvent } from './events.ts'
import type { Codex } from './processes.ts'
import { daemonThread } from './threads/daemon.ts'
import { terminalThread } from './threads/terminal.ts'

export interface Session {
  readonly kind: Codex['kind']
  readonly hear: (event: HookEvent) => Promise<Answer>
  /** Takes in what the rollout has gained. */
  readonly follow: () => Promise<void>
  /** `idle`: there is no turn to follow, and no stop that could be resumed. */
  readonly check: () => Promise<'busy' | 'idle' | 'closed'>
  readonly close: () => Promise<void>
}

/** Codex's ten seconds between looks at its queue, ours between checks, and a server's start. */
const AHEAD_MS = 13_000

/** A model that nobody chose is named as `turnkeeper run` names it, so that they share a queue. */
const routeFor = async ({ args }: Codex, { cwd, model }: HookEvent): Promise<Route> => {
  const context = { program: 'codex', env: process.env, cwd, zone: 'UTC', startedAt: 0 }
  const route = await cliRoute(args, context)
  return model && route.model !== 'default' ? { ...route, model } : route
}

/** `ask` says how full a window must be for us to see each request first. Null is never. */
export const openSession = async (
  codex: Codex,
  first: HookEvent,
  ask: (from: number | null) => void,
): Promise<Session> => {
  const { session_id: id, cwd } = first
  const zone = clock.zone()
  const thread = codex.kind === 'daemon' ? daemonThread(id) : terminalThread(id, codex)
  /** Lines for the next hook to show. */
  const unshown: string[] = []
  let [latest, route] = [first, await routeFor(codex, first)]
  /** What the engine was last told of: the times of a reply and of an end, and the usage. */
  const told = { reply: clock.now(), end: clock.now(), usage: '' }
  /** The engine is not told of a turn that we have `paused`, or that we begin `early` and hold. */
  let doing: 'running' | 'awaiting-user' | 'paused' | 'early' | 'ended' = 'ended'
  /** The user's last message, and the last forecast with its turn. */
  let [request, foretold] = ['', '']
  /** When the user last wrote, and when we last continued it. */
  let [spokeAt, resumedAt] = [0, 0]
  let sending: Promise<unknown> = Promise.resolve()

  const isHeld = (): boolean => doing === 'paused' || doing === 'early'
  const show = (line: string): void => {
    unshown.push(line)
    ask(0)
  }
  /** A reply that is paid for has a full window, so below the reserve no reply can set off a guard. */
  const askAgain = async (): Promise<void> => {
    const isWanted = (await engine.isHeldBack(id, route)) || unshown.length > 0
    ask(isWanted ? 0 : resumedAt > spokeAt ? 100 - ports.settings().reserve : null)
  }
  const news = async (...more: string[]): Promise<string> => {
    const lines = [...unshown.splice(0), ...more]
    await askAgain()
    return lines.join('\n')
  }
  const read = (file: string) => readTranscript(transcriptLines(file), { zone, writtenAt: 0 })

  const hasMoved = async (): Promise<boolean> => {
    // A thread that was rewound goes on in a new file, and no hook says so.
    const file = doing === 'running' ? null : await findTranscript('codex', id)
    return !file || (await read(file))?.turn.endedAt !== told.end
  }

  const look: TurnkeeperPorts['host']['look'] = async (_, end) => {
    const moved = resumedAt > end.at ? 'resume' : 'other'
    const since = (await (isHeld() ? thread.ahead?.hasMessage() : hasMoved())) ? moved : 'nothing'
    if (await thread.isClosed()) return { status: 'archived', since }
    const status = (await thread.mayBeLeft(told.end)) ? 'unsure' : await thread.status()
    return { status: status === 'unsure' ? 'running' : status, since }
  }

  const send = (text: string): Promise<void> => {
    resumedAt = clock.now()
    if (doing === 'paused') doing = 'running'
    ask(0)
    const sent = thread.resume(text)
    sending = sent.catch(() => {
      if (doing === 'early') doing = 'ended'
    })
    return sent
  }

  const ports = machinePorts({
    describe: () => ({ host: 'codex', cwd, session: id, items: [{ kind: 'user', text: request }] }),
    overrides: { names: { continue: `turnkeeper resume ${id}` } },
    warn: show,
  })
  const host = { look, send: (_: string, text: string) => send(text) }
  const engine = createTurnkeeper({ ...ports, host, usage: cliUsage('codex') })
  engine.subscribe((event) => {
    // The forecast has said the rest.
    const isNews =
      event.kind !== 'notice' || doing === 'paused' || event.notice.kind === 'cancelled'
    if ('text' in event && event.text && isNews) show(event.text)
  })

  /** `/compact` runs as a turn with no prompt. If it fails, no work has been left undone. */
  const isUnasked = async (): Promise<boolean> =>
    Math.max(spokeAt, resumedAt, told.reply) <= told.end && !(await engine.view(id)).standing

  const follow = async (): Promise<void> => {
    const transcript = await read(latest.transcript_path)
    if (!transcript || transcript.turn.endedAt <= told.end) return
    const { turn, usage: windows, paid, repliedAt = 0 } = transcript
    const { outcome, endedAt } = turn
    const progressed = repliedAt > told.reply
    told.reply = Math.max(told.reply, repliedAt)
    const usage = JSON.stringify([windows, paid, repliedAt])
    if (windows.length > 0 && usage !== told.usage)
      await engine.quota.learn([{ kind: 'usage', route, at: endedAt, windows, paid }])
    told.usage = usage

    if (outcome.kind === 'open' || outcome.kind === 'unknown') {
      // A goal starts turns with no prompt.
      if (doing === 'ended') await engine.turnStarted(id, 'other')
      if (doing === 'ended') doing = 'running'
      return progressed && !isHeld() ? engine.replied(id, route) : undefined
    }
    // We end a turn by interrupting it in the daemon, and by refusing its prompt in a terminal.
    const isOurEnd = isHeld() && outcome.kind === (thread.ahead ? 'completed' : 'cancelled')
    const isCompaction = outcome.kind === 'failed' && /compact task/.test(outcome.failure.text)
    const ended =
      isCompaction && (await isUnasked()) ? { outcome: { kind: 'cancelled' } as const } : {}
    told.end = endedAt
    doing = 'ended'
    if (!isOurEnd)
      await engine.turnEnded(id, String(endedAt), route, { ...turn, ...ended, progressed })
  }

  /** Hands a slow Codex the prompt shortly before it is due, and takes it back if it no longer is. */
  const prepare = async (): Promise<void> => {
    const { standing, wait } = await engine.view(id)
    if (!thread.ahead || standing?.status === 'sending' || resumedAt > told.end) return
    const isDue =
      standing && wait && wait.until < clock.now() + AHEAD_MS && !(await thread.mayBeLeft(told.end))
    if (isDue && doing === 'ended' && !(await hasMoved())) {
      doing = 'early'
      const wording = { now: clock.now(), zone, settings: ports.settings() }
      thread.ahead.offer(promptText(standing.end, wait, wording))
    } else if (!isDue && doing === 'early' && (await thread.ahead.withdraw())) doing = 'ended'
  }

  /** What Codex is told of a prompt that we handed over, once the engine has `sent` or not. */
  const verdictOn = async (prompt: string, sent: string | null): Promise<object> => {
    doing = sent === null ? 'early' : 'running'
    if (sent === null) return { continue: false, stopReason: (await news()) || 'not resumed yet' }
    const fuller = { hookEventName: 'UserPromptSubmit', additionalContext: sent }
    return sent === prompt ? {} : { hookSpecificOutput: fuller }
  }

  /** The user has written behind a turn that we hold. That ends the wait, and then the hold. */
  const giveWay = async (): Promise<void> => {
    spokeAt = clock.now()
    doing = 'running'
    await engine.turnStarted(id, 'user')
    await thread.heard('prompt')
  }

  const prompted = async (text: string): Promise<Answer> => {
    const verdict = thread.ahead?.taken(text)
    if (verdict) return { held: verdict.then((sent) => verdictOn(text, sent)).then(JSON.stringify) }
    doing = 'running'
    if (resumedAt <= told.end || !engine.isOurPrompt(text)) {
      request = text
      spokeAt = clock.now()
      route = await routeFor(codex, latest)
      await Promise.all([engine.turnStarted(id, 'user'), thread.heard('prompt')])
    }
    // Plain output at a prompt would reach the model.
    const systemMessage = await news()
    return systemMessage && JSON.stringify({ systemMessage })
  }

  /** Stops unattended work that a guard holds. Its last tool has finished, and its usage is recorded. */
  const requesting = async (): Promise<Answer> => {
    await follow()
    const isTypedCompact = latest.kind?.includes('compact') && told.reply <= told.end
    if (doing !== 'paused' && resumedAt > spokeAt && told.reply > resumedAt && !isTypedCompact) {
      doing = 'paused'
      const held = await engine.betweenTools(id, `step ${told.reply}`, route)
      if (!held) doing = 'running'
      held?.resumed
        .then((text) => (text === null ? undefined : send(text)))
        .catch(() => show('■ not resumed after the pause · Codex did not take the message'))
    }
    return doing === 'paused' ? { held: thread.pause().then(() => '') } : news()
  }

  const failed = async (error: string): Promise<Answer> => {
    await Promise.all([follow(), thread.heard('failure')])
    if (latest.kind?.includes('compact') && (await isUnasked())) return ''
    const plan = await engine.forecast(id, route, error)
    const cancel = plan?.waits ? ` · to cancel: turnkeeper cancel ${id}` : ''
    const line = plan ? `${plan.isLimit ? '' : 'If Codex gives up: '}${plan.text}${cancel}` : ''
    // Each of Codex's own retries fails by itself.
    const before = foretold
    foretold = `${latest.turn_id ?? ''} ${line}`
    return news(foretold === before ? '' : line)
  }

  return {
    kind: codex.kind,
    follow,
    hear: (event) => {
      const name = event.hook_event_name
      if (name === 'SessionEnd') return thread.heard('end').then(() => '')
      latest = event
      if (name === 'UserPromptSubmit') return prompted(event.prompt ?? '')
      return name === 'PreModelRequest' ? requesting() : failed(event.error ?? '')
    },
    check: async () => {
      // A turn runs on after the user quits, and is followed to its end.
      const status =
        doing === 'running' || doing === 'awaiting-user' ? await thread.status() : 'idle'
      if (status === 'running' || status === 'awaiting-user') {
        if (doing !== status) engine.asking(id, status === 'awaiting-user')
        doing = status
      } else if (await thread.isClosed()) return 'closed'
      if (isHeld() && (await thread.ahead?.hasMessage())) await giveWay()
      // The settings can change, and other agents' replies can set off a guard.
      if (doing === 'running') await askAgain()
      await prepare()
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
