import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { captureProcess } from '../../node/index.ts'
import { userOf } from './config.ts'
import { Abandoned, type Booth, type Env } from './recipe.ts'

/** These would make a CLI take itself for part of the agent or app that started us. */
const INHERITED =
  /^(ELECTRON_RUN_AS_NODE|CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT)|CLAUDE_AGENT_SDK_VERSION|PASEO_AGENT_ID)$/

const abandon = (error: NodeJS.ErrnoException): never => {
  if (error instanceof RangeError) throw new Abandoned('unreadable', error.message)
  throw error.code === 'ENOENT' ? new Abandoned('not-installed') : error
}

/** Lends some work a temporary folder in which to run a CLI. */
export const inBooth = async <A>(
  command: string,
  given: Env,
  signal: AbortSignal,
  work: (booth: Booth) => Promise<A>,
): Promise<A> => {
  const folder = await mkdtemp(path.join(given.TMPDIR ?? tmpdir(), 'turnkeeper-'))
  const own = Object.entries(given).filter(([name]) => !INHERITED.test(name))
  const env = { ...Object.fromEntries(own), PWD: folder, TMPDIR: folder }
  try {
    return await work({
      ...userOf(env),
      folder,
      run: (args, options) =>
        captureProcess(command, args, {
          cwd: folder,
          env: { ...env, ...options?.env },
          input: options?.input,
          signal: options?.signal ?? signal,
        }).catch(abandon),
    })
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}
