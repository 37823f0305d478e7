import { endingOf, redact, type ResumeSettings } from '../../../core/index.ts'
import type { ResumableRun, SessionEnd } from '../../agent-cli/index.ts'
import type { Terminal } from '../command.ts'
import { codeFor, interruptibly } from '../signals.ts'
import { headlineOf, quote } from '../wording.ts'
import { launch, type Child } from './child.ts'
import { displayOn, shellLine } from './display.ts'
import { openSpool, type Spool } from './spool.ts'
import { waiterOf } from './waiter.ts'

/** From here up, an exit code means that someone ended the CLI on purpose. */
const FIRST_SIGNAL_CODE = codeFor('SIGHUP')

const reasonOf = ({ turn }: SessionEnd): string => {
  const message = turn.outcome.kind === 'failed' && quote(redact(turn.outcome.failure.text))
  return [headlineOf(endingOf(turn)), message].filter(Boolean).join(' · ')
}

/** Launches a CLI, and again on the same session whenever the resumer says so. */
export const keepRunning = async (
  program: string,
  run: ResumableRun,
  settings: ResumeSettings,
  terminal: Terminal,
): Promise<number> => {
  const { clock, env } = terminal
  const display = displayOn(terminal, settings)
  const waiter = waiterOf(clock, settings, display)
  let signalled = false
  const interrupted = (): boolean => signalled
  let child: Child | undefined
  let spool: Spool | undefined

  const attempt = async (args: readonly string[], stdin?: string) => {
    await spool?.discard()
    spool = run.singleResult ? await openSpool() : undefined
    const watched = run.announcedOn && { [run.announcedOn]: terminal.stream(run.announcedOn) }
    const startedAt = clock.now()
    child = launch({ program, args, env, stdin, ...watched, ...(spool && { stdout: spool.fd }) })
    if (interrupted()) child.stop()
    return { ...(await child.exit), startedAt }
  }

  /** Resolves to the last exit code, once the work is done or will not be resumed. */
  const follow = async (session: string, code: number, startedAt: number): Promise<number> => {
    if (interrupted()) await run.halt?.(session).catch(() => undefined)
    const reread = () => run.endOf(session).catch(() => undefined)
    const end = await reread()
    // An older stop must not be taken for this launch's, which may have failed before it began.
    const own = end && end.turn.endedAt >= startedAt ? end : undefined
    const stopped = !interrupted() && code < FIRST_SIGNAL_CODE
    if (stopped) display.say(own ? reasonOf(own) : 'not resumed: the session records no new stop')

    const prompt = stopped && own ? await waiter.after(own, reread) : undefined
    if (prompt === undefined || interrupted()) {
      const command = shellLine([program, ...run.resumeArgs(session)])
      if (end) display.say(`to resume: echo Continue. | ${command}`)
      return code
    }
    const next = await attempt(run.resumeArgs(session), prompt)
    return next.code === 0 && !interrupted() ? 0 : follow(session, next.code, next.startedAt)
  }

  const work = async (): Promise<number> => {
    const { code, opening, startedAt } = await attempt(run.args)
    if (code === 0 && !interrupted()) return 0
    const streams = { ...opening, ...(spool && { stdout: await spool.opening() }) }
    const announcement = run.announcedOn ? streams[run.announcedOn] : ''
    const session = await run.session(announcement).catch(() => undefined)
    if (session) return follow(session, code, startedAt)
    display.say('not resumed: the session could not be identified')
    return code
  }

  try {
    return await interruptibly(work, () => {
      signalled = true
      child?.stop()
      waiter.cancel()
    })
  } finally {
    await waiter.close()
    await spool?.pour(terminal.stream('stdout'))
  }
}
