// One launch of a job's current command, followed from its start to its exit.
import { setTimeout as sleep } from 'node:timers/promises'
import type { SessionEnd, StepGate, StepListener } from '../../agent-cli/index.ts'
import { runProcess } from '../../node/index.ts'
import type { Terminal } from '../command.ts'
import type { RunDisplay } from './display.ts'
import type { Job } from './job.ts'
import type { RunSettings } from './options.ts'
import type { OwnWaits } from './own-waits.ts'
import type { Hold, Session } from './session.ts'

/** A CLI names its session within this much of its output. */
const OPENING_LENGTH = 64 * 1024

/** The pauses between tries to read a session whose CLI has just exited. */
const PAUSES_MS = [500, 2000]

/** The pause between looks at a running session. A look that is `slow` starts a process. */
const LOOK_MS = { quick: 1000, slow: 5000, most: 30_000 }

/** What the launches of one job share. */
export interface Parts {
  readonly job: Job
  readonly session: Session
  readonly settings: RunSettings
  readonly ownWaits: OwnWaits
  readonly display: RunDisplay
  readonly terminal: Terminal
  readonly stop: AbortSignal
}

/** How a launch ended. */
export interface Exit {
  readonly code: number
  /** Output that a later launch may replace. It is in memory, since a disk may be full. */
  readonly result: readonly Buffer[]
  /** The end of its session, if that could be read. */
  readonly end: SessionEnd | undefined
  /** Set if a guard paused it between tool calls. */
  readonly pause: Hold | null
}

/** Reads again, after a pause, while the answer is undefined. */
export const patiently = async <A>(
  read: () => Promise<A>,
  stop: AbortSignal,
  pauses = PAUSES_MS,
): Promise<A | undefined> => {
  const value = await read().catch(() => undefined)
  if (value !== undefined || pauses.length === 0 || stop.aborted) return value
  await sleep(pauses[0])
  return patiently(read, stop, pauses.slice(1))
}

/** Whether a record shows figures, and a turn that is waiting for the model and for no tool. */
const isBetweenTools = ({ turn: { items, outcome }, usage }: SessionEnd): boolean =>
  usage?.windows[0] !== undefined &&
  ['open', 'unknown'].includes(outcome.kind) &&
  items.some(({ kind }) => kind === 'tool') &&
  items.every((item) => item.kind !== 'tool' || item.status !== 'running')

export const launch = (parts: Parts, args: readonly string[], input?: string): Promise<Exit> => {
  const { job, session, settings, ownWaits, display, terminal, stop } = parts
  const { clock } = terminal
  const worker = job.current
  const { program, run } = worker
  const launchedAt = (worker.launchedAt = clock.now())
  const [exited, paused] = [new AbortController(), new AbortController()]
  const isResume = input !== undefined
  const result: Buffer[] = []
  let opening = ''
  let begun: Promise<void> | undefined
  let pause: Promise<Hold | null> = Promise.resolve(null)
  let isPaused = false

  const identify = async (): Promise<string | undefined> => {
    const id = worker.session ?? (await run.session(opening))
    const isNewJob = id !== undefined && job.first.session === null
    worker.session = id ?? worker.session
    if (isNewJob) begun = session.begin(launchedAt)
    await begun
    return id
  }

  const outputOf = (name: 'stdout' | 'stderr', gate?: StepGate) => {
    const held = name === 'stdout' && run.singleResult
    const announces = name === run.announcedOn
    const onData = (chunk: Buffer): void => {
      gate?.onOutput?.(chunk)
      if (held && !gate?.printed) result.push(chunk)
      if (announces && opening.length < OPENING_LENGTH) opening += chunk.toString()
    }
    const to = held ? undefined : terminal.stream(name)
    return held || announces || gate?.onOutput ? { onData, to } : undefined
  }

  const listener: StepListener = {
    replied: async (usage) => {
      if (!isPaused && (await identify().catch(() => undefined))) await session.replied(usage)
    },
    mayGoOn: async () => {
      pause = pause.then((held) => held ?? (job.first.session ? session.betweenTools() : null))
      isPaused = (await pause) !== null
      return !isPaused
    },
  }

  /** Follows the CLI, for its replies and for a wait of its own, until `signal` aborts. */
  const follow = async (signal: AbortSignal): Promise<never> => {
    const most = Math.min(LOOK_MS.most, Math.max((settings.maxHold ?? Infinity) / 4, 2000))
    let gap = run.slowToRead ? LOOK_MS.slow : LOOK_MS.quick
    let changed = new AbortController()
    if (isResume && worker.session)
      await run.watch?.(worker.session, () => changed.abort(), signal).catch(() => undefined)
    for (let lastLook = clock.now(); ; lastLook = clock.now()) {
      const woken = AbortSignal.any([signal, changed.signal])
      await sleep(Math.min(gap, most), undefined, { signal: woken }).catch(() =>
        signal.throwIfAborted(),
      )
      changed = new AbortController()
      const lookedAt = clock.now()
      const id = await identify().catch(() => undefined)
      const end = id && (await run.endOf(id).catch(() => undefined))
      const wait = id && (await run.ownWait?.(id).catch(() => undefined))
      signal.throwIfAborted()
      if (wait) ownWaits.count(wait, lastLook)
      else if (end && end.turn.endedAt >= launchedAt && !isPaused) {
        await session.working(end)
        // A CLI that does not ask first has its next request interrupted.
        if (isBetweenTools(end) && !(await listener.mayGoOn())) paused.abort()
      }
      // Looking takes no more than a twentieth of the time.
      gap = Math.max(LOOK_MS.quick, 20 * (clock.now() - lookedAt))
    }
  }

  const runToExit = async (): Promise<number> => {
    const gate = await run.gate?.(args, listener, isResume && !settings.paidOverage).catch(() => {
      display.say(
        'no temporary folder could be made (see TMPDIR), so --reserve and --no-paid-overage cannot pause this launch',
      )
      return undefined
    })
    follow(AbortSignal.any([exited.signal, stop])).catch(() => undefined)
    // Intl is slow to start, and can do so while the CLI does.
    setImmediate(() => clock.zone())
    const self = [...process.argv.slice(0, 2), 'run', `--halt-since=${job.startedAt}`]
    try {
      return await runProcess(program, gate?.args ?? args, {
        ...{ input, stdout: outputOf('stdout', gate), stderr: outputOf('stderr') },
        ...{ cwd: job.cwd, env: job.env, spare: worker.service },
        signal: AbortSignal.any([stop, paused.signal]),
        ifOrphaned: run.halt ? [...self, '--', program, ...args] : gate?.ifOrphaned,
      })
    } finally {
      exited.abort()
      if (gate?.printed) result.push(Buffer.from(gate.printed()))
      await gate?.close()
    }
  }

  return session.during(async () => {
    const code = await runToExit()
    // A success is not worth a delay.
    const pauses = code === 0 && !isPaused ? [] : PAUSES_MS
    const id = await patiently(identify, stop, pauses)
    if (id && stop.aborted) await run.halt?.(id).catch(() => undefined)
    const end = id === undefined ? undefined : await patiently(() => run.endOf(id), stop, pauses)
    worker.endedAt = end?.turn.endedAt ?? worker.endedAt
    // A fallback that recorded nothing starts afresh next time.
    if (worker !== job.first && worker.endedAt === null) worker.session = null
    return { code, result, end, pause: await pause }
  })
}
