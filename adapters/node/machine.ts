// What every host on this machine shares: one settings file, and one folder of facts.
import { createHash, randomUUID } from 'node:crypto'
import { readFileSync, unwatchFile, watchFile } from 'node:fs'
import path from 'node:path'
import { checkedMachineSettings, jsonIn } from '../../ports/host.ts'
import type { SharedFolder } from '../../ports/public.ts'
import { isProcessAlive, processIdentity } from './identity.ts'
import { errorCode, homeFolder, isWindows, type Env } from './platform.ts'
import { fileClaims, fileStore, pruneFiles } from './store.ts'

const HOUR = 3_600_000

/** As long as recaps are kept, and longer than a weekly wait. */
const SUMMARY_DAYS = 30

/** Each folder's variable, its variable on Windows, and its place in the home folder. */
const FOLDERS = {
  settings: ['XDG_CONFIG_HOME', 'APPDATA', '.config'],
  state: ['XDG_STATE_HOME', 'LOCALAPPDATA', '.local/state'],
} as const

/** Where the machine's `settings.json` is, or its shared folder. */
export const machineFolder = (which: 'settings' | 'state', env: Env = process.env): string => {
  if (env.TURNKEEPER_HOME) return path.resolve(env.TURNKEEPER_HOME)
  const [variable, onWindows, inHome] = FOLDERS[which]
  const named = env[variable] || (isWindows && env[onWindows])
  const base = named && path.isAbsolute(named) ? named : path.join(homeFolder(env), inHome)
  return path.join(base, 'turnkeeper')
}

/**
 * Reads the machine's `settings.json`, for `layeredSettings`. One that cannot be understood may
 * have said no, so it then turns resuming off, and keeps recaps local.
 */
export const readMachineSettings = (
  env: Env = process.env,
): {
  readonly settings: Readonly<Record<string, unknown>>
  readonly problems: readonly string[]
} => {
  const file = path.join(machineFolder('settings', env), 'settings.json')
  const unusable = (why: string) => ({
    settings: { unreadable: true, autoresume: { enabled: false }, recap: { model: 'local' } },
    problems: [`${file} ${why}; automatic resume is off until that is mended`],
  })
  try {
    const json = jsonIn(new TextDecoder().decode(readFileSync(file)).trim() || '{}')
    const isObject = typeof json === 'object' && json !== null && !Array.isArray(json)
    return isObject
      ? checkedMachineSettings({ ...json })
      : unusable('is not a JSON object in UTF-8')
  } catch (error) {
    const code = errorCode(error)
    return /^ENO(ENT|TDIR)$/.test(code)
      ? { settings: {}, problems: [] }
      : unusable(`cannot be read (${code})`)
  }
}

/** Names an account, for a `Route`, by what identifies its endpoint and login. None can be read back. */
export const accountId = (...parts: readonly string[]): string =>
  createHash('sha256')
    .update(JSON.stringify(['turnkeeper', ...parts]))
    .digest('hex')
    .slice(0, 24)

/** Every write renames a file, which changes its folder's time. */
const watcherOf =
  (folder: string): SharedFolder['watch'] =>
  (changed) => {
    watchFile(folder, { interval: 500, persistent: false }, changed)
    return () => unwatchFile(folder, changed)
  }

/** The machine's shared folder, or another. It is made, owner-only, at the first write. */
export const sharedFolder = (folder: string = machineFolder('state')): SharedFolder => {
  const records = path.join(folder, 'processes')
  const claims = path.join(folder, 'queue')
  const agents = path.join(folder, 'agents')
  const requests = path.join(folder, 'requests')
  const claim = fileClaims(claims)
  const summaries = fileStore(agents)
  let prunedIn = 0

  /** One process in each hour does it for all. */
  const prune = async (): Promise<void> => {
    const hour = Math.floor(Date.now() / HOUR)
    if (prunedIn === hour) return
    prunedIn = hour
    if (!(await claim(`prune ${hour}`))) return
    await Promise.all([
      pruneFiles(claims, HOUR),
      pruneFiles(requests, HOUR),
      pruneFiles(records, 24 * HOUR, /\.aside$/),
      pruneFiles(agents, SUMMARY_DAYS * 24 * HOUR),
    ])
  }

  return {
    name: randomUUID(),
    process: processIdentity(),
    isAlive: isProcessAlive,
    store: fileStore(records),
    watch: watcherOf(records),
    claim: (id) => prune().then(() => claim(id)),
    agents: { ...summaries, write: (key, text) => summaries.write(key, text).then(prune) },
    requests: fileStore(requests),
    watchRequests: watcherOf(requests),
  }
}
