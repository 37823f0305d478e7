// Another pi can have the same session open. Neither reads the file again once it has started,
// and the session reopens at whichever entry was written last.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { appendFile } from 'node:fs/promises'
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { linesFromEnd } from '../../node/index.ts'
import { ENTRY } from '../names.ts'
import type { SessionManager } from '../pi.ts'
import { piMessageIn } from '../../agent-cli/index.ts'

const Stored = t.intersection([t.type({ id: t.string }), t.partial({ customType: t.string })])

/** What other processes have added to the session since our last message. */
export interface Rival {
  /** The weightiest of their entries: ours, anything else, or a message. */
  readonly wrote: 'notes' | 'entries' | 'messages'
  readonly leaf: string
}

export const findRival = async (session: SessionManager): Promise<Rival | null> => {
  const file = session.getSessionFile()
  // pi creates the file at the first message.
  if (file === undefined || !existsSync(file)) return null
  let leaf: string | undefined
  let wrote: Rival['wrote'] = 'notes'
  for await (const line of linesFromEnd(file)) {
    const entry = jsonIn(line)
    // The header, which bears the session's id, is not an entry.
    if (!Stored.is(entry) || entry.id === session.getSessionId()) continue
    const foreign = session.getEntry(entry.id) === undefined
    if (foreign) leaf ??= entry.id
    if (foreign && !entry.customType?.startsWith('turnkeeper.')) wrote = 'entries'
    if (piMessageIn(entry) === null) continue
    if (foreign) wrote = 'messages'
    break
  }
  return leaf === undefined ? null : { wrote, leaf }
}

/** An aborted hold leaves an empty reply. This keeps it from hiding what a rival did meanwhile. */
export const giveWay = async (session: SessionManager): Promise<void> => {
  const file = session.getSessionFile()
  const parentId = (await findRival(session))?.leaf
  if (file === undefined || parentId === undefined) return
  const timestamp = new Date().toISOString()
  const entry = { type: 'custom', customType: ENTRY.gaveWay, id: randomUUID(), parentId, timestamp }
  await appendFile(file, `${JSON.stringify(entry)}\n`)
}
