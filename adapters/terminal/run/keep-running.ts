// Launches a job's command, and again whenever the engine says so. Never two at once.
import { once } from 'node:events'
import { endingOf, type Turn } from '../../../core/public.ts'
import { causeOf } from '../../../ports/host.ts'
import { exitCodeFor } from '../../node/index.ts'
import type { Terminal } from '../command.ts'
import { shellLine } from '../shell.ts'
import { createDisplay, reasonOf } from './display.ts'
import { inputFor, toStored, type Job } from './job.ts'
import { openJobs } from './jobs.ts'
import { launch, patiently } from './launch.ts'
import { settingsFor } from './options.ts'
import { createOwnWaits } from './own-waits.ts'
import { createSession, type Hold } from './session.ts'

/** From here up, an exit code means that someone ended the CLI on purpose. */
const FIRST_SIGNAL_CODE = exitCodeFor('SIGHUP')

/** EX_TEMPFAIL: the work is unfinished, and can go on later. */
export const TRY_LATER = 75

/** Keys that the user presses. A closed terminal or a shutdown leaves the wait stranded instead. */
const CANCELS = ['SIGINT', 'SIGQUIT']

/** A `new` job, a stored one that the user `asked` for, or a stored wait that is `due`. */
export type Entry = 'new' | 'asked' | 'due'

