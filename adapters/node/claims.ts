import { createHash } from 'node:crypto'
import { mkdir, writeFile } from 'node:fs/promises'
import path from 'node:path'
import type { Claim } from '../../ports/index.ts'

/** Claims as empty files in a folder: of all who try to create one, exactly one succeeds. */
export const fileClaims =
  (folder: string): Claim =>
  async (id) => {
    const file = path.join(folder, createHash('sha256').update(id).digest('hex'))
    await mkdir(folder, { recursive: true, mode: 0o700 })
    try {
      await writeFile(file, '', { flag: 'wx', mode: 0o600, flush: true })
      return true
    } catch (error) {
      if (error instanceof Error && 'code' in error && error.code === 'EEXIST') return false
      throw error
    }
  }
