// What is stored of a job, so that another process can go on with it. Only its owner writes.
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import * as t from 'io-ts'
import type { Wait } from '../../../core/public.ts'
import { createTypedStore, savedWait, storedFormat } from '../../../ports/host.ts'
import type { Claim, Store } from '../../../ports/public.ts'
import { fileClaims, fileStore, isProcessAlive, machineFolder } from '../../node/index.ts'
import { bestEffortStore, processIdentity, pruneFiles } from '../../node/index.ts'
import type { Terminal } from '../command.ts'

const Time = t.union([t.number, t.null])

const StoredCommand = t.type({
  program: t.string,
  /** Once it has a session, these continue that, and so hold no prompt. */
  args: t.readonlyArray(t.string),
  account: t.string,
  session: t.union([t.string, t.null]),
  launchedAt: Time,
  /** When its session's last turn ended, as we left it. */
  endedAt: Time,
})

const StoredJob = t.type({
  /** The session of its first command. */
  id: t.string,
  /** The process that last had it. */
  owner: t.string,
  cwd: t.string,
  startedAt: t.number,
  given: t.record(t.string, t.union([t.string, t.boolean])),
  /** The user's command, and then each fallback. */
  commands: t.readonlyArray(StoredCommand),
  current: t.number,
})

export type StoredCommand = t.TypeOf<typeof StoredCommand>
export type StoredJob = t.TypeOf<typeof StoredJob>

const jobFormat = storedFormat(1, StoredJob)

/** Longer than the longest wait. */
const KEPT_MS = 400 * 86_400_000

/** A rival that has won a job writes its name there sooner than this, unless it has died. */
const TAKEOVER_MS = 3000

/** The machine's stored jobs. */
export interface Jobs {
  readonly ids: () => Promise<readonly string[]>
  readonly read: (id: string) => Promise<StoredJob | null>
  readonly waitOf: (id: string) => Promise<Wait | null>
  /** Stores a job as this process's. Resolves to whether it could. */
  readonly save: (job: Omit<StoredJob, 'owner'>) => Promise<boolean>
  readonly remove: (id: string) => Promise<void>
  /** Makes a job this process's, unless a live one has it. Of rivals, one succeeds. */
  readonly take: (job: StoredJob) => Promise<boolean>
  /** The engine's ports. A disk that fails must not stop a live process from resuming. */
  readonly waits: Store
  readonly fallbacks: Store
  readonly claim: Claim
}

export const openJobs = (env: Terminal['env'], warn: (problem: string) => void): Jobs => {
  const folderOf = (part: string): string => path.join(machineFolder('state', env), 'run', part)
  const claim = fileClaims(folderOf('claims'))
  const files = fileStore(folderOf('jobs'))
  const jobs = createTypedStore(files, jobFormat, (id, problem) => warn(`job ${id}: ${problem}`))

  const waits = bestEffortStore(folderOf('waits'))
  const fallbacks = bestEffortStore(folderOf('fallbacks'))

  const save: Jobs['save'] = async (job) => {
    for (const part of ['jobs', 'waits', 'fallbacks']) void pruneFiles(folderOf(part), KEPT_MS)
    return (await jobs.save(job.id, { ...job, owner: processIdentity() })) === null
  }

  const take = async (job: StoredJob, round = 0): Promise<boolean> => {
    if (isProcessAlive(job.owner) || (await jobs.peek(job.id))?.owner !== job.owner) return false
    if (await claim(`take ${job.id} ${job.owner} ${round}`)) return save(job)
    await sleep(TAKEOVER_MS)
    return take(job, round + 1)
  }

  return {
    ids: files.keys,
    read: async (id) => {
      const job = await jobs.load(id)
      return typeof job === 'string' ? null : job
    },
    waitOf: (id) => savedWait(waits, id),
    save,
    remove: async (id) => {
      await Promise.allSettled([files, waits, fallbacks].map((store) => store.remove(id)))
    },
    take,
    waits,
    fallbacks,
    claim: (id) => claim(id).catch(() => true),
  }
}
