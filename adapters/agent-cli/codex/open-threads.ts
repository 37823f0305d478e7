// Codex holds a lock on each open thread. A killed one leaves the file, but not the lock.
import { existsSync, readFileSync, statSync } from 'node:fs'
import path from 'node:path'
import { namesIn } from '../sessions/files.ts'
import { userOf, type Env } from '../settings.ts'
import { codexFolder } from './settings.ts'

/** A thread that some Codex has open. */
export interface OpenThread {
  readonly id: string
  /** In epoch milliseconds. */
  readonly openedAt: number
  /** The id of that process. Unknown off Linux, where it may even have been killed. */
  readonly holder: number | undefined
}

/** The threads that Codex has open. Null if it is too old to say. */
export const openCodexThreads = (env: Env = process.env): readonly OpenThread[] | null => {
  const folder = path.join(codexFolder(userOf(env)), 'thread-writer-locks')
  if (!existsSync(folder)) return null
  const locks = process.platform === 'linux' ? readFileSync('/proc/locks', 'utf8') : null
  return namesIn(folder).flatMap((name) => {
    const id = /^([\w-]+)\.lock$/.exec(name)?.[1]
    const file = statSync(path.join(folder, name), { throwIfNoEntry: false })
    if (!id || !file) return []
    const pid = locks?.match(new RegExp(`(\\d+) \\w+:\\w+:${file.ino} `))?.[1]
    if (locks !== null && !pid) return []
    return [{ id, openedAt: file.mtimeMs, holder: pid ? Number(pid) : undefined }]
  })
}
