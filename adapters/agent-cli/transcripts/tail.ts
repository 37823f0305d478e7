import {
  endingOf,
  type Item,
  type Outcome,
  type QuotaWindow,
  type Turn,
} from '../../../core/public.ts'
import type { Dated, Entry } from './entry.ts'
import { itemsOf } from './items.ts'

/** What the last records of a transcript say. */
export interface Tail {
  /** The end of the last turn, for `endingOf`. */
  readonly turn: Turn
  /** The plan's usage as the turn ended, where recorded. */
  readonly usage: readonly QuotaWindow[]
  /** Requests beyond the plan were being paid for with credits. */
  readonly paid: boolean
  /** When the model last completed a response, if it has since the last prompt. */
  readonly repliedAt: number | undefined
  /** The CLI's own wait for the reset was cancelled, so nothing should resume the turn unasked. */
  readonly waitCancelled: boolean
}

/** Some versions of Codex record a limit only as a full window and a turn without a reply. */
const isRefusal = (last: Item | undefined, usage: readonly QuotaWindow[], at: number): boolean =>
  last?.kind !== 'assistant' &&
  usage.some(({ usedPercent, resetsAt }) => usedPercent >= 100 && (resetsAt ?? 0) > at)

const withPayload = (outcome: Outcome, payload: object | undefined): Outcome =>
  outcome.kind === 'failed' && payload
    ? { ...outcome, failure: { ...outcome.failure, payload: [outcome.failure.payload, payload] } }
    : outcome

const failing = (text: string): Outcome => ({ kind: 'failed', failure: { text } })

const WRAPPED_UP = 'Usage limit reached, so the agent was told to wrap up'

const resetOf = (turn: Turn): number | undefined => {
  const ending = endingOf(turn)
  return ending.kind === 'stopped' ? ending.stop.reset?.at : undefined
}

/** Whether an entry is a message or a call. A turn's ending depends on nothing before the last. */
export const isDeed = ({ kind }: Entry): boolean =>
  kind === 'user' || kind === 'assistant' || kind === 'call'

/** Reads the last entries of a transcript, oldest first. Undefined if they hold no turn. */
export const tailOf = (
  entries: readonly Dated[],
  context: Pick<Turn, 'endedAt' | 'zone' | 'provider'>,
  wrappingUp: boolean,
): Tail | undefined => {
  const end = entries.findLast((entry) => entry.kind === 'outcome')
  if (!end) return undefined
  const endedAt = end.at ?? context.endedAt
  const gauge = entries.findLast((entry) => entry.kind === 'usage')
  const usage = gauge?.windows ?? []

  // The outcome holds the failure. An error that something followed belongs to an earlier turn.
  const items = itemsOf(entries).filter(({ kind }) => kind !== 'error')
  const last = items.findLast(({ kind }) => kind === 'assistant' || kind === 'tool')
  const after = entries.slice(entries.lastIndexOf(end))
  const marked = (mark: string) => after.some((each) => each.kind === 'mark' && each.mark === mark)
  const waits = after.filter((entry) => entry.kind === 'wait')
  const wait = waits.at(-1)
  const until = waits.findLast((each) => each.until)?.until

  // A turn that a limit ended can still be recorded as complete.
  const limit =
    wrappingUp || wait?.state === 'armed'
      ? failing(until ? `${WRAPPED_UP} · resets ${until}` : WRAPPED_UP)
      : isRefusal(last, usage, endedAt) && failing('')
  const handedBack = end.outcome.kind === 'open' && marked('handed-back')
  const quit = end.outcome.kind === 'cancelled' && marked('quit')
  const stated: Outcome = handedBack ? { kind: 'completed' } : quit ? { kind: 'open' } : end.outcome
  const recorded = stated.kind === 'completed' && limit ? limit : stated
  const outcome = withPayload(recorded, gauge?.payload)
  const asking = last?.kind === 'tool' && last.asks === true && last.status === 'running'
  const awaitingUser = asking && (outcome.kind === 'open' || outcome.kind === 'unknown')

  const turn = {
    ...context,
    ...(marked('billed') && { modelReplied: true }),
    items: handedBack
      ? items.map((item) => (item === last ? { ...item, asks: true } : item))
      : items,
    outcome,
    endedAt,
    awaitingUser,
  }
  const retry = end.retryIn === undefined ? undefined : endedAt + end.retryIn
  const retryAt = wait?.state === 'armed' ? (resetOf(turn) ?? endedAt) : retry
  const deed = entries.findLast(isDeed)
  // Codex records that a reply was paid for only once its tools have run, so it ends then.
  const bill = deed && entries.slice(entries.indexOf(deed)).find((entry) => entry.kind === 'usage')
  return {
    turn: { ...turn, retryAt },
    usage,
    paid: gauge?.paid ?? false,
    repliedAt: deed?.kind === 'user' ? undefined : (bill?.paid ? bill : deed)?.at,
    waitCancelled: wait?.state === 'cancelled',
  }
}
