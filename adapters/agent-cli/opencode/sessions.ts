// OpenCode keeps its sessions in a database, so they are read by asking OpenCode.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { statSync } from 'node:fs'
import { mkdtemp, open, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { captureProcess, spawnCommand } from '../../node/index.ts'
import { versionIn } from '../completion/isolated.ts'
import type { User } from '../settings.ts'
import { decoded } from '../transcripts/decode.ts'
import { opencodeFolder } from './settings.ts'

const LOOKUP_MS = 60_000

/** Runs a command in its form for 1.x or 2.x, so that it loads no plugin or leaves no service. */
const ask = async ({ env }: User, cwd: string, one: readonly string[], two = one) => {
  const options = { cwd, env: { ...env, PWD: cwd }, signal: AbortSignal.timeout(LOOKUP_MS) }
  const [major] = versionIn(await captureProcess('opencode', ['--version'], options))
  const args = major === 1 ? [...one, '--pure'] : [...two, '--standalone']

  // OpenCode exits without emptying a pipe, which cuts its output at 64 KB. A file gets all of it.
  const folder = await mkdtemp(path.join(tmpdir(), 'turnkeeper-'))
  const file = path.join(folder, 'output')
  const output = await open(file, 'w')
  try {
    const command = spawnCommand('opencode', args, options)
    await once(
      spawn(command.file, command.args, {
        ...options,
        ...command.options,
        windowsHide: true,
        stdio: ['ignore', output.fd, 'ignore'],
      }),
      'exit',
    )
    return await readFile(file, 'utf8')
  } finally {
    await output.close()
    await rm(folder, { recursive: true })
  }
}

/** When OpenCode last wrote to its database, in epoch milliseconds. Zero if it has none. */
export const opencodeWrittenAt = (user: User): number =>
  Math.max(
    ...['opencode.db', 'opencode.db-wal'].map(
      (name) =>
        statSync(path.join(opencodeFolder(user), name), { throwIfNoEntry: false })?.mtimeMs ?? 0,
    ),
  )

const Listed = t.type({ id: t.string, updated: t.number, directory: t.string })

/** The sessions of the project that holds a folder. */
export const opencodeSessions = async (
  user: User,
  cwd: string,
): Promise<readonly t.TypeOf<typeof Listed>[]> => {
  const listing = await ask(user, cwd, ['session', 'list', '--format=json'])
  return decoded(t.array(Listed), jsonIn(listing)) ?? []
}

/** A session as one JSON document. Empty if OpenCode does not know it. */
export const opencodeExport = (user: User, cwd: string, id: string): Promise<string> =>
  ask(user, cwd, ['export', id], ['session', 'export', id])
