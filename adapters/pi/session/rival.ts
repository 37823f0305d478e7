// Another pi can have the same session open. Neither reads the file again once it has started,
// and the session reopens at whichever entry was written last.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { appendFile } from 'node:fs/promises'
import * as E from 'fp-ts/lib/Either.js'
import * as t from 'io-ts'
import { linesFromEnd } from '../../node/index.ts'
import { ENTRY } from '../names.ts'
import type { SessionManager } from '../pi.ts'
import { messageIn } from './messages.ts'

const Identified = t.type({ id: t.string })

/** A rival's last entry, if it wrote a message after all but our last `ignored` ones. */
const rivalLeaf = async (session: SessionManager, ignored: number): Promise<string | null> => {
  const file = session.getSessionFile()
  // pi creates the file at the first message.
  if (file === undefined || !existsSync(file)) return null
  let leaf: string | null = null
  let ours = 0
  for await (const line of linesFromEnd(file)) {
    const entry = E.toUnion(E.tryCatch((): unknown => JSON.parse(line), String))
    if (!Identified.is(entry)) continue
    const foreign = session.getEntry(entry.id) === undefined
    if (foreign) leaf ??= entry.id
    if (messageIn(entry) === null) continue
    if (foreign) return leaf
    if (++ours > ignored) break
  }
  return null
}

/** Whether another process has carried the conversation on. */
export const isOvertaken = async (session: SessionManager): Promise<boolean> =>
  (await rivalLeaf(session, 0)) !== null

/** An aborted hold leaves an empty reply. This keeps it from hiding what a rival did meanwhile. */
export const giveWay = async (session: SessionManager): Promise<void> => {
  const file = session.getSessionFile()
  const parentId = await rivalLeaf(session, 1)
  if (file === undefined || parentId === null) return
  const timestamp = new Date().toISOString()
  const entry = { type: 'custom', customType: ENTRY.gaveWay, id: randomUUID(), parentId, timestamp }
  await appendFile(file, `${JSON.stringify(entry)}\n`)
}
