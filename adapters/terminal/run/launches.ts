import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ResumeSettings, Route } from '../../../core/public.ts'
import type { ResumableRun } from '../../agent-cli/index.ts'
import { exitCodeFor, runProcess } from '../../node/index.ts'
import type { Terminal } from '../command.ts'
import { createDisplay, reasonOf, shellLine } from './display.ts'
import { createOwnWaits } from './own-waits.ts'
import { createSession } from './session.ts'

/** From here up, an exit code means that someone ended the CLI on purpose. */
const FIRST_SIGNAL_CODE = exitCodeFor('SIGHUP')

/** A CLI names its session within this much of its output. */
const OPENING_LENGTH = 64 * 1024

/** The pauses between tries to read a session whose CLI has just exited. */
const PAUSES_MS = [500, 2000]

/** The pause between looks at a running session. A look that is `slow` starts a process. */
const LOOK_MS = { quick: 1000, slow: 5000, most: 30_000 }

interface Plan {
  readonly route: Route
  readonly program: string
  readonly run: ResumableRun
  readonly service?: string
  /** A command that does `run.halt` for a launch with these arguments, should we be killed. */
  readonly haltCommand: (args: readonly string[]) => readonly string[]
}

/** Launches a CLI, and again on the same session whenever the engine says so. */
export const keepRunning = async (
  { program, run, route, service, haltCommand }: Plan,
  settings: ResumeSettings,
  terminal: Terminal,
  interrupt: AbortSignal,
): Promise<number> => {
  const { clock, env } = terminal
  const display = createDisplay(terminal, settings)
  const ownWaits = createOwnWaits(clock, settings, display)
  const session = createSession(run, route, ownWaits.settingsLeft, display, terminal)
  const stop = AbortSignal.any([interrupt, ownWaits.tooLong])
  const interrupted = once(interrupt, 'abort').then(() => null)
  const stopped = (): boolean => stop.aborted
  /** A result that a later launch may replace. It is in memory, since a disk may be full. */
  let result: Buffer[] = []
  let opening = ''
  let known: string | undefined

  const identify = async () => (known ??= await run.session(opening))

  const outputOf = (name: 'stdout' | 'stderr') => {
    const held = name === 'stdout' && run.singleResult
    const announces = name === run.announcedOn
    const onData = (chunk: Buffer): void => {
      if (held) result.push(chunk)
      if (announces && opening.length < OPENING_LENGTH) opening += chunk.toString()
    }
    return held || announces ? { onData, to: held ? undefined : terminal.stream(name) } : undefined
  }

  /** Follows a running CLI, for its replies and for a wait of its own, until `signal` aborts. */
  const follow = async (signal: AbortSignal): Promise<never> => {
    const most = Math.min(LOOK_MS.most, Math.max((settings.maxHold ?? Infinity) / 4, 2000))
    let pause = run.slowToRead ? LOOK_MS.slow : LOOK_MS.quick
    for (let lastLook = clock.now(); ; lastLook = clock.now()) {
      await sleep(Math.min(pause, most), undefined, { signal })
      const lookedAt = clock.now()
      const id = await identify().catch(() => undefined)
      const end = id && (await run.endOf(id).catch(() => undefined))
      const wait = id && (await run.ownWait?.(id).catch(() => undefined))
      signal.throwIfAborted()
      if (wait) ownWaits.count(wait, lastLook)
      else if (id && end) await session.working(id, end)
      // Looking takes no more than a twentieth of the time.
      pause = Math.max(LOOK_MS.quick, 20 * (clock.now() - lookedAt))
    }
  }

  const launch = async (args: readonly string[], input?: string): Promise<number> => {
    result = []
    const exited = new AbortController()
    follow(AbortSignal.any([exited.signal, stop])).catch(() => undefined)
    const streams = { input, stdout: outputOf('stdout'), stderr: outputOf('stderr') }
    const ifOrphaned = run.halt && haltCommand(args)
    const options = { ...streams, env, signal: stop, spare: service, ifOrphaned }
    const code = await runProcess(program, args, options).finally(() => exited.abort())
    // Claude Code reports success when it is interrupted.
    return ownWaits.tooLong.aborted ? 1 : code
  }

  const patiently = async <A>(
    read: () => Promise<A>,
    pauses = PAUSES_MS,
  ): Promise<A | undefined> => {
    const value = await read().catch(() => undefined)
    if (value !== undefined || pauses.length === 0 || stopped()) return value
    await sleep(pauses[0])
    return patiently(read, pauses.slice(1))
  }

  /** Exit code 0 may mean that a limit made the CLI wrap up, which only its session shows. */
  const succeeded = async (since: number): Promise<boolean> => {
    const id = await identify()
    const end = id && (await run.endOf(id))
    if (!id || !end || end.turn.endedAt < since) return true
    await session.working(id, end)
    return end.turn.outcome.kind !== 'failed'
  }

  /** Resolves to the last exit code, once the work is done or will not be resumed. */
  const work = async (args: readonly string[], input?: string): Promise<number> => {
    const startedAt = clock.now()
    const code = await launch(args, input)
    if (code === 0 && !stopped() && (await succeeded(startedAt).catch(() => true))) return 0
    const id = await patiently(identify)
    if (id === undefined) {
      display.say('not resumed: the session could not be identified')
      return code
    }

    if (stopped()) await run.halt?.(id).catch(() => undefined)
    const end = await patiently(() => run.endOf(id))
    const leave = (why?: string): number => {
      if (why) display.say(`not resumed: ${why}`)
      const command = shellLine([program, ...run.resumeArgs(id)])
      if (end) display.say(`to resume: echo Continue. | ${command}`)
      return code
    }
    if (stopped() || code >= FIRST_SIGNAL_CODE) return leave()
    // An older stop must not be taken for this launch's, which may have failed before it began.
    if (!end || end.turn.endedAt < startedAt) return leave('the session records no new stop')

    display.say(reasonOf(end.turn))
    const bounds = await patiently(() => run.boundsLeft(id))
    if (typeof bounds !== 'object') return leave(bounds ?? 'its bounds could not be read')
    const stoppedAt = clock.now()
    const prompt = await Promise.race([session.stopped(id, end), interrupted])
    if (stopped()) return leave(`${String(interrupt.reason)} ended the wait`)
    if (prompt === null) return leave(settings.enabled ? '' : 'automatic resume is off')
    ownWaits.add(clock.now() - stoppedAt)
    return work([...run.resumeArgs(id), ...bounds], prompt)
  }

  try {
    return await work(run.args)
  } finally {
    await session.close()
    if (result.length > 0) terminal.stream('stdout').write(Buffer.concat(result))
  }
}
