// Tells the engine what Codex's hooks and the rollout say of one thread, and does what it asks.
import type { Route } from '../../core/public.ts'
import { eventText, promptText } from '../../ports/host.ts'
import { createTurnkeeper, type TurnkeeperPorts } from '../../ports/public.ts'
import { cliRoute, cliUsage, findTranscript } from '../agent-cli/index.ts'
import { machinePorts, systemClock as clock } from '../node/index.ts'
import type { Answer, HookEvent } from './events.ts'
import { GOAL_STOP, watchFor } from './history.ts'
import type { Codex } from './processes.ts'
import { NOT_RESUMED, refusal } from './refusal.ts'
import { readRollout } from './rollout.ts'
import { guardSubagent } from './subagents.ts'
import { daemonThread } from './threads/daemon.ts'
import { takeLeftOver, terminalThread } from './threads/terminal.ts'

export interface Session {
  readonly kind: Codex['kind']
  readonly hear: (event: HookEvent) => Promise<Answer>
  /** Takes in what the rollout has gained. */
  readonly follow: () => Promise<void>
  /** `idle`: there is no turn to follow, and no stop that could be resumed. */
  readonly check: () => Promise<'busy' | 'idle' | 'closed'>
  /** Ends the wait as Escape does. A request that is held stays held. */
  readonly callOff: () => Promise<void>
  readonly close: () => Promise<void>
}

/** Codex's ten seconds between looks at its queue, ours between checks, and a server's start. */
const AHEAD_MS = 13_000

const CANCELLED = { outcome: { kind: 'cancelled' } } as const

const isCompacting = ({ kind }: HookEvent): boolean => kind?.includes('compact') ?? false

/** A model that nobody chose is named as `turnkeeper run` names it, so that they share a queue. */
const routeFor = async ({ args }: Codex, { cwd, model }: HookEvent): Promise<Route> => {
  const context = { program: 'codex', env: process.env, cwd, zone: 'UTC', startedAt: 0 }
  const route = await cliRoute(args, context)
  return model && route.model !== 'default' ? { ...route, model } : route
}

