// Running a CLI away from any project, and reading what it prints.
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { jsonIn } from '../../../ports/host.ts'
import { captureProcess, isWindows, type ProcessOutput } from '../../node/index.ts'
import { userOf, type Env } from '../settings.ts'
import { CompletionError, type Answer, type IsolatedCli } from './driver.ts'

/** These would make a CLI take itself for part of the agent or app that started us. */
const INHERITED =
  /^(ELECTRON_RUN_AS_NODE|CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT)|CLAUDE_AGENT_SDK_VERSION|PASEO_AGENT_ID)$/

const explainFailure = (error: NodeJS.ErrnoException): never => {
  if (error instanceof RangeError) throw new CompletionError('unreadable', error.message)
  throw error.code === 'ENOENT' ? new CompletionError('not-installed') : error
}

/** Empty and owner-only. `ifOrphaned` removes it if this process dies before it can. */
export const temporaryFolder = async (
  env: Env,
): Promise<{ folder: string; ifOrphaned: readonly string[]; remove: () => Promise<void> }> => {
  const folder = await mkdtemp(path.resolve(env.TMPDIR || tmpdir(), 'turnkeeper-'))
  const remove = () => rm(folder, { recursive: true, force: true, maxRetries: 3 })
  return { folder, ifOrphaned: ['rm', '-rf', '--', folder], remove }
}

/** Lends some work a temporary folder in which to run a CLI. */
export const withIsolatedCli = async <A>(
  command: string,
  given: Env,
  signal: AbortSignal,
  work: (cli: IsolatedCli) => Promise<A>,
): Promise<A> => {
  const { folder, ifOrphaned, remove } = await temporaryFolder(given)
  const own = Object.entries(given).filter(([name]) => !INHERITED.test(name))
  const temporary = isWindows ? { TEMP: folder, TMP: folder } : { TMPDIR: folder }
  const env = { ...Object.fromEntries(own), PWD: folder, ...temporary }
  const run: IsolatedCli['run'] = (args, options) => {
    const how = { signal, ...options, cwd: folder, env: { ...env, ...options?.env }, ifOrphaned }
    return captureProcess(command, args, how).catch(explainFailure)
  }
  return work({ ...userOf(env), folder, run }).finally(remove)
}

/** The JSON on each line, without the noise between. A verbose Claude prints all in one array. */
export const eventsIn = ({ stdout }: ProcessOutput): readonly unknown[] =>
  stdout
    .split('\n')
    .filter((line) => /^[{[]/.test(line))
    .flatMap(jsonIn)

/** The first two numbers that `--version` printed. */
export const versionIn = ({ stdout }: ProcessOutput): readonly [number, number] => {
  const [, major = 0, minor = 0] = /(\d{1,4})\.(\d{1,4})\./.exec(stdout) ?? []
  return [Number(major), Number(minor)]
}

const REJECTED =
  /(?:unknown|unexpected|unrecognized) (?:option|argument|flag|field|config)|loading config/i

/** A run that reported neither text nor an error. No flag is ever dropped to make one work. */
export const unanswered = ({ code, stderr }: ProcessOutput): Answer => {
  if (code === 0) return { kind: 'unreadable' }
  const lines = stderr.trim().split('\n')
  const rejection = lines.find((line) => REJECTED.test(line))
  if (rejection) return { kind: 'unsafe', detail: `this version rejects a safeguard: ${rejection}` }
  return { kind: 'refused', failure: { text: lines.slice(-3).join(' ') || 'it ended in silence' } }
}
