import type { Context, Pi } from '../pi.ts'
import type { Journal } from './journal.ts'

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
