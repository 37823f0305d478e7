// This app's copy of the cards that the server keeps, in step with the daemon's clock.
import type { Subscription } from '@getpaseo/plugin'
import type { FeedEvent } from '../../shared/schemas.ts'
import type { Client, Remove } from '../api.ts'
import { createStore, type Store } from './hooks.tsx'

const RETRY_MS = 5000

interface Overview {
  readonly status: 'loading' | 'ready' | 'lost'
  readonly problem: string | null
  /** By the daemon's clock. */
  readonly now: number
}

type Listener<Card> = (agentId: string, card: Card | null, now: number) => void

export interface Cards<Card> {
  readonly store: Store<Overview>
  readonly cards: ReadonlyMap<string, Card>
  /** Hears of each card that changed, or that time may have. A card that is gone is null. */
  readonly listen: (listener: Listener<Card>) => void
  readonly connect: () => Remove
}

/** Paseo resubscribes after a reconnect, but not after the server has closed the stream. */
const follow = <Event>(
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

/** `age` gives a card as it is at a moment, and the milliseconds until it reads differently. */
export const createCards = <Card extends { readonly agentId: string }>(
  client: Client,
  feed: Subscription<Record<string, never>, FeedEvent<Card>>,
  age: (card: Card, now: number) => { readonly card: Card; readonly lasts: number },
): Cards<Card> => {
  const store = createStore<Overview>({ status: 'loading', problem: null, now: 0 })
  const cards = new Map<string, Card>()
  const listeners: Listener<Card>[] = []
  let skew = 0
  let alarm: { readonly at: number; readonly timer: ReturnType<typeof setTimeout> } | undefined

  const silence = (): void => {
    clearTimeout(alarm?.timer)
    alarm = undefined
  }

  const wakeIn = (ms: number, now: number): void => {
    if (now + ms >= (alarm?.at ?? Infinity)) return
    silence()
    alarm = { at: now + ms, timer: setTimeout(tick, ms) }
  }

  const put = (sent: Card, now: number): void => {
    const { card, lasts } = age(sent, now)
    cards.set(card.agentId, card)
    listeners.forEach((listener) => listener(card.agentId, card, now))
    wakeIn(lasts, now)
  }

  const drop = (agentId: string): void => {
    cards.delete(agentId)
    listeners.forEach((listener) => listener(agentId, null, 0))
  }

  const tick = (): void => {
    const now = Date.now() + skew
    silence()
    cards.forEach((card) => put(card, now))
    store.patch({ now })
  }

  const take = (event: FeedEvent<Card>): void => {
    const { now, problem } = event
    skew = now - Date.now()
    const kept = new Set(event.cards.map(({ agentId }) => agentId))
    const gone = event.whole ? [...cards.keys()].filter((id) => !kept.has(id)) : event.gone
    gone.forEach(drop)
    event.cards.forEach((card) => put(card, now))
    store.patch({ status: 'ready', problem, now })
  }

  const connect = (): Remove => {
    const stop = follow(client, feed, take, () => store.patch({ status: 'lost' }))
    return () => {
      stop()
      silence()
    }
  }

  return { store, cards, listen: (listener) => void listeners.push(listener), connect }
}
