import { stat } from 'node:fs/promises'
import type { Workspace } from '../../core/public.ts'
import type { Env } from './platform.ts'
import { captureProcess } from './process.ts'

/** A folder's branch and commit, for the engine's `workspace` port. Null if the folder is gone. */
export const readWorkspace = async (
  cwd: string,
  env: Env = process.env,
): Promise<Workspace | null> => {
  if (!(await stat(cwd).catch(() => null))?.isDirectory()) return null
  // Neither command reads the work tree, or runs anything that a repository's settings name.
  const git = async (...args: readonly string[]): Promise<string | null> => {
    const ran = await captureProcess('git', args, { cwd, env }).catch(() => null)
    return ran?.code === 0 ? ran.stdout.trim() : null
  }
  const [branch, commit] = await Promise.all([
    git('symbolic-ref', '--quiet', '--short', 'HEAD'),
    git('rev-parse', '--quiet', '--verify', 'HEAD'),
  ])
  return { branch, commit }
}
