// How the session's current branch ends.
import { endingOf, type Item, type Outcome, type TurnEnd } from '../../../core/index.ts'
import { systemClock } from '../../node/index.ts'
import type { Clues } from '../entry/clues.ts'
import { ENTRY } from '../names.ts'
import type { Context, Entry, SessionManager } from '../pi.ts'
import { isEmptyAbort, itemsIn, messageIn, type Message } from './messages.ts'

/** The current branch, newest entry first. */
export function* backwards(session: SessionManager): Generator<Entry, void> {
  let entry = session.getLeafEntry()
  while (entry) {
    yield entry
    entry = entry.parentId === null ? undefined : session.getEntry(entry.parentId)
  }
}

/** The entries from the second-last message on, oldest first: enough to judge a turn by. */
const tailOf = (session: SessionManager): readonly Entry[] => {
  const tail: Entry[] = []
  let messages = 0
  for (const entry of backwards(session)) {
    tail.push(entry)
    if (messageIn(entry) && ++messages === 2) break
  }
  return tail.reverse()
}

/** What this process saw of a run that has just settled. */
export interface Witness extends Clues {
  readonly aborted: boolean
}

const outcomeOf = (message: Message, after: readonly Entry[], witness?: Witness): Outcome => {
  if (witness?.aborted) return { kind: 'cancelled' }
  if (message.role !== 'assistant') {
    if (after.some(isEmptyAbort)) return { kind: 'cancelled' }
    return { kind: witness ? 'completed' : 'open' }
  }

  const { stopReason, rawStopReason, errorMessage } = message
  if (witness?.compaction && stopReason !== 'stop')
    return { kind: 'failed', failure: { text: witness.compaction.text } }
  if (stopReason === 'error')
    return { kind: 'failed', failure: { ...witness?.response, text: errorMessage ?? '' } }
  if (stopReason === 'aborted') return { kind: 'cancelled' }
  if (stopReason === 'length' || rawStopReason === 'pause_turn') return { kind: 'truncated' }
  return { kind: stopReason === 'toolUse' ? 'open' : 'completed' }
}

/** The provider's words for the branch's last failure. */
export const lastError = (session: SessionManager): string => {
  const message = messageIn(tailOf(session).findLast(messageIn))
  return (message?.role === 'assistant' && message.errorMessage) || ''
}

/** pi settles on a tool's result only when that tool hands the turn back to the user. */
const handedBack = (item: Item): Item => (item.kind === 'tool' ? { ...item, asks: true } : item)

/** The branch's last turn. Without a witness, it is judged from the session alone. */
export const lastTurnEnd = (ctx: Context, witness?: Witness): TurnEnd => {
  const tail = tailOf(ctx.sessionManager)
  const last = tail.findLast(messageIn)
  const message = messageIn(last)
  const author = message?.role === 'assistant' ? message : undefined
  const provider = author?.provider ?? ctx.model?.provider ?? 'unknown'
  const model = author?.model ?? ctx.model?.id ?? 'unknown'
  if (!last || !message) return { id: '', at: 0, ending: { kind: 'finished' }, provider, model }

  const after = tail.slice(tail.indexOf(last))
  const outcome = outcomeOf(message, after, witness)
  const quit = after.some(({ customType }) => customType === ENTRY.quit)
  const items = tail.flatMap(itemsIn)
  const at = witness?.compaction?.at ?? (Date.parse(last.timestamp) || 0)
  const ending = endingOf({
    items: witness && message.role === 'toolResult' ? items.map(handedBack) : items,
    outcome: quit && outcome.kind === 'cancelled' ? { kind: 'open' } : outcome,
    endedAt: at,
    zone: systemClock.zone(),
    provider,
  })
  return { id: last.id, at, ending, provider, model }
}
