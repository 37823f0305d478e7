// A session, and our entries in it.
import type { Store } from '../../../ports/public.ts'
import { ENTRY } from '../names.ts'
import type { Context, Entry, Pi, SessionManager } from '../pi.ts'
import { appendWhole, isDeleted, isGarbled } from './file.ts'
import { findRival } from './rivals.ts'

/**
 * A session that was left with `/new` or `/resume` never hears that the user quit afterwards.
 * So its wait is saved as quit on leaving, and only the process that left overlooks that entry.
 */
const overlooked = new Set<string>()

/** One pi session, as each part of the extension gets it. */
export interface Session {
  readonly pi: Pi
  readonly ctx: Context
  /** The session's id. */
  readonly agent: string
  readonly journal: Journal
  /** Whether any extension has a dialog open. */
  readonly inDialog: () => boolean
  /** Who else is in charge of this pi's turns, if anyone. */
  readonly owner: string | null
  /** The settings files that pi could not read. */
  readonly ignored: readonly string[]
}

export interface Journal {
  /**
   * Adds an entry that the model never sees, in order. Rejects if the disk refuses it. False if the
   * file is no longer ours to write: it was deleted, or a rival's work is in the way.
   */
  readonly append: (type: string, data: unknown) => Promise<boolean>
  /** Runs something that the user did here, whose entries outrank a rival's notes. */
  readonly insist: <A>(action: () => Promise<A>) => Promise<A>
  /** Runs `save`, whose entries then count only for other processes. */
  readonly forOtherProcesses: (save: () => Promise<unknown>) => Promise<void>
  /** Ends a line that pi left torn, so that its next entry can be read. */
  readonly mend: () => Promise<void>
  /** Resolves when every entry so far is written. */
  readonly flushed: () => Promise<unknown>
  /** The newest entry of a type, by default on whichever branch, as a store with one key. */
  readonly store: (type: string, among?: () => readonly Entry[]) => Store
}

export const openJournal = (pi: Pi, session: SessionManager): Journal => {
  let tail: Promise<unknown> = Promise.resolve()
  let insisting = 0

  // Writing after a rival would replace its state, and make the session reopen without its work.
  const append: Journal['append'] = (type, data) => {
    const written = tail.then(async () => {
      const rival = await findRival(session)
      if (isDeleted(session)) return false
      const allowed = rival === null || (insisting > 0 && rival.wrote === 'notes')
      if (allowed) appendWhole(session, () => pi.appendEntry(type, data))
      return allowed
    })
    tail = written.catch(() => undefined)
    return written
  }

  // The look before a send finds a deleted file or a rival's message, and the claim does the rest.
  const save = async (type: string, data: unknown): Promise<void> => {
    if (!(await append(type, data)) && insisting > 0 && !isDeleted(session))
      throw new Error('another pi has changed this session; reopen it to catch up')
  }

  return {
    append,
    insist: (action) => {
      insisting++
      return action().finally(() => tail.then(() => insisting--))
    },
    forOtherProcesses: async (save) => {
      const before = session.getEntries().length
      await save()
      for (const { id } of session.getEntries().slice(before)) overlooked.add(id)
    },
    // pi reports an unwritable file itself, when it adds that entry.
    mend: () => tail.then(() => appendWhole(session, () => undefined)).catch(() => undefined),
    flushed: () => tail,
    store: (type, among = () => session.getEntries()) => ({
      keys: () => Promise.resolve([session.getSessionId()]),
      read: async () => {
        // An older recap or detour will do, but the lost state may have been an `off` or a cancel.
        if (type === ENTRY.state && (await isGarbled(session, type))) return '{}'
        const entry = among().findLast(
          ({ id, customType }) => customType === type && !overlooked.has(id),
        )
        // Only null is a removal. An entry that has lost its data is damaged.
        return !entry || entry.data === null ? null : JSON.stringify(entry.data ?? {})
      },
      write: (_, text) => save(type, JSON.parse(text)),
      remove: () => save(type, null),
      // Entries are never overwritten, so it is enough to put an empty one in front.
      setAside: () => save(type, null),
    }),
  }
}
