import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { onTestFinished } from 'vitest'

/** A folder with these files, which lasts as long as the test. */
export const scratch = (
  files: Record<string, string | Buffer> = {},
  atEnd = onTestFinished,
): string => {
  const folder = mkdtempSync(path.join(tmpdir(), 'turnkeeper-'))
  atEnd(() => rm(folder, { recursive: true, maxRetries: 10 }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true })
    writeFileSync(path.join(folder, name), content)
  }
  return folder
}
