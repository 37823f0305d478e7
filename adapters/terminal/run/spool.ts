import { mkdtemp, open, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import type { Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { OPENING_LENGTH } from './child.ts'

/** Output that is held back until it is known to be the last. Pouring or discarding ends it. */
export interface Spool {
  /** For the CLI to write to. */
  readonly fd: number
  readonly opening: () => Promise<string>
  readonly pour: (to: Writable) => Promise<void>
  readonly discard: () => Promise<void>
}

/** It is on disk, so that memory does not grow, and has no name, so that nothing is left behind. */
export const openSpool = async (): Promise<Spool> => {
  const folder = await mkdtemp(path.join(tmpdir(), 'turnkeeper-'))
  const file = await open(path.join(folder, 'output'), 'a+')
  await rm(folder, { recursive: true })
  return {
    fd: file.fd,
    opening: async () => {
      const { buffer, bytesRead } = await file.read(Buffer.alloc(OPENING_LENGTH), { position: 0 })
      return buffer.toString('utf8', 0, bytesRead)
    },
    // The process reports its own output's failures, and a reader that left is none.
    pour: (to) =>
      pipeline(file.createReadStream({ start: 0 }), to, { end: false }).catch(() => undefined),
    discard: () => file.close(),
  }
}
