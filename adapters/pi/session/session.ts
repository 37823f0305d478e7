import type { Clues } from '../entry/clues.ts'
import type { Context, Pi } from '../pi.ts'
import type { Journal } from './journal.ts'

/** One pi session, as each feature gets it. */
export interface Session {
  readonly pi: Pi
  readonly ctx: Context
  /** The session's id. */
  readonly agent: string
  readonly journal: Journal
  readonly clues: () => Clues
  readonly inDialog: () => boolean
  /** Who else is in charge of this pi's turns, if anyone. */
  readonly owner: string | null
}
