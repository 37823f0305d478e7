import { createReadStream, existsSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import path from 'node:path'
import { findSessions, readTranscript, sessionLines, sessionsIn } from '../agent-cli/index.ts'
import {
  transcriptLines,
  type Lines,
  type Presence,
  type StoredSession,
} from '../agent-cli/index.ts'
import { errorCode, linesFromEnd } from '../node/index.ts'
import { messageOf, UsageError, type Terminal } from './command.ts'
import { CLI_NAMES, say, theOnly } from './wording.ts'

/** A session, a file or a stream that the user named. */
export interface Input {
  /** Its lines, last first. They can be read more than once. */
  readonly lines: Lines
  /** When it was last written, in epoch milliseconds. Undefined for a stream. */
  readonly writtenAt: number | undefined
  readonly file?: string | null
  /** The session's id, where it is known without reading. */
  readonly id?: string | undefined
  /** Whether a process has it open, where that is known without looking. */
  readonly presence?: Presence | undefined
}

const MB = 2 ** 20
/** A stream cannot be read from its end, so all of it is held. */
const LARGEST_STREAM = 256 * MB

const CAUSES = new Map([
  ['ENOENT', 'no such file or session; text goes on standard input'],
  ['ENOTDIR', 'no such file or session'],
  ['ENAMETOOLONG', 'no such file; give an error message on standard input'],
  ['EISDIR', 'is a folder, not a file'],
  ['EACCES', 'permission denied'],
])

const bytesOf = async (stream: AsyncIterable<Buffer>): Promise<Buffer> => {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of stream) {
    size += chunk.length
    if (size > LARGEST_STREAM)
      throw new Error(`a pipe may hold ${LARGEST_STREAM / MB} MB at most; name the file instead`)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

const fromBytes = (bytes: Buffer): Input => ({
  lines: { [Symbol.asyncIterator]: () => linesFromEnd(bytes) },
  writtenAt: undefined,
})

const fromFile = async (file: string): Promise<Input> => {
  const stats = await stat(file)
  if (!stats.isFile()) return fromBytes(await bytesOf(createReadStream(file)))
  return {
    lines: { [Symbol.asyncIterator]: () => transcriptLines(file) },
    writtenAt: Math.floor(stats.mtimeMs),
    file,
    id: /[\da-f]{8}-[\da-f-]{27}/.exec(path.basename(file))?.[0],
  }
}

const fromSession = async (session: StoredSession, { env }: Terminal): Promise<Input> => ({
  ...session,
  lines: await sessionLines(session, env, process.cwd()),
})

const open = async (source: string, terminal: Terminal): Promise<Input> => {
  if (source === '-') return fromBytes(await bytesOf(terminal.stdin()))
  const found = existsSync(source) ? [] : await findSessions(source, terminal.env, process.cwd())
  const session = theOnly(found, source)
  return session ? fromSession(session, terminal) : fromFile(source)
}

/** A session in which nothing was asked, as after `/clear`, is passed over. */
const latestHere = async (terminal: Terminal): Promise<Input> => {
  for await (const session of sessionsIn(process.cwd(), terminal.env)) {
    const input = await fromSession(session, terminal)
    if (!(await readTranscript(input.lines, { zone: 'UTC', writtenAt: 0 }))) continue
    say(terminal, `reading this folder's latest session, ${CLI_NAMES[session.cli]} ${session.id}`)
    return input
  }
  throw new Error('no session began in this folder; name a file or a session, or - to paste')
}

/**
 * Reads the one file, session id or `-` among the arguments. With none, it reads what is piped in,
 * or else this folder's latest session. A failure names the input and the cause.
 */
export const withInput = async <A>(
  sources: readonly string[],
  terminal: Terminal,
  read: (input: Input) => Promise<A>,
): Promise<A> => {
  if (sources.length > 1) throw new UsageError(`expected one file, not ${sources.length}`)
  const [source] = sources
  const piped = source === undefined && !terminal.stdin().isTTY && (await bytesOf(terminal.stdin()))
  if (source === undefined && !(piped && piped.length > 0)) return read(await latestHere(terminal))

  const name = source === undefined || source === '-' ? 'standard input' : source
  try {
    return await read(piped ? fromBytes(piped) : await open(source ?? '-', terminal))
  } catch (cause) {
    throw new Error(`${name}: ${CAUSES.get(errorCode(cause)) ?? messageOf(cause)}`, { cause })
  }
}
