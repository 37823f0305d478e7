import type { Ending } from './ending.ts'
import type { Turn } from './turn.ts'

/** Who began a turn. `other` is the host itself, as when a subagent reports back. */
export type Starter = 'user' | 'turnkeeper' | 'other'

/**
 * Whether a model completed a response in this very turn. One that no message began still holds
 * the items of the turn before it, so there only the host's own record or a finish counts.
 */
export const madeProgress = (turn: Turn, ending: Ending, by: Starter): boolean => {
  if (ending.kind === 'finished') return true
  if (turn.progressed !== undefined) return turn.progressed
  const own = turn.items.slice(turn.items.findLastIndex(({ kind }) => kind === 'user') + 1)
  return by !== 'other' && own.some(({ kind }) => kind === 'tool')
}
