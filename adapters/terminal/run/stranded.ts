// Going on with a stored job whose process has ended.
import { stat } from 'node:fs/promises'
import { findProgram, isProcessAlive } from '../../node/index.ts'
import { messageOf, type Terminal } from '../command.ts'
import { interruptibly } from '../signals.ts'
import { say } from '../wording.ts'
import { createDisplay } from './display.ts'
import { createJob, type Job } from './job.ts'
import { openJobs, type Jobs, type StoredJob } from './jobs.ts'
import { keepRunning } from './keep-running.ts'
import { settingsFor } from './options.ts'
import { createSession } from './session.ts'

const jobsOf = (terminal: Terminal): Jobs => openJobs(terminal.env, (text) => say(terminal, text))

const fromStored = async (stored: StoredJob, { env, clock }: Terminal): Promise<Job> => {
  const { id, cwd, startedAt, given, commands, current } = stored
  const [first, ...fallbacks] = commands
  if (!first) throw new Error(`job ${id} has no command`)
  const origin = { cwd, startedAt, given, env: { ...env, PWD: cwd } }
  const job = await createJob([first, ...fallbacks], origin, clock)
  return { ...job, current: job.workers[current] ?? job.first }
}

/** What keeps this process from going on with a job as it was started, if anything does. */
const obstacleTo = async (job: Job, { commands }: StoredJob): Promise<string | undefined> => {
  if (!(await stat(job.cwd).catch(() => null))) return `its folder, ${job.cwd}, is gone`
  for (const [at, { program, route }] of job.workers.entries()) {
    if (!findProgram(program, job)) return `${program} cannot be run`
    if (route.account !== commands[at]?.account)
      return `${route.provider} would use another account here; set the variables and login that it was started with`
  }
  return undefined
}

/** Resolves to the exit code, or to null if another process has the job. */
const takeOver = async (
  stored: StoredJob,
  entry: 'asked' | 'due',
  terminal: Terminal,
  interrupt: AbortSignal,
): Promise<number | null> => {
  const job = await fromStored(stored, terminal)
  const obstacle = await obstacleTo(job, stored)
  const remedy = entry === 'due' ? ` (turnkeeper cancel ${stored.id} drops its wait)` : ''
  if (obstacle) throw new Error(`job ${stored.id} was not resumed: ${obstacle}${remedy}`)
  if (!(await jobsOf(terminal).take(stored))) return null
  say(terminal, `job ${stored.id} goes on in ${job.cwd}`)
  return keepRunning(job, entry, terminal, interrupt)
}

/** Continues a stored job now, as the user's own turn. Resolves to its exit code, or null if there is none. */
export const resumeJob = async (id: string, terminal: Terminal): Promise<number | null> => {
  const stored = await jobsOf(terminal).read(id)
  if (!stored) return null
  return interruptibly(async (interrupt) => {
    const code = await takeOver(stored, 'asked', terminal, interrupt)
    if (code === null) throw new Error(`job ${id} is already being run by another process`)
    return code
  })
}

/** Drops a stranded job's wait. Resolves to whether there was one. `resumeJob` can still continue it. */
export const cancelJob = async (id: string, terminal: Terminal): Promise<boolean> => {
  const jobs = jobsOf(terminal)
  const stored = await jobs.read(id)
  if (!stored || !(await jobs.waitOf(id)) || !(await jobs.take(stored))) return false
  const settings = settingsFor(stored.given, terminal)
  const job = await fromStored(stored, terminal)
  const display = createDisplay(terminal, settings)
  const session = createSession(job, jobs, () => settings, display, terminal)
  await session.cancel()
  await session.close()
  return (await jobs.waitOf(id)) === null
}

/**
 * Continues each stranded job that is due, under its guards. They run side by side, as one may have
 * to wait again. Resolves to the first exit code that is not 0, or else to 0.
 */
export const resumeDue = (terminal: Terminal): Promise<number> =>
  interruptibly(async (interrupt) => {
    const jobs = jobsOf(terminal)
    const resumeIfDue = async (id: string): Promise<number | null> => {
      const [stored, wait] = [await jobs.read(id), await jobs.waitOf(id)]
      if (!stored || !wait || wait.until > terminal.clock.now()) return null
      return isProcessAlive(stored.owner) ? null : takeOver(stored, 'due', terminal, interrupt)
    }
    const failed = (error: unknown): number => {
      say(terminal, messageOf(error))
      return 1
    }
    const codes = await Promise.all((await jobs.ids()).map((id) => resumeIfDue(id).catch(failed)))
    return codes.find(Boolean) ?? 0
  })