/** `ask` says whether we want to see each request before it leaves. */
export const openSession = async (
  codex: Codex,
  first: HookEvent,
  ask: (isWanted: boolean) => void,
): Promise<Session> => {
  const { session_id: id, cwd } = first
  const thread = codex.kind === 'daemon' ? daemonThread(id) : terminalThread(id, codex)
  const { ahead } = thread
  /** Lines for the next hook to show. */
  const unshown: string[] = []
  /** Those that have worked since we took over from the user. */
  const subagents = new Set<string>()
  let [latest, route] = [first, await routeFor(codex, first)]
  /** What the engine was last told of: the times of a reply and of an end, and the usage. */
  const told = { reply: clock.now(), end: clock.now(), usage: '' }
  /** What Codex is doing, as far as the engine is to know. Hooks run only during a turn. */
  let doing: 'running' | 'awaiting-user' | 'ended' = 'running'
  /** A turn that we have `paused`, or that we begin `early` and hold, is hidden from the engine. */
  let held: 'paused' | 'early' | null = null
  /** Who last sent a message, and when. */
  let message = { isOurs: false, at: 0 }
  /** The work was interrupted, and not by us, and has had no reply since. */
  let isCalledOff = false
  /** Since the last stop. */
  let hasStoppedGoal = watchFor(GOAL_STOP, id)
  /** The last forecast, with its turn. */
  let foretold = ''
  let sending: Promise<unknown> = Promise.resolve()

  const isResumed = (): boolean => message.isOurs && message.at > told.end
  const show = (line: string): void => {
    unshown.push(line)
    ask(true)
  }
  const news = (...more: string[]): string => {
    ask(message.isOurs)
    return [...unshown.splice(0), ...more].join('\n')
  }

  const hasMoved = async (): Promise<boolean> => {
    // A thread that was rewound goes on in a new file, and no hook says so.
    const file = doing === 'running' ? null : await findTranscript('codex', id)
    return !file || (await readRollout(file))?.turn.endedAt !== told.end
  }

  const host: TurnkeeperPorts['host'] = {
    look: async () => {
      const moved = isResumed() ? 'resume' : 'other'
      const since = (await (held ? ahead?.hasMessage() : hasMoved())) ? moved : 'nothing'
      if (await thread.isClosed()) return { status: 'archived', since }
      const mayBeUnwanted = (await hasStoppedGoal()) || (await thread.mayBeLeft(told.end))
      const status = mayBeUnwanted ? 'unsure' : await thread.status()
      return { status: status === 'unsure' ? 'running' : status, since }
    },
    send: (_, text) => {
      message = { isOurs: true, at: clock.now() }
      if (held === 'paused') held = null
      ask(true)
      const sent = thread.resume(text)
      sending = sent.catch(() => undefined)
      return sent
    },
  }
  const ports = machinePorts({
    describe: () => ({ host: 'codex', cwd, session: id, losesWait: true }),
    overrides: { names: { continue: `turnkeeper resume ${id}` } },
    warn: show,
  })
  const engine = createTurnkeeper({ ...ports, host, usage: cliUsage('codex') })
  engine.subscribe((event) => {
    // `turnkeeper cancel` has given its own answer, and the forecast has told of a stop's wait.
    const notice = event.kind === 'notice' ? event.notice : null
    const isSaid =
      notice?.kind === 'cancelled' ? notice.why === 'asked' : notice && held !== 'paused'
    if (!isSaid && eventText(event)) show(eventText(event))
  })

  const isStopped = async (): Promise<boolean> => (await engine.view(id)).standing !== null

  /** `/compact` runs as a turn with no prompt. If it fails, no work has been left undone. */
  const isUnasked = (): boolean => Math.max(message.at, told.reply) <= told.end

  const callOff = async (): Promise<void> => {
    isCalledOff = true
    const turn = { ...CANCELLED, items: [], endedAt: clock.now(), zone: clock.zone() }
    if (await isStopped()) await engine.turnEnded(id, String(turn.endedAt), route, turn)
  }

  const takeBack = async (): Promise<void> => {
    if (held === 'early' && (await ahead?.withdraw())) held = null
  }

  const follow = async (): Promise<void> => {
    const transcript = await readRollout(latest.transcript_path, held === 'early')
    if (!transcript || transcript.turn.endedAt <= told.end) return
    const { turn, usage: windows, paid, repliedAt = 0 } = transcript
    const { outcome, endedAt } = turn
    const progressed = repliedAt > told.reply
    told.reply = Math.max(told.reply, repliedAt)
    const usage = JSON.stringify([windows, paid, repliedAt])
    if (usage !== told.usage)
      await engine.sawUsage(route, { windows, paid, inferred: true }, endedAt)
    told.usage = usage
    // One of Codex's own retries has got through.
    if (progressed) await takeBack()
    if (progressed) isCalledOff = false

    if (outcome.kind === 'open' || outcome.kind === 'unknown') {
      // A goal starts turns with no prompt.
      if (doing === 'ended') await engine.turnStarted(id, 'other')
      if (doing === 'ended') doing = 'running'
      return progressed ? engine.replied(id, route) : undefined
    }
    // We end a turn by interrupting it in the daemon, and by refusing its prompt in a terminal.
    const isHeldTurn = held === 'paused' || (held === 'early' && doing === 'ended')
    const isOurEnd = isHeldTurn && (outcome.kind === 'cancelled' ? !ahead : held === 'early')
    const isCompaction = outcome.kind === 'failed' && /compact task/.test(outcome.failure.text)
    const ended = isCompaction && isUnasked() && !(await isStopped()) ? CANCELLED : {}
    told.end = endedAt
    doing = 'ended'
    if (isHeldTurn) held = null
    if (isOurEnd) return
    isCalledOff ||= outcome.kind === 'cancelled'
    hasStoppedGoal = watchFor(GOAL_STOP, id)
    await engine.turnEnded(id, String(endedAt), route, { ...turn, ...ended, progressed })
  }

  const isNear = async (until: number, stoppedAt: number): Promise<boolean> =>
    until < clock.now() + AHEAD_MS && !(await thread.mayBeLeft(stoppedAt))

  /** Hands a slow Codex the prompt shortly before it is due, and takes it back if it no longer is. */
  const prepare = async (): Promise<void> => {
    const { standing, wait } = await engine.view(id)
    if (!ahead || doing !== 'ended' || standing?.status === 'sending') return
    if (!standing || !wait || !(await isNear(wait.until, told.end))) return takeBack()
    if (held || (await hasMoved())) return
    held = 'early'
    const wording = { now: clock.now(), zone: clock.zone(), settings: ports.settings() }
    void ahead.offer(promptText(standing.end, wait, wording))
  }

  /** What Codex is told of a prompt that we handed over, once the engine has `sent` or not. */
  const verdictOn = async (prompt: string, sent: string | null): Promise<string> => {
    if (sent === null) {
      const why = (await engine.view(id)).wait ? 'still waiting' : 'wait cancelled'
      return refusal(news() || why)
    }
    held = null
    doing = 'running'
    const fuller = { hookEventName: 'UserPromptSubmit', additionalContext: sent }
    return JSON.stringify(sent === prompt ? {} : { hookSpecificOutput: fuller })
  }

  /** That ends the wait, and then any hold. */
  const userWrote = async (text?: string): Promise<void> => {
    message = { isOurs: false, at: clock.now() }
    held = null
    doing = 'running'
    subagents.clear()
    route = await routeFor(codex, latest)
    await (text === undefined ? engine.turnStarted(id, 'user') : engine.userWrote(id, text))
    await thread.heard('prompt')
  }

  /** What would follow if this error ended the turn. Codex retries all but a plan's limit. */
  const foretell = async (error: string) => {
    const plan = await engine.forecast(id, route, error)
    const doubt = /usage limit/i.test(error) ? '' : 'If Codex gives up: '
    const cancel = plan?.resume ? ` · to cancel: turnkeeper cancel ${id}` : ''
    const line = plan ? `${doubt}${plan.text}${cancel}` : ''
    // Each of Codex's own retries fails by itself.
    const before = foretold
    foretold = `${latest.turn_id ?? ''} ${line}`
    return { lines: news(foretold === before ? '' : line), resume: plan?.resume }
  }

  const prompted = async (text: string, previous: HookEvent): Promise<Answer> => {
    const sent = ahead?.taken(text)
    if (sent) {
      held = 'early'
      await follow()
      doing = 'ended'
      await prepare()
      return async () => verdictOn(text, await sent)
    }
    if (isResumed() && engine.isOurPrompt(text)) doing = 'running'
    else if (takeLeftOver(text)) {
      held = 'early'
      doing = 'ended'
      return NOT_RESUMED
    } else await userWrote(text)
    // Codex compacts before it tells us of the prompt, so only now is that failure known to be a stop.
    const error = isCompacting(previous) && previous.turn_id === latest.turn_id && previous.error
    // Plain output at a prompt would reach the model.
    const systemMessage = error ? (await foretell(error)).lines : news()
    return systemMessage && JSON.stringify({ systemMessage })
  }

  /** Stops unattended work that a guard holds. Its last tool has finished, and its usage is recorded. */
  const requesting = async (): Promise<Answer> => {
    await follow()
    const isTypedCompact = isCompacting(latest) && told.reply <= told.end
    if (!held && !isTypedCompact) {
      held = 'paused'
      hasStoppedGoal = watchFor(GOAL_STOP, id)
      if (!(await engine.mustPause(id, `step ${clock.now()}`, route))) held = null
    }
    return held === 'paused' ? () => thread.pause().then(() => '') : news()
  }

  const subagentRequesting = async (subagent: string, event: HookEvent): Promise<Answer> => {
    if (!message.isOurs) return ''
    subagents.add(subagent)
    // The reply that started it may be the one that sets off a guard.
    await follow()
    const isUnattended = () => subagents.has(subagent)
    return guardSubagent(engine, route, event, isUnattended, () => isCalledOff)
  }

  const failed = async (error: string): Promise<Answer> => {
    await Promise.all([follow(), thread.heard('failure')])
    if (isCompacting(latest) && isUnasked()) return ''
    const { lines, resume } = await foretell(error)

    // Codex looks at its queue as soon as a turn ends, so a short wait's prompt must be there first.
    if (!ahead || held || !resume || !(await isNear(resume.at, clock.now()))) return lines
    held = 'early'
    const added = ahead.offer(resume.prompt)
    return () => added.then(() => lines)
  }

  return {
    kind: codex.kind,
    follow,
    callOff,
    hear: (event) => {
      const name = event.hook_event_name
      if (event.agent_id) return subagentRequesting(event.agent_id, event)
      if (name === 'SessionEnd') return thread.heard('end').then(() => '')
      const previous = latest
      latest = event
      if (name === 'UserPromptSubmit') return prompted(event.prompt ?? '', previous)
      return name === 'PreModelRequest' ? requesting() : failed(event.error ?? '')
    },
    check: async () => {
      // A turn runs on after the user quits, and is followed to its end.
      const status = doing === 'ended' || held ? 'idle' : await thread.status()
      if (status === 'running' || status === 'awaiting-user') {
        if (doing !== status) engine.asking(id, status === 'awaiting-user')
        doing = status
      } else if (await thread.isClosed()) {
        // Nothing would guard its subagents once we had gone.
        if (subagents.size === 0 || (await thread.endSubagents([...subagents]))) return 'closed'
        await engine.act(id, 'cancel')
      }
      if (held && (await ahead?.hasMessage())) await userWrote()
      if ((await isStopped()) && (await hasStoppedGoal())) await callOff()
      await prepare()
      return doing === 'ended' && subagents.size === 0 && !(await isStopped()) ? 'idle' : 'busy'
    },
    close: async () => {
      await thread.heard('end')
      await sending
      subagents.clear()
      await engine.act(id, 'cancel')
      await engine.close()
    },
  }
}