/** Resolves to the exit code, once the work is done or this process will not resume it. */
export const keepRunning = async (
  job: Job,
  entry: Entry,
  terminal: Terminal,
  interrupt: AbortSignal,
): Promise<number> => {
  const { clock } = terminal
  const settings = settingsFor(job.given, terminal)
  const display = createDisplay(terminal, settings)
  const jobs = openJobs(job.env, display.say)
  const ownWaits = createOwnWaits(clock, settings, display)
  const session = createSession(job, jobs, ownWaits.settingsLeft, display, terminal)
  const stop = AbortSignal.any([interrupt, ownWaits.tooLong])
  const interrupted = once(interrupt, 'abort').then(() => null)
  const stopped = (): boolean => stop.aborted
  const parts = { job, session, settings, ownWaits, display, terminal, stop }
  let result: readonly Buffer[] = []
  /** The last turn, until the engine has been told of it. */
  let unreported: Turn | undefined
  const stored = { exists: entry !== 'new', isAnnounced: entry !== 'new', isSpent: false }

  const id = (): string => job.first.session ?? ''
  const save = (): Promise<boolean> => jobs.save(toStored(id(), job))
  const turnOf = (outcome: Turn['outcome']): Turn => ({
    items: [],
    outcome,
    endedAt: clock.now(),
    zone: clock.zone(),
  })

  const leave = (code: number, why?: string): number => {
    const { program, run, session: known, endedAt } = job.current
    if (why) display.say(`not resumed: ${why}`)
    if (known !== null && endedAt !== null)
      display.say(`to resume: echo Continue. | ${shellLine([program, ...run.resumeArgs(known)])}`)
    return code
  }

  /** `code` is for a wait that someone ends, and `giveUp` for one that we do. */
  const sitOut = async (hold: Hold | null, code: number, giveUp: number): Promise<number> => {
    const since = clock.now()
    const prompt = hold && !stopped() ? await Promise.race([hold.resumed, interrupted]) : null
    ownWaits.add(clock.now() - since)
    if (stopped()) {
      const signal = String(interrupt.reason)
      if (stored.exists && !CANCELS.includes(signal))
        return leave(
          code,
          `${signal} ended this process; turnkeeper resume --due takes up its wait`,
        )
      await session.cancel()
      return leave(code, `${signal} ended the wait`)
    }
    if (prompt !== null) return goOn(prompt, giveUp)
    const notice = session.lastNotice()
    const isEnded = notice?.kind === 'cancelled' && notice.why !== 'off'
    stored.isSpent = isEnded && notice.why !== 'asked'
    return leave(isEnded ? code : giveUp, settings.enabled ? '' : 'automatic resume is off')
  }

  const wait = async (hold: Hold | null, code: number, giveUp: number): Promise<number> => {
    if (stored.exists || hold || giveUp === TRY_LATER) stored.exists = await save()
    // A fallback that takes over at once leaves nothing to continue or cancel.
    const notice = session.lastNotice()
    const armed = notice && 'wait' in notice ? notice.wait : null
    const isUnderWay = hold && armed?.via !== undefined && armed.until <= clock.now()
    if (stored.exists && !stored.isAnnounced && !isUnderWay) {
      const short = id().slice(0, 13)
      const cancel = hold ? `; turnkeeper cancel ${short} drops the wait` : ''
      display.say(`job ${id()} is saved · turnkeeper resume ${short} continues it now${cancel}`)
      stored.isAnnounced = true
    }
    return sitOut(hold, code, giveUp)
  }

  const boundsLeft = async (): Promise<readonly string[] | string> => {
    const { run, session: known } = job.current
    const bounds = known === null ? [] : await patiently(() => run.boundsLeft(known), stop)
    return bounds ?? 'the CLI did not say how many of its turns or steps are left'
  }

  const goOn = async (prompt: string, giveUp: number): Promise<number> => {
    const { run, session: known } = job.current
    unreported = turnOf({ kind: 'open' })
    const bounds = await boundsLeft()
    if (typeof bounds === 'string') return leave(giveUp, bounds)
    const input = await patiently(() => inputFor(job, prompt, settings.templates), stop)
    if (input === undefined) return leave(giveUp, 'the session could not be read for its brief')
    if (stopped()) return leave(giveUp)
    await save()
    return work(known === null ? run.args : [...run.resumeArgs(known), ...bounds], input)
  }

  const work = async (args: readonly string[], input?: string): Promise<number> => {
    const startedAt = clock.now()
    const { code, pause, ...exit } = await launch(parts, args, input)
    result = exit.result
    // An older stop must not be taken for this launch's, which may have failed before it began.
    const recorded = exit.end && exit.end.turn.endedAt >= startedAt ? exit.end : undefined
    const outcome = recorded?.turn.outcome.kind
    if (pause && outcome !== 'completed') {
      unreported = undefined
      return wait(pause, TRY_LATER, TRY_LATER)
    }
    unreported = recorded?.turn ?? turnOf({ kind: code === 0 ? 'completed' : 'open' })
    // Claude Code reports success when it is interrupted, or when a limit made it wrap up.
    if (ownWaits.tooLong.aborted) return leave(TRY_LATER)
    if (!stopped() && (code === 0 || pause) && outcome !== 'failed') {
      if (recorded) await session.working(recorded)
      stored.isSpent = true
      return 0
    }
    if (job.first.session === null) return leave(code, 'the session could not be identified')
    if (stopped() || code >= FIRST_SIGNAL_CODE) return leave(code)
    if (!recorded && job.current === job.first)
      return leave(code, 'the CLI failed, but its session records no new stop')

    // A fallback that fails unrecorded must not cost the job its wait for the first command.
    const failure = { text: `${job.current.name} exited with ${code}` }
    const end = recorded ?? { turn: turnOf({ kind: 'failed', failure }), repliedAt: undefined }
    display.say(reasonOf(end.turn))
    const giveUp = causeOf(endingOf(end.turn)) === 'limit' ? TRY_LATER : code
    const bounds = await boundsLeft()
    if (typeof bounds === 'string') return leave(giveUp, bounds)
    unreported = undefined
    return wait(await session.stopped(end), code, giveUp)
  }

  try {
    if (entry === 'new') return await work(job.first.run.args)
    if (entry === 'due') return await sitOut(await session.restore(), 0, TRY_LATER)
    await session.begin(clock.now())
    return await goOn(settings.templates.continuing, 1)
  } finally {
    await session.close(unreported)
    if (id() && (stored.isSpent || !stored.exists)) await jobs.remove(id())
    for (const chunk of result) terminal.stream('stdout').write(chunk)
  }
}
