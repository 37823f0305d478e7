import { setTimeout as sleep } from 'node:timers/promises'
import type { ResumeSettings } from '../../../core/index.ts'
import type { ResumableRun } from '../../agent-cli/index.ts'
import { exitCodeFor, runProcess } from '../../node/index.ts'
import type { Terminal } from '../command.ts'
import { displayOn, reasonOf, shellLine } from './display.ts'
import { createOwnWaits } from './own-waits.ts'
import { waiterOf } from './waiter.ts'

/** From here up, an exit code means that someone ended the CLI on purpose. */
const FIRST_SIGNAL_CODE = exitCodeFor('SIGHUP')

/** A CLI names its session within this much of its output. */
const OPENING_LENGTH = 64 * 1024

/** The pauses between tries to read a session whose CLI has just exited. */
const PAUSES_MS = [500, 2000]

interface Plan {
  readonly program: string
  readonly run: ResumableRun
  readonly service?: string
  /** A command that does `run.halt` for a launch with these arguments, should we be killed. */
  readonly haltCommand: (args: readonly string[]) => readonly string[]
}

/** Launches a CLI, and again on the same session whenever the resumer says so. */
export const keepRunning = async (
  { program, run, service, haltCommand }: Plan,
  settings: ResumeSettings,
  terminal: Terminal,
  interrupt: AbortSignal,
): Promise<number> => {
  const { clock, env } = terminal
  const display = displayOn(terminal, settings)
  const ownWaits = createOwnWaits(clock, settings, display)
  const waiter = waiterOf(clock, ownWaits.settingsLeft, display)
  const stop = AbortSignal.any([interrupt, ownWaits.tooLong])
  const stopped = (): boolean => stop.aborted
  /** A result that a later launch may replace. It is in memory, since a disk may be full. */
  let result: Buffer[] = []
  let opening = ''
  let known: string | undefined

  const session = async () => (known ??= await run.session(opening))

  const routeOf = (name: 'stdout' | 'stderr') => {
    const held = name === 'stdout' && run.singleResult
    const announces = name === run.announcedOn
    const onData = (chunk: Buffer): void => {
      if (held) result.push(chunk)
      if (announces && opening.length < OPENING_LENGTH) opening += chunk.toString()
    }
    return held || announces ? { onData, to: held ? undefined : terminal.stream(name) } : undefined
  }

  const launch = async (args: readonly string[], input?: string): Promise<number> => {
    result = []
    const unwatch = ownWaits.watch(async () => {
      const id = await session()
      return id === undefined ? undefined : run.ownWait?.(id)
    })
    const streams = { input, stdout: routeOf('stdout'), stderr: routeOf('stderr') }
    const ifOrphaned = run.halt && haltCommand(args)
    const options = { ...streams, env, signal: stop, spare: service, ifOrphaned }
    const code = await runProcess(program, args, options).finally(unwatch)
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

  const wrappedUp = async (since: number): Promise<boolean> => {
    const id = run.wrapsUp && (await session())
    const turn = id ? (await run.endOf(id))?.turn : undefined
    return turn?.outcome.kind === 'failed' && turn.endedAt >= since
  }

  /** Resolves to the last exit code, once the work is done or will not be resumed. */
  const work = async (args: readonly string[], input?: string): Promise<number> => {
    const startedAt = clock.now()
    const code = await launch(args, input)
    if (code === 0 && !stopped() && !(await wrappedUp(startedAt).catch(() => false))) return 0
    const id = await patiently(session)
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
    const prompt = stopped() ? undefined : await waiter.after(end, () => run.endOf(id))
    if (prompt === undefined || stopped()) return leave()
    return work([...run.resumeArgs(id), ...bounds], prompt)
  }

  interrupt.addEventListener('abort', waiter.cancel)
  try {
    return await work(run.args)
  } finally {
    await waiter.close()
    if (result.length > 0) terminal.stream('stdout').write(Buffer.concat(result))
  }
}
