import { classifyStop } from '../stop/classify.ts'
import type { Stop } from '../stop/stop.ts'
import type { Item, Turn } from './turn.ts'

/** How a turn ended. */
export type Ending =
  | { readonly kind: 'stopped'; readonly stop: Stop }
  | { readonly kind: 'finished' | 'interrupted' | 'awaiting-user' | 'cut-off' | 'silent' }

/** Thoughts, to-dos and compactions routinely trail a finished turn, so they say nothing. */
const tells = (item: Item): boolean =>
  item.kind === 'assistant' ? item.text.trim() !== '' : item.kind === 'user' || item.kind === 'tool'

const stopOf = (turn: Turn, last: Item | undefined): Stop | null => {
  const { outcome, endedAt: observedAt, zone, provider } = turn
  const anchor = { observedAt, zone, provider }
  if (outcome.kind === 'failed')
    return classifyStop({ channel: 'error', ...outcome.failure, ...anchor })
  if (outcome.kind === 'cancelled') return null

  const error = turn.items.at(-1)
  if (error?.kind === 'error' && outcome.kind !== 'completed')
    return classifyStop({ channel: 'error', text: error.text, ...anchor })
  return last?.kind === 'assistant'
    ? classifyStop({ channel: 'assistant', text: last.text, ...anchor })
    : null
}

/** For a turn that the host does not call broken, the last thing in it is the only clue. */
const guess = (turn: Turn, last: Item | undefined): Exclude<Ending['kind'], 'stopped'> => {
  if (last?.kind === 'tool') {
    if (last.asks === true && turn.outcome.kind === 'completed') return 'finished'
    return last.status === 'cancelled' ? 'interrupted' : 'cut-off'
  }
  if (last?.kind === 'assistant') return 'finished'

  const since = turn.items.slice(turn.items.findLastIndex(tells) + 1)
  if (since.some(({ kind }) => kind === 'thought')) return 'cut-off'
  return last?.kind === 'user' && since.every(({ kind }) => kind === 'assistant')
    ? 'silent'
    : 'finished'
}

/** Judges a turn. What the host recorded outranks what the items suggest, and a limit wins. */
export const endingOf = (turn: Turn): Ending => {
  const last = turn.items.findLast(tells)
  const stop = stopOf(turn, last)
  if (stop?.kind === 'limit') return { kind: 'stopped', stop }
  if (turn.awaitingUser === true) return { kind: 'awaiting-user' }

  // A failure that names no cause, in the middle of a tool call, is a process that died.
  const midTool = last?.kind === 'tool' && ['cancelled', 'running'].includes(last.status)
  if (stop)
    return stop.kind === 'other' && midTool ? { kind: 'cut-off' } : { kind: 'stopped', stop }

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
