// OpenCode keeps its sessions in a database, so they are read by asking OpenCode.
import { statSync } from 'node:fs'
import { open, readFile } from 'node:fs/promises'
import path from 'node:path'
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { captureProcess, runProcess } from '../../node/index.ts'
import { temporaryFolder, versionIn } from '../completion/isolated.ts'
import type { Env, User } from '../settings.ts'
import { decoded, maybe } from '../transcripts/decode.ts'
import { opencodeFolder } from './settings.ts'

/** Text in the command line of the service that 2.x shares between its runs. */
export const SERVICE = ' serve --service'

const LOOKUP_MS = 60_000

/** OpenCode, on the database that it uses in some folder. */
export interface Client {
  /** Runs a command, and resolves to what it prints. */
  readonly ask: (...args: readonly string[]) => Promise<string>
  readonly major: () => Promise<number>
}

/** Each command gets the options in `isolation`. By default, it loads no plugin and leaves no service. */
export const createClient = (
  env: Env,
  cwd: string,
  program = 'opencode',
  isolation?: readonly string[],
): Client => {
  const options = () => {
    const signal = AbortSignal.timeout(LOOKUP_MS)
    return { cwd, env: { ...env, PWD: cwd }, input: '', spare: SERVICE, signal }
  }
  let known = 0
  const major = async (): Promise<number> =>
    (known ||= versionIn(await captureProcess(program, ['--version'], options()))[0])

  // `export` and `api` exit without waiting for a pipe's reader. A file gets all of their output.
  const printed = async (file: string, args: readonly string[], ifOrphaned: readonly string[]) => {
    const output = await open(file, 'w')
    const how = { ...options(), stdout: { fd: output.fd }, stderr: {}, ifOrphaned }
    await runProcess(program, args, how).finally(() => output.close())
    how.signal.throwIfAborted()
    return readFile(file, 'utf8')
  }
  const ask: Client['ask'] = async (...args) => {
    const added = isolation ?? [(await major()) === 1 ? '--pure' : '--standalone']
    const { folder, ifOrphaned, remove } = await temporaryFolder(env)
    return printed(path.join(folder, 'output'), [...args, ...added], ifOrphaned).finally(remove)
  }
  return { ask, major }
}

/** When OpenCode last wrote to its database, in epoch milliseconds. Zero if it has none. */
export const opencodeWrittenAt = (user: User): number => {
  const files = ['opencode.db', 'opencode.db-wal'].map((name) =>
    path.join(opencodeFolder(user), name),
  )
  return Math.max(...files.map((file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0))
}

const Listed = t.type({
  id: t.string,
  title: maybe(t.string),
  created: maybe(t.number),
  updated: t.number,
  directory: t.string,
})

/** The sessions of the project that holds the client's folder. */
export const opencodeSessions = async ({ ask }: Client): Promise<t.TypeOf<typeof Listed>[]> =>
  decoded(t.array(Listed), jsonIn(await ask('session', 'list', '--format=json'))) ?? []

/** A session as one JSON document. Empty if OpenCode does not know it. */
export const opencodeExport = async ({ ask, major }: Client, id: string): Promise<string> =>
  (await major()) === 1 ? ask('export', id) : ask('session', 'export', id)
