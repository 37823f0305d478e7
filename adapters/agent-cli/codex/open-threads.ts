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
  /** When a terminal last went to it while it was already open, or else 0. */
  readonly joinedAt: number
  /** The id of that process. Unknown off Linux, where it may even have been killed. */
  readonly holder: number | undefined
}

/** A terminal writes a thread's file here whenever it goes to that thread. */
const SHOWN = '../tui-thread-reference-capabilities'

/** The terminal that opens a thread has written that file within this time. */
const OPENING_MS = 3000

/** The threads that Codex has open, or `only` that one if it is. Null if Codex is too old to say. */
export const openCodexThreads = (
  env: Env = process.env,
  only?: string,
): readonly OpenThread[] | null => {
  const folder = path.join(codexFolder(userOf(env)), 'thread-writer-locks')
  if (!existsSync(folder)) return null
  if (only !== undefined && !existsSync(path.join(folder, `${only}.lock`))) return []
  const locks = process.platform === 'linux' ? readFileSync('/proc/locks', 'utf8') : null
  return (only === undefined ? namesIn(folder) : [`${only}.lock`]).flatMap((name) => {
    const id = /^([\w-]+)\.lock$/.exec(name)?.[1]
    const file = statSync(path.join(folder, name), { throwIfNoEntry: false })
    if (!id || !file) return []
    const pid = locks?.match(new RegExp(`(\\d+) \\w+:\\w+:${file.ino} `))?.[1]
    if (locks !== null && !pid) return []
    const shownAt = statSync(path.join(folder, SHOWN, id), { throwIfNoEntry: false })?.mtimeMs ?? 0
    const joinedAt = shownAt > file.mtimeMs + OPENING_MS ? shownAt : 0
    return [{ id, openedAt: file.mtimeMs, joinedAt, holder: pid ? Number(pid) : undefined }]
  })
}
