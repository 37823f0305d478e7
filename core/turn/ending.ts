import { classifyStop, isDeath } from '../stop/classify.ts'
import type { Stop } from '../stop/stop.ts'
import type { Failure, Item, Turn } from './turn.ts'

/** How a turn ended. */
export type Ending =
  | {
      readonly kind: 'stopped'
      readonly stop: Stop
      /** The agent is waiting this out by itself, so resuming it would run the work twice. */
      readonly retryAt?: number
    }
  | { readonly kind: 'finished' | 'interrupted' | 'awaiting-user' | 'cut-off' | 'silent' }

/** Thoughts, to-dos and compactions routinely trail a finished turn, so they say nothing. */
const tells = (item: Item): boolean =>
  item.kind === 'assistant' ? item.text.trim() !== '' : item.kind === 'user' || item.kind === 'tool'

/** What the host reported: in the outcome, or as an error that the agent never got past. */
const failureOf = ({ outcome, items }: Turn): Failure | null => {
  if (outcome.kind === 'failed') return outcome.failure
  const last = items.findLast((item) => item.kind === 'error' || tells(item))
  return last?.kind === 'error' && outcome.kind !== 'completed' ? { text: last.text } : null
}

const stopOf = (turn: Turn, last: Item | undefined): Stop | null => {
  if (turn.outcome.kind === 'cancelled') return null
  const anchor = { observedAt: turn.endedAt, zone: turn.zone, provider: turn.provider }
  const failure = failureOf(turn)
  const reported = failure && classifyStop({ channel: 'error', ...failure, ...anchor })
  if (last?.kind !== 'assistant' || turn.modelReplied === true) return reported
  if (reported && reported.kind !== 'other') return reported
  // A CLI may print its notice as a reply, and then fail with nothing but an exit code.
  return classifyStop({ channel: 'assistant', text: last.text, ...anchor }) ?? reported
}

/** For a turn that the host does not call broken, the last thing in it is the only clue. */
const guess = (turn: Turn, last: Item | undefined): Exclude<Ending['kind'], 'stopped'> => {
  if (last?.kind === 'tool') {
    if (last.asks === true && turn.outcome.kind === 'completed') return 'finished'
    return last.status === 'cancelled' ? 'interrupted' : 'cut-off'
  }
  if (last?.kind !== 'user') return 'finished'

  const since = turn.items.slice(turn.items.lastIndexOf(last))
  if (since.some(({ kind }) => kind === 'thought')) return 'cut-off'
  // A request to compact is answered by the compaction alone.
  return since.some(({ kind }) => kind === 'compaction') ? 'finished' : 'silent'
}

/** Judges a turn. What the host recorded outranks what the items suggest, and a limit wins. */
export const endingOf = (turn: Turn): Ending => {
  const last = turn.items.findLast(tells)
  const stop = stopOf(turn, last)
  const retry = turn.retryAt === undefined ? {} : { retryAt: turn.retryAt }
  if (stop?.kind === 'limit') return { kind: 'stopped', stop, ...retry }
  if (turn.awaitingUser === true) return { kind: 'awaiting-user' }

  if (stop && isDeath(stop)) return { kind: 'cut-off' }

  // A failure that names no cause, in the middle of a tool call, is taken for a death too.
  const midTool = last?.kind === 'tool' && ['cancelled', 'running'].includes(last.status)
  if (stop)
    return stop.kind === 'other' && midTool
      ? { kind: 'cut-off' }
      : { kind: 'stopped', stop, ...retry }

  switch (turn.outcome.kind) {
    case 'cancelled':
      return { kind: 'interrupted' }
    case 'failed':
    case 'truncated':
    case 'open':
      return { kind: 'cut-off' }
    case 'completed':
    case 'unknown':
      return { kind: guess(turn, last) }
  }
}
