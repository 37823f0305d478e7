import type { Item, Outcome, Turn } from '../../../core/index.ts'
import type { Dated, Entry, UsageWindow } from './entry.ts'
import { itemsOf } from './items.ts'

/** What the last records of a transcript say. */
export interface Tail {
  /** The end of the last turn, for `endingOf`. */
  readonly turn: Turn
  /** The plan's usage as the turn ended, where recorded. */
  readonly usage: readonly UsageWindow[]
}

/** Some versions of Codex record a limit only as a full window and a turn without a reply. */
const isRefusal = (last: Item | undefined, usage: readonly UsageWindow[], at: number): boolean =>
  last?.kind !== 'assistant' &&
  usage.some(({ usedPercent, resetsAt = 0 }) => usedPercent >= 100 && resetsAt > at)

const withPayload = (outcome: Outcome, payload: object | undefined): Outcome =>
  outcome.kind === 'failed' && payload
    ? { ...outcome, failure: { ...outcome.failure, payload: [outcome.failure.payload, payload] } }
    : outcome

const NO_REPLY: Outcome = { kind: 'failed', failure: { text: '' } }

/** Whether an entry is a message or a call. A turn's ending depends on nothing before the last. */
export const isDeed = ({ kind }: Entry): boolean =>
  kind === 'user' || kind === 'assistant' || kind === 'call'

/** Reads the last entries of a transcript, oldest first. Undefined if they hold no turn. */
export const tailOf = (
  entries: readonly Dated[],
  context: Pick<Turn, 'endedAt' | 'zone' | 'provider'>,
): Tail | undefined => {
  const end = entries.findLast((entry) => entry.kind === 'outcome')
  if (!end) return undefined
  const endedAt = end.at ?? context.endedAt
  const gauge = entries.findLast((entry) => entry.kind === 'usage')
  const usage = gauge?.windows ?? []

  // The outcome holds the failure. An error that something followed belongs to an earlier turn.
  const items = itemsOf(entries).filter(({ kind }) => kind !== 'error')
  const last = items.findLast(({ kind }) => kind === 'assistant' || kind === 'tool')
  const refused = end.outcome.kind === 'completed' && isRefusal(last, usage, endedAt)
  const outcome = withPayload(refused ? NO_REPLY : end.outcome, gauge?.payload)
  const asking = last?.kind === 'tool' && last.asks === true && last.status === 'running'
  const awaitingUser = asking && (outcome.kind === 'open' || outcome.kind === 'unknown')

  const retryAt = end.retryIn === undefined ? undefined : endedAt + end.retryIn
  return { turn: { ...context, items, outcome, endedAt, awaitingUser, retryAt }, usage }
}
