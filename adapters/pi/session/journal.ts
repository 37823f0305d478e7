// Our entries in the session file, which another pi may have open too.
import { existsSync } from 'node:fs'
import * as E from 'fp-ts/lib/Either.js'
import * as t from 'io-ts'
import type { Store } from '../../../ports/index.ts'
import { linesFromEnd } from '../../node/index.ts'
import type { Pi, SessionManager } from '../pi.ts'
import { messageIn } from './messages.ts'

const Identified = t.type({ id: t.string })

/** Whether another process has carried the conversation on. pi never reads the file again. */
export const isOvertaken = async (session: SessionManager): Promise<boolean> => {
  const file = session.getSessionFile()
  // pi creates the file at the first message.
  if (file === undefined || !existsSync(file)) return false
  for await (const line of linesFromEnd(file)) {
    const entry = E.toUnion(E.tryCatch((): unknown => JSON.parse(line), String))
    if (messageIn(entry) && Identified.is(entry)) return session.getEntry(entry.id) === undefined
  }
  return false
}

export interface Journal {
  /** Adds an entry that the model never sees. Entries keep their order. */
  readonly append: (type: string, data: unknown) => Promise<void>
  /** Resolves when every entry so far is written. */
  readonly flushed: () => Promise<unknown>
  /** The session's newest entry of a type, on whichever branch, as a store with one key. */
  readonly store: (type: string) => Store
}

export const openJournal = (pi: Pi, session: SessionManager): Journal => {
  let tail: Promise<unknown> = Promise.resolve()

  // A session reopens at its last entry, so writing after being overtaken would hide the new work.
  const append: Journal['append'] = (type, data) => {
    const written = tail.then(async () => {
      if (!(await isOvertaken(session))) pi.appendEntry(type, data)
    })
    tail = written.catch(() => undefined)
    return written
  }

  return {
    append,
    flushed: () => tail,
    store: (type) => ({
      keys: () => Promise.resolve([session.getSessionId()]),
      read: () => {
        const data = session.getEntries().findLast((entry) => entry.customType === type)?.data
        return Promise.resolve(data === undefined || data === null ? null : JSON.stringify(data))
      },
      write: (_, text) => append(type, JSON.parse(text)),
      remove: () => append(type, null),
      // Entries are never overwritten, so it is enough to put an empty one in front.
      setAside: () => append(type, null),
    }),
  }
}
