// How the session's current branch ends.
import * as t from 'io-ts'
import { endingOf, type Item, type Outcome, type TurnEnd } from '../../../core/index.ts'
import { systemClock } from '../../node/index.ts'
import type { Clues } from '../entry/clues.ts'
import { ENTRY } from '../names.ts'
import type { Context, Entry, SessionManager } from '../pi.ts'
import { itemsOf } from './items.ts'
import { isEmptyAbort, isModelReply, messageIn, type Message } from './messages.ts'

/** The current branch, newest entry first. */
export function* backwards(session: SessionManager): Generator<Entry, void> {
  let entry = session.getLeafEntry()
  while (entry) {
    yield entry
    entry = entry.parentId === null ? undefined : session.getEntry(entry.parentId)
  }
}

/** The branch from the `count`th last message that `counts`, oldest entry first. */
export const tailOf = (
  session: SessionManager,
  count: number,
  counts: (message: Message) => boolean,
): readonly Entry[] => {
  const tail: Entry[] = []
  let left = count
  for (const entry of backwards(session)) {
    tail.push(entry)
    const message = messageIn(entry)
    if (message && counts(message) && --left === 0) break
  }
  return tail.reverse()
}

/** The last reply and what led to it: enough to judge a turn by. */
const lastExchange = (session: SessionManager): readonly Entry[] =>
  tailOf(session, 2, ({ role }) => role !== 'toolResult')

const has = (entries: readonly Entry[], type: string): boolean =>
  entries.some(({ customType }) => customType === type)

/** What this process saw of a run that has just settled. */
export interface Witness extends Clues {
  readonly aborted: boolean
}

const Omission = t.type({
  type: t.literal('context_edit'),
  targetId: t.string,
  replacement: t.null,
})

/**
 * pi takes a failed reply out of the context before it pauses to retry. If the run then settles on
 * that reply, the user cancelled the retry, which no event reports.
 */
const retryCancelled = ([failed, ...after]: readonly Entry[]): boolean =>
  after.some((entry) => Omission.is(entry) && entry.targetId === failed?.id)

const outcomeOf = (message: Message, after: readonly Entry[], witness?: Witness): Outcome => {
  if (witness?.aborted) return { kind: 'cancelled' }
  if (message.role !== 'assistant') {
    if (after.some(isEmptyAbort)) return { kind: 'cancelled' }
    return { kind: witness || has(after, ENTRY.handedBack) ? 'completed' : 'open' }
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

const lastMessage = (session: SessionManager): Message | null =>
  messageIn(lastExchange(session).findLast(messageIn))

/** The provider's words for the branch's last failure. */
export const lastError = (session: SessionManager): string => {
  const message = lastMessage(session)
  return (message?.role === 'assistant' && message.errorMessage) || ''
}

/** pi settles on a tool's result only when that tool hands the turn back to the user. */
export const endsOnTool = (session: SessionManager): boolean =>
  lastMessage(session)?.role === 'toolResult'

const handedBack = (item: Item): Item => (item.kind === 'tool' ? { ...item, asks: true } : item)

/** The branch's last turn. Without a witness, it is judged from the session alone. */
export const lastTurnEnd = (ctx: Context, witness?: Witness): TurnEnd => {
  const tail = lastExchange(ctx.sessionManager)
  const last = tail.findLast(messageIn)
  const message = messageIn(last)
  const author = message?.role === 'assistant' ? message : undefined
  const provider = author?.provider ?? ctx.model?.provider ?? 'unknown'
  const model = author?.model ?? ctx.model?.id ?? 'unknown'
  if (!last || !message) return { id: '', at: 0, ending: { kind: 'finished' }, provider, model }

  const after = tail.slice(tail.indexOf(last))
  const outcome = outcomeOf(message, after, witness)
  const quit = has(after, ENTRY.quit)
  const items = itemsOf(tail.flatMap((entry) => messageIn(entry) ?? []))
    // The outcome has the failure that counts; an earlier one is history.
    .filter(({ kind }) => kind !== 'error')
  const at = witness?.compaction?.at ?? (Date.parse(last.timestamp) || 0)
  const ending = endingOf({
    items:
      outcome.kind === 'completed' && message.role === 'toolResult' ? items.map(handedBack) : items,
    outcome: quit && outcome.kind === 'cancelled' ? { kind: 'open' } : outcome,
    modelReplied: isModelReply(message),
    endedAt: at,
    zone: systemClock.zone(),
    provider,
  })
  // pi also takes out a reply that overflowed the context, before it compacts.
  const retried =
    ending.kind === 'stopped' && ending.stop.kind !== 'context' && !witness?.compaction
  const stopped = witness && retried && retryCancelled(after)
  return { id: last.id, at, ending: stopped ? { kind: 'interrupted' } : ending, provider, model }
}
