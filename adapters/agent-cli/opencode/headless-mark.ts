// 2.x works in a shared service, where our plugin cannot tell a run from a terminal. Both would wait
// for a limit, so `turnkeeper run` marks its session for as long as it has the CLI running.
import path from 'node:path'
import { accountId, fileStore, isProcessAlive } from '../../node/index.ts'
import { machineFolder, processIdentity, pruneFiles } from '../../node/index.ts'
import type { StepGate } from '../headless/driver.ts'
import type { Env } from '../settings.ts'

/** A mark is read only as its launch begins, and a job that is killed leaves it behind. */
const KEPT_MS = 3_600_000

const folderIn = (env: Env) => path.join(machineFolder('state', env), 'opencode/runs')
const marksIn = (env: Env) => fileStore(folderIn(env))

/** Marks one launch, by its session's id or title, or by its folder until it has named its session. */
export const markLaunch = async (
  args: readonly string[],
  { name, folder }: { readonly name: string | undefined; readonly folder: string },
  env: Env,
): Promise<StepGate> => {
  const [marks, key] = [marksIn(env), accountId(name || folder)]
  await pruneFiles(folderIn(env), KEPT_MS)
  // A job must run even where nothing can be saved.
  await marks.write(key, processIdentity()).catch(() => undefined)
  let removal: Promise<void> | undefined
  const close = () => (removal ??= marks.remove(key).catch(() => undefined))
  return { args, ifOrphaned: [], close, ...(!name && { onOutput: () => void close() }) }
}

/** Whether `turnkeeper run` has just prompted the session that has this id, title and folder. */
export const isUnderRun = async (
  names: readonly (string | undefined)[],
  env: Env = process.env,
): Promise<boolean> => {
  const read = (name = '') => marksIn(env).read(accountId(name))
  const owners = await Promise.all(names.map(read)).catch(() => [])
  return owners.some((owner) => owner !== null && isProcessAlive(owner))
}
