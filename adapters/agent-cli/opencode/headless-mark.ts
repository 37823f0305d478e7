// 2.x works in a shared service, which does not tell our plugin what client sent a prompt. Both it and
// `turnkeeper run` would wait for a limit, so that marks its session while it has the CLI running.
import path from 'node:path'
import { accountId, fileStore, isProcessAlive, listProcesses } from '../../node/index.ts'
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

/** A job is `turnkeeper run`, and a script is a plain `opencode run`. */
export type OpencodePrompter = 'job' | 'script' | 'user'

const RUN = /\bopencode(?:\.exe)?"? (?:\S+ ){0,4}run\b/

/** Who has just sent this prompt, to the session that has this id, title and folder. */
export const opencodePrompter = async (
  names: readonly (string | undefined)[],
  prompt: { readonly files?: unknown; readonly agents?: unknown },
): Promise<OpencodePrompter> => {
  if (await isUnderRun(names)) return 'job'
  // A run lists its files and no agents. The terminal lists both.
  if (!prompt.files || prompt.agents) return 'user'
  // An editor's prompt looks like a run's.
  const running = await listProcesses().catch(() => null)
  return running?.every(({ words }) => !RUN.test(words.join(' '))) ? 'user' : 'script'
}
