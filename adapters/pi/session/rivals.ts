// Another pi can have the same session open. Neither reads the file again once it has started,
// and the session reopens at whichever entry was written last.
import { randomUUID } from 'node:crypto'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { appendFile } from 'node:fs/promises'
import path from 'node:path'
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { isProcessAlive, linesFromEnd, processIdentity } from '../../node/index.ts'
import { ENTRY } from '../names.ts'
import type { SessionManager } from '../pi.ts'
import { piMessageIn } from '../../agent-cli/index.ts'
import { fileOf } from './file.ts'

const Stored = t.intersection([t.type({ id: t.string }), t.partial({ customType: t.string })])

/** What other processes have added to the session since our last message. */
export interface Rival {
  /** The weightiest of their entries: ours, anything else, or a message. */
  readonly wrote: 'notes' | 'entries' | 'messages'
  readonly leaf: string
}

export const findRival = async (session: SessionManager): Promise<Rival | null> => {
  const file = fileOf(session)
  if (!file) return null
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

/**
 * In the file, a turn that another pi is running looks just like one that was cut off, so a running
 * pi leaves its identity beside it. That is only a courtesy: a marker that cannot be used means "no".
 */
const withMarker = (session: SessionManager, use: (marker: string) => unknown): boolean => {
  const file = session.getSessionFile()
  try {
    return file !== undefined && use(`${file}.running`) === true
  } catch {
    return false
  }
}

export const markRunning = (session: SessionManager): void => {
  withMarker(session, (marker) => {
    mkdirSync(path.dirname(marker), { recursive: true })
    writeFileSync(marker, processIdentity(), { mode: 0o600 })
  })
}

export const markSettled = (session: SessionManager): void => {
  withMarker(session, rmSync)
}

export const runsElsewhere = (session: SessionManager): boolean =>
  withMarker(session, (marker) => {
    const runner = readFileSync(marker, 'utf8')
    return runner !== processIdentity() && isProcessAlive(runner)
  })
