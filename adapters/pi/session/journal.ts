// Our entries in the session.
import type { Store } from '../../../ports/index.ts'
import type { Pi, SessionManager } from '../pi.ts'
import { isOvertaken } from './rival.ts'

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

  // Writing after being overtaken would make the session reopen without the rival's work.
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
