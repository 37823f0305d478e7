import { open } from 'node:fs/promises'

const MB = 2 ** 20
const CHUNK_BYTES = 64 * 1024
const LONGEST_LINE = 128 * MB
/** Compressed data cannot be read from its end, so all of it is held. */
const LARGEST_UNPACKED = 1024 * MB

const ZSTANDARD = '28b52ffd'
const UTF16_LE = 'fffe'
const UTF16_BE = 'feff'

/** Some bytes, of which any part can be read. Each read gives a copy. */
interface Bytes {
  readonly size: number
  readonly read: (start: number, length: number) => Promise<Buffer> | Buffer
}

type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>

/** Each chunk starts at an even offset, so none splits a UTF-16 unit. */
async function* chunksFromEnd({ size, read }: Bytes): AsyncGenerator<Buffer, void> {
  for (let start = size - (size % CHUNK_BYTES); start >= 0; start -= CHUNK_BYTES)
    yield await read(start, Math.min(CHUNK_BYTES, size - start))
}

const unpackedFromEnd = async ({ size, read }: Bytes): Promise<Chunks> => {
  const { Decompress } = await import('fzstd')
  const chunks: Buffer[] = []
  let unpacked = 0
  const stream = new Decompress((chunk) => {
    unpacked += chunk.length
    if (unpacked > LARGEST_UNPACKED) throw new Error(`over ${LARGEST_UNPACKED / MB} MB`)
    chunks.push(Buffer.from(chunk))
  })
  const packed = await read(0, size)
  try {
    stream.push(packed, true)
  } catch (cause) {
    throw new Error(`cannot be decompressed (${String(cause)})`, { cause })
  }
  return chunks.reverse()
}

async function* linesOf(bytes: Bytes): AsyncGenerator<string, void> {
  const mark = (await bytes.read(0, 4)).toString('hex')
  const wide = mark.startsWith(UTF16_LE) || mark.startsWith(UTF16_BE)
  const [encoding, unit] = wide ? (['utf16le', 2] as const) : (['utf8', 1] as const)
  const size = bytes.size - (bytes.size % unit)
  const chunks =
    mark === ZSTANDARD ? await unpackedFromEnd(bytes) : chunksFromEnd({ ...bytes, size })

  let pieces: Buffer[] = []
  let held = 0
  for await (let chunk of chunks) {
    if (mark.startsWith(UTF16_BE)) chunk.swap16()
    for (let at; (at = chunk.lastIndexOf('\n', undefined, encoding)) >= 0;) {
      yield Buffer.concat([chunk.subarray(at + unit), ...pieces]).toString(encoding)
      pieces = []
      held = 0
      chunk = chunk.subarray(0, at)
    }
    pieces.unshift(chunk)
    held += chunk.length
    if (held > LONGEST_LINE) throw new Error(`a line is over ${LONGEST_LINE / MB} MB`)
  }
  const first = Buffer.concat(pieces).toString(encoding)
  yield first.replace(/^\ufeff/, '')
}

/**
 * The lines of a file, or of its bytes, last first. It may be UTF-8, UTF-16 with a byte order mark,
 * or Zstandard. Reads only as far back as the caller asks. Rejects on reaching a line of over
 * 128 MB, so that a file without line breaks is not held whole.
 */
export async function* linesFromEnd(source: string | Uint8Array): AsyncGenerator<string, void> {
  if (typeof source !== 'string') {
    const read = (start: number, length: number) =>
      Buffer.from(source.subarray(start, start + length))
    yield* linesOf({ size: source.length, read })
    return
  }
  const file = await open(source)
  try {
    const read = async (start: number, length: number) =>
      (await file.read(Buffer.alloc(length), 0, length, start)).buffer
    yield* linesOf({ size: (await file.stat()).size, read })
  } finally {
    await file.close()
  }
}
