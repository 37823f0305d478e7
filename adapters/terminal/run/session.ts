// Tells the engine what a job's sessions record, and hears from it when to go on.
import { taskOf, type Notice, type Turn, type Usage } from '../../../core/public.ts'
import { withoutOurPrompts } from '../../../ports/host.ts'
import { createTurnkeeper, type Description, type TurnkeeperPorts } from '../../../ports/public.ts'
import { cliUsage, type SessionEnd } from '../../agent-cli/index.ts'
import { machinePorts } from '../../node/index.ts'
import type { Terminal } from '../command.ts'
import type { RunDisplay } from './display.ts'
import { modelsOf, type Job } from './job.ts'
import type { Jobs } from './jobs.ts'
import type { RunSettings } from './options.ts'

/** A session is taken for deleted only when this many looks in a row have not found it. */
const MOST_MISSES = 3

/** The task is looked for behind this many of our own prompts. */
const TASK_EXCHANGES = 20

const ENDS_A_WAIT = ['resumed', 'cancelled', 'not-cancelled', 'expired', 'gave-up']

/** `resumed` gives the prompt when it is time to go on, or null if the wait ends otherwise. */
export interface Hold {
  readonly resumed: Promise<string | null>
}

/** The engine, for one job whose agent is a process only while it works. */
export interface Session {
  /** The user began the job's turn at this time. Call it once the job has an id. */
  readonly begin: (at: number) => Promise<void>
  /** Takes up the wait that another process left. */
  readonly restore: () => Promise<Hold | null>
  /** No resume is sent while this work, which is a launch, runs. */
  readonly during: <A>(work: () => Promise<A>) => Promise<A>
  /** Reports what a running launch has recorded, or the figures of a reply. */
  readonly working: (end: SessionEnd) => Promise<void>
  readonly replied: (usage: Usage) => Promise<void>
  /** Null if the next request may go. */
  readonly betweenTools: () => Promise<Hold | null>
  /** Null if no wait follows. */
  readonly stopped: (end: SessionEnd) => Promise<Hold | null>
  readonly lastNotice: () => Notice | undefined
  /** Drops the wait, without a word. */
  readonly cancel: () => Promise<void>
  /** Reports the last turn, if it has not been, and arms nothing for it. A wait stays stored. */
  readonly close: (last?: Turn) => Promise<void>
}

export const createSession = (
  job: Job,
  jobs: Jobs,
  settingsLeft: () => RunSettings,
  display: RunDisplay,
  { clock }: Terminal,
): Session => {
  const { cwd, env, first, workers } = job
  const agent = (): string => first.session ?? ''
  const heard = { replyAt: clock.now(), usage: '' }
  const closing = new AbortController()
  let [isRunning, mayArm] = [false, true]
  let misses = 0
  let title = ''
  let lastNotice: Notice | undefined
  let release: ((prompt: string | null) => void) | undefined

  /** Someone may have continued a session by hand meanwhile, archived it or deleted it. */
  const look: TurnkeeperPorts['host']['look'] = async () => {
    if (isRunning) return { status: 'running', since: 'nothing' }
    for (const { session, endedAt, run } of workers) {
      if (session === null || endedAt === null) continue
      const end = await run.endOf(session)
      if (!end && ++misses < MOST_MISSES) throw new Error('the session could not be read')
      if (!end || end.archived) return { status: 'archived', since: 'nothing' }
      if (end.turn.endedAt !== endedAt) return { status: 'idle', since: 'other' }
    }
    misses = 0
    return { status: 'idle', since: 'nothing' }
  }

  const settings = (): RunSettings => {
    const left = settingsLeft()
    const fallback = workers.slice(1).map(({ name }) => name)
    return { ...left, fallback, enabled: left.enabled && mayArm }
  }

  const describe = (): Description => {
    const session = job.current.session ?? agent()
    const earlier = workers.flatMap((each) => each.session ?? []).filter((id) => id !== session)
    return { host: 'run', cwd, title, session, earlier }
  }

  const engine = createTurnkeeper({
    ...machinePorts({ describe, env }),
    clock,
    settings,
    host: { look, send: (_, prompt) => Promise.resolve(release?.(prompt)) },
    store: { ...jobs.waits, keys: () => Promise.resolve([agent()]) },
    claim: jobs.claim,
    models: modelsOf(job, jobs.fallbacks),
    usage: async (route) => {
      const worker = workers.find((each) => each.route.account === route?.account)
      return worker
        ? cliUsage(worker.route.provider, env, worker.program, closing.signal)(route)
        : []
    },
  })

  const unsubscribe = engine.subscribe((event) => {
    if (event.kind === 'changed') display.countDown(event.view.wait)
    else if ('text' in event && event.text) display.say(event.text)
    if (event.kind !== 'notice') return
    lastNotice = event.notice
    if (ENDS_A_WAIT.includes(event.notice.kind)) release?.(null)
  })

  const readTitle = async (): Promise<void> => {
    if (title) return
    const history = await first.run.history?.(agent(), TASK_EXCHANGES).catch(() => undefined)
    if (history)
      title = taskOf({ ...history, items: withoutOurPrompts(history.items, settings().templates) })
  }

  /** Passes on the usage figures. Resolves to whether the model has replied since the last time. */
  const takeIn = async ({ turn, usage, repliedAt = 0 }: SessionEnd): Promise<boolean> => {
    const isNewReply = repliedAt > heard.replyAt
    const figures = JSON.stringify(usage)
    // Paid figures that are told twice would pass for a second, paid, reply.
    const isRefusal = turn.outcome.kind === 'failed' && !usage?.paid
    if (isNewReply || isRefusal || figures !== heard.usage)
      await engine.sawUsage(job.current.route, usage, turn.endedAt)
    heard.replyAt = Math.max(heard.replyAt, repliedAt)
    heard.usage = figures
    await readTitle()
    return isNewReply
  }

  return {
    begin: async (at) => {
      await readTitle()
      await engine.turnStarted(agent(), 'user', at)
    },
    restore: async () => {
      const resumed = new Promise<string | null>((resolve) => (release = resolve))
      await readTitle()
      await engine.start()
      return (await engine.view(agent())).wait && { resumed }
    },
    during: (work) => {
      isRunning = true
      return work().finally(() => (isRunning = false))
    },
    working: async (end) => {
      if (end.turn.outcome.kind !== 'failed' && (await takeIn(end)))
        await engine.replied(agent(), job.current.route)
    },
    replied: async (usage) => {
      heard.replyAt = clock.now()
      await engine.sawUsage(job.current.route, usage)
      await engine.replied(agent(), job.current.route)
    },
    betweenTools: () => engine.betweenTools(agent(), `pause ${clock.now()}`, job.current.route),
    stopped: async (end) => {
      const turn = { ...end.turn, progressed: await takeIn(end) }
      return engine.holdTurn(agent(), String(turn.endedAt), job.current.route, turn)
    },
    lastNotice: () => lastNotice,
    cancel: async () => {
      unsubscribe()
      await engine.act(agent(), 'cancel')
    },
    close: async (last) => {
      unsubscribe()
      display.countDown(null)
      closing.abort()
      mayArm = last === undefined
      if (last && agent())
        await engine.turnEnded(agent(), String(last.endedAt), job.current.route, last)
      await engine.close()
    },
  }
}
