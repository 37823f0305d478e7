import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { findTranscript, transcriptLines } from '../agent-cli/index.ts'
import { linesFromEnd } from '../node/index.ts'
import { UsageError, type Terminal } from './command.ts'

/** A file or a stream that the user named. */
export interface Input {
  /** Its lines, last first. They can be read more than once. */
  readonly lines: AsyncIterable<string>
  /** When it was last written, in epoch milliseconds. Undefined for a stream. */
  readonly writtenAt: number | undefined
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

const fromStream = async (stream: AsyncIterable<Buffer>): Promise<Input> => {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of stream) {
    size += chunk.length
    if (size > LARGEST_STREAM)
      throw new Error(`a pipe may hold ${LARGEST_STREAM / MB} MB at most; name the file instead`)
    chunks.push(chunk)
  }
  const bytes = Buffer.concat(chunks)
  return { lines: { [Symbol.asyncIterator]: () => linesFromEnd(bytes) }, writtenAt: undefined }
}

const fromFile = async (file: string): Promise<Input> => {
  const stats = await stat(file)
  if (!stats.isFile()) return fromStream(createReadStream(file))
  return {
    lines: { [Symbol.asyncIterator]: () => transcriptLines(file) },
    writtenAt: Math.floor(stats.mtimeMs),
  }
}

const open = async (source: string, { stdin, env }: Terminal): Promise<Input> => {
  if (source === '-') return fromStream(stdin())
  const session =
    (await findTranscript('claude', source, env)) ?? (await findTranscript('codex', source, env))
  return fromFile(session ?? source)
}

const causeOf = (error: unknown): string => {
  if (!(error instanceof Error)) return String(error)
  return CAUSES.get('code' in error ? String(error.code) : '') ?? error.message
}

/** Reads the one file, session id or `-` among the arguments. A failure names it and the cause. */
export const withInput = async <A>(
  sources: readonly string[],
  terminal: Terminal,
  read: (input: Input) => Promise<A>,
): Promise<A> => {
  if (sources.length > 1) throw new UsageError(`expected one file, not ${sources.length}`)
  if (sources.length === 0 && terminal.stdin().isTTY)
    throw new UsageError('name a file, or - to paste')

  const [source = '-'] = sources
  try {
    return await read(await open(source, terminal))
  } catch (cause) {
    throw new Error(`${source === '-' ? 'standard input' : source}: ${causeOf(cause)}`, { cause })
  }
}
