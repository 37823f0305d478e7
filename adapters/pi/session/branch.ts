// What the session's current branch holds, and how it ends.
import * as t from 'io-ts'
import { endingOf, type Item, type Outcome, type Turn } from '../../../core/public.ts'
import { systemClock } from '../../node/index.ts'
import { ENTRY } from '../names.ts'
import type { Context, Entry, SessionManager } from '../pi.ts'
import { piItems, piMessageIn, piTurn, type PiMessage } from '../../agent-cli/index.ts'
import type { RequestReport } from './requests.ts'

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
  counts: (message: PiMessage) => boolean,
): readonly Entry[] => {
  const tail: Entry[] = []
  let left = count
  for (const entry of backwards(session)) {
    tail.push(entry)
    const message = piMessageIn(entry)
    if (message && counts(message) && --left === 0) break
  }
  return tail.reverse()
}

/** The last reply and what led to it: enough to judge a turn by. */
const lastExchange = (session: SessionManager): readonly Entry[] =>
  tailOf(session, 2, ({ role }) => role !== 'toolResult')

/** What this process saw of a run that has just settled. */
export interface Settled extends RequestReport {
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

/** What this process saw outranks what the session records. */
const outcomeOf = ({ outcome }: Turn, message: PiMessage, settled: Settled): Outcome => {
  if (
    message.role === 'assistant' &&
    !settled.aborted &&
    settled.compaction &&
    message.stopReason !== 'stop'
  )
    return { kind: 'failed', failure: { text: settled.compaction.text } }
  if (outcome.kind !== 'failed') return outcome
  return { kind: 'failed', failure: { ...settled.response, text: outcome.failure.text } }
}

const ABORTED = {
  type: 'message',
  id: '',
  parentId: null,
  message: { role: 'assistant', stopReason: 'aborted', content: [] },
}

/** The entries that would record how a run has just settled. */
const marksFor = (
  message: PiMessage,
  after: readonly Entry[],
  settled?: Settled,
): readonly unknown[] => {
  const quit = after.filter(({ customType }) => customType === ENTRY.quit)
  if (settled?.aborted) return [ABORTED, ...quit]
  const handedBack = settled && message.role !== 'assistant'
  return handedBack ? [{ type: 'custom', customType: ENTRY.handedBack }] : []
}

const lastMessage = (session: SessionManager): PiMessage | null =>
  piMessageIn(lastExchange(session).findLast(piMessageIn))

/** The provider's words for the branch's last failure. */
export const lastError = (session: SessionManager): string => {
  const message = lastMessage(session)
  return (message?.role === 'assistant' && message.errorMessage) || ''
}

/** pi settles on a tool's result only when that tool hands the turn back to the user. */
export const endsOnTool = (session: SessionManager): boolean =>
  lastMessage(session)?.role === 'toolResult'

/** A turn, with the id of its last entry and the model that it went to. */
export interface LastTurn {
  readonly id: string
  readonly provider: string
  readonly model: string
  readonly turn: Turn
}

/** The branch's last turn. Unless it has just `settled` here, only the session tells of it. */
export const lastTurn = (ctx: Context, settled?: Settled): LastTurn => {
  const tail = lastExchange(ctx.sessionManager)
  const last = tail.findLast(piMessageIn)
  const message = piMessageIn(last)
  const author = message?.role === 'assistant' ? message : undefined
  const provider = author?.provider ?? ctx.model?.provider ?? 'unknown'
  const model = author?.model ?? ctx.model?.id ?? 'unknown'
  const zone = systemClock.zone()
  const after = last ? tail.slice(tail.indexOf(last)) : []
  const endedAt = settled?.compaction?.at ?? (Date.parse(last?.timestamp ?? '') || 0)
  const recorded =
    message && piTurn([...tail, ...marksFor(message, after, settled)], { endedAt, zone, provider })
  if (!last || !message || !recorded) {
    const turn: Turn = { items: [], outcome: { kind: 'cancelled' }, endedAt: 0, zone }
    return { id: '', provider, model, turn }
  }

  const outcome = settled ? outcomeOf(recorded, message, settled) : recorded.outcome
  // Each reply was reported as it came.
  const turn: Turn = { ...recorded, outcome, progressed: false }
  const ending = endingOf(turn)
  // pi also takes out a reply that overflowed the context, before it compacts.
  const retried =
    ending.kind === 'stopped' && ending.stop.kind !== 'context' && !settled?.compaction
  const cancelled = settled && retried && retryCancelled(after)
  const told: Turn = cancelled ? { ...turn, outcome: { kind: 'cancelled' } } : turn
  return { id: last.id, provider, model, turn: told }
}

/** Everything that the user wrote on this branch, oldest first. Compaction removes none of it. */
export const requestsIn = (session: SessionManager): readonly Item[] =>
  piItems(
    [...backwards(session)]
      .reverse()
      .flatMap((entry) => piMessageIn(entry) ?? [])
      .filter(({ role }) => role === 'user'),
  )
