// pi's own files, of which it tells extensions nothing.
import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import type { Context } from '../pi.ts'

/** Where pi keeps its settings and logins. */
export const configFolder = (): string =>
  path.resolve((process.env.PI_CODING_AGENT_DIR || '~/.pi/agent').replace(/^~/, homedir))

const isReadable = (file: string): boolean => {
  try {
    JSON.parse(readFileSync(file, 'utf8').trim() || '{}')
    return true
  } catch {
    return !existsSync(file)
  }
}

/** The settings files that pi has ignored whole, as it does for one trailing comma. */
export const ignoredSettings = (ctx: Context): readonly string[] =>
  [configFolder(), ...(ctx.isProjectTrusted() ? [path.join(ctx.cwd, '.pi')] : [])]
    .map((folder) => path.join(folder, 'settings.json'))
    .filter((file) => !isReadable(file))
