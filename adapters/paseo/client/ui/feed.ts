import type { Subscription } from '@getpaseo/plugin'
import type { FeedEvent } from '../../shared/schemas.ts'
import type { Client, Remove } from '../api.ts'

const RETRY_MS = 5000

/** The agents whose cards an event takes away, of those that are known. */
export const goneIn = (
  { whole, cards, gone }: FeedEvent<{ readonly agentId: string }>,
  known: ReadonlyMap<string, unknown>,
): readonly string[] => {
  const kept = new Set(cards.map(({ agentId }) => agentId))
  return whole ? [...known.keys()].filter((agentId) => !kept.has(agentId)) : gone
}

/** Paseo resubscribes after a reconnect, but not after the server has closed the stream. */
export const follow = <Event>(
  client: Client,
  feed: Subscription<Record<string, never>, Event>,
  onEvent: (event: Event) => void,
  onLost: () => void,
): Remove => {
  let retry: ReturnType<typeof setTimeout> | undefined
  let stop: Remove | undefined
  const lost = (): void => {
    if (!stop) return
    onLost()
    clearTimeout(retry)
    retry = setTimeout(open, RETRY_MS)
  }
  const open = (): void => {
    stop?.()
    const subscription = client.subscribe(feed, {}, onEvent, { onClosed: lost })
    stop = subscription
    subscription.ready.catch(lost)
  }
  open()
  return () => {
    stop?.()
    stop = undefined
    clearTimeout(retry)
  }
}
