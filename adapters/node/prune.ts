import { readdir, rm, stat } from 'node:fs/promises'
import path from 'node:path'

const DAY = 86_400_000

/** Deletes the files in a folder whose names fit and that were last written over `ms` ago. */
export const pruneFiles = async (folder: string, ms: number, names = /./): Promise<void> => {
  for (const name of await readdir(folder).catch(() => [])) {
    const file = path.join(folder, name)
    const stats = names.test(name) && (await stat(file).catch(() => null))
    if (stats && stats.mtimeMs < Date.now() - ms) await rm(file).catch(() => undefined)
  }
}

/** Returns a function that deletes old files in the background, at most once a day. */
export const pruner = (folder: string, keptDays: number, names: RegExp): (() => void) => {
  let prunedAt = -Infinity
  return () => {
    if (Date.now() - prunedAt < DAY) return
    prunedAt = Date.now()
    void pruneFiles(folder, keptDays * DAY, names)
  }
}
