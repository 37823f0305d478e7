import { open } from 'node:fs/promises'

const CHUNK_BYTES = 64 * 1024
const NEWLINE = 0x0a
const LONGEST_LINE_MB = 128
const MOST_PIECES = (LONGEST_LINE_MB * 2 ** 20) / CHUNK_BYTES

/**
 * A UTF-8 file's lines, last first. Reads only as far back as the caller asks. Rejects on reaching
 * a line of over 128 MB, so that a file without line breaks is not held whole.
 */
export async function* linesFromEnd(path: string): AsyncGenerator<string, void> {
  const file = await open(path)
  try {
    let pieces: Buffer[] = []
    for (let end = (await file.stat()).size; end > 0; end -= CHUNK_BYTES) {
      const length = Math.min(end, CHUNK_BYTES)
      let { buffer: chunk } = await file.read(Buffer.alloc(length), 0, length, end - length)
      for (let at = chunk.lastIndexOf(NEWLINE); at >= 0; at = chunk.lastIndexOf(NEWLINE)) {
        yield Buffer.concat([chunk.subarray(at + 1), ...pieces]).toString()
        pieces = []
        chunk = chunk.subarray(0, at)
      }
      pieces.unshift(chunk)
      if (pieces.length > MOST_PIECES) throw new Error(`a line is over ${LONGEST_LINE_MB} MB`)
    }
    yield Buffer.concat(pieces).toString()
  } finally {
    await file.close()
  }
}
