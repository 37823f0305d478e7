import { systemClock as clock } from '../../../node/index.ts'
import type { FeedEvent } from '../../shared/schemas.ts'
import type { Stream } from './api.ts'
import { detach } from './calls.ts'

/** A card for each of some agents, kept the same on every connected app. */
export interface Feed<Card> {
  /** Sends an agent's card, if it has changed. */
  readonly update: (id: string) => void
  readonly warn: (problem: string | null) => void
  readonly watch: (stream: Stream<FeedEvent<Card>>) => void
  readonly isWatched: () => boolean
}

export const createFeed = <Card>(cardOf: (id: string) => Card | null): Feed<Card> => {
  type Watcher = Stream<FeedEvent<Card>>
  /** Each card as it was last sent. */
  const sent = new Map<string, string>()
  const watchers = new Set<Watcher>()
  let problem: string | null = null

  const push = (streams: Iterable<Watcher>, news: Partial<FeedEvent<Card>>): void => {
    const event = { now: clock.now(), whole: false, cards: [], gone: [], problem, ...news }
    for (const stream of streams) detach(stream.push(event))
  }

  return {
    update: (id) => {
      const next = cardOf(id)
      const json = next ? JSON.stringify(next) : undefined
      if (json === sent.get(id)) return
      if (json) sent.set(id, json)
      else sent.delete(id)
      push(watchers, next ? { cards: [next] } : { gone: [id] })
    },
    warn: (latest) => {
      if (latest === problem) return
      problem = latest
      push(watchers, {})
    },
    isWatched: () => watchers.size > 0,
    watch: (stream) => {
      if (stream.signal.aborted) return
      watchers.add(stream)
      stream.signal.addEventListener('abort', () => watchers.delete(stream))
      push([stream], { whole: true, cards: [...sent.keys()].flatMap((id) => cardOf(id) ?? []) })
    },
  }
}
