import { createHash } from 'node:crypto'
import { mkdir, writeFile } from 'node:fs/promises'
import path from 'node:path'
import type { Claim } from '../../ports/public.ts'
import { pruner } from './prune.ts'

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
      if (error instanceof Error && 'code' in error && error.code === 'EEXIST') return false
      throw error
    }
  }
}
