// The store and its claims, as files.
import { createHash, randomUUID } from 'node:crypto'
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { retryifyAsync } from 'stubborn-utils'
import type { Claim, Store } from '../../ports/public.ts'
import { errorCode, isWindows } from './platform.ts'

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
const pruner = (folder: string, keptDays: number, names: RegExp): (() => void) => {
  let prunedAt = -Infinity
  return () => {
    if (Date.now() - prunedAt < DAY) return
    prunedAt = Date.now()
    void pruneFiles(folder, keptDays * DAY, names)
  }
}

const NAME = /^((?:[a-z0-9-]|_[0-9a-f]{4})*)\.json$/

/** No key can leave the folder, and none meets another on a file system that ignores case. */
const nameOf = (key: string): string =>
  `${key.replace(/[^a-z0-9-]/g, (unit) => `_${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)}.json`

const keyOf = (name: string): string | undefined =>
  NAME.exec(name)?.[1]?.replace(/_(.{4})/g, (_, code: string) =>
    String.fromCharCode(parseInt(code, 16)),
  )

/** As much of a key's name as fits beside the id of a draft, or of a file that is set aside. */
const stemOf = (key: string): string => nameOf(key).slice(0, 100)

const leftoversOf = (stem: string): RegExp =>
  new RegExp(`^[\\da-f-]{36}\\.${stem}\\.(?:draft|aside)$`)

const ifMissing =
  <A>(value: A, codes = /^ENOENT$/) =>
  (error: unknown): A => {
    if (codes.test(errorCode(error))) return value
    throw error
  }

const isInUse = (error: unknown): boolean =>
  isWindows && /^E(PERM|BUSY|ACCES)$/.test(errorCode(error))

/** Windows refuses to replace a file that anyone has open, or to open one that is being deleted. */
const whenFree = <A>(use: () => Promise<A>): Promise<A> =>
  retryifyAsync(use, { isRetriable: isInUse })({ timeout: 10_000, interval: 50 })()

/**
 * One owner-only file for each key, replaced atomically. The folder is made at the first write.
 * A key must fit a file name: up to 250 of `a-z`, `0-9` and `-`, any other character counting five.
 */
export const fileStore = (folder: string): Store => {
  const fileOf = (key: string): string => path.join(folder, nameOf(key))
  const leftover = (key: string, kind: 'draft' | 'aside'): string =>
    path.join(folder, `${randomUUID()}.${stemOf(key)}.${kind}`)
  // A process that is killed in mid-write leaves its draft behind.
  const pruneDrafts = pruner(folder, 1, /^[\da-f-]{36}\.(?:.+\.)?draft$/)

  return {
    keys: async () => {
      const names = await readdir(folder).catch(ifMissing([]))
      return names.flatMap((name) => keyOf(name) ?? [])
    },
    read: (key) => whenFree(() => readFile(fileOf(key), 'utf8')).catch(ifMissing(null)),
    write: async (key, text) => {
      const draft = leftover(key, 'draft')
      await mkdir(folder, { recursive: true, mode: 0o700 })
      try {
        await writeFile(draft, text, { flag: 'wx', mode: 0o600, flush: true })
        await whenFree(() => rename(draft, fileOf(key)))
        pruneDrafts()
      } finally {
        await rm(draft, { force: true })
      }
    },
    remove: (key) => whenFree(() => rm(fileOf(key), { force: true })),
    setAside: (key) =>
      whenFree(() => rename(fileOf(key), leftover(key, 'aside'))).catch(ifMissing(undefined)),
    purge: (key) => pruneFiles(folder, -Infinity, leftoversOf(stemOf(key).replace('.', '\\.'))),
    expire: async (ms) => {
      pruneDrafts()
      await pruneFiles(folder, ms, leftoversOf('.+'))
    },
  }
}

/** What reading says of a folder that is no folder, or is not ours. */
const UNUSABLE = /^E(NOTDIR|LOOP|ACCES|PERM)$/

/**
 * A `fileStore` whose folder may be unusable or full, which must not stop a live process from
 * resuming. What cannot be written is then lost at exit, so only a claim can prevent a second send.
 */
export const bestEffortStore = (folder: string): Store => {
  const store = fileStore(folder)
  return {
    ...store,
    keys: () => store.keys().catch(ifMissing([], UNUSABLE)),
    read: (key) => store.read(key).catch(ifMissing(null, UNUSABLE)),
    write: (key, text) => store.write(key, text).catch(() => undefined),
    remove: (key) => store.remove(key).catch(() => undefined),
  }
}

/** A wait can last 366 days, and its claim must outlast every copy of it. */
const KEPT_DAYS = 400

/**
 * Claims as empty files in a folder: of all who try to create one, exactly one succeeds.
 * They are deleted after 400 days.
 */
export const fileClaims = (folder: string): Claim => {
  const prune = pruner(folder, KEPT_DAYS, /^[\da-f]{64}$/)
  return async (id) => {
    const file = path.join(folder, createHash('sha256').update(id).digest('hex'))
    await mkdir(folder, { recursive: true, mode: 0o700 })
    try {
      await writeFile(file, '', { flag: 'wx', mode: 0o600, flush: true })
      prune()
      return true
    } catch (error) {
      if (errorCode(error) === 'EEXIST') return false
      throw error
    }
  }
}
