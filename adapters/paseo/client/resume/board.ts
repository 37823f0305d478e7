// This app's copy of the server's board, kept in step with the clock.
import { act, watchBoard, type Card } from '../../shared/resume.ts'
import type { FeedEvent } from '../../shared/schemas.ts'
import type { Client, Remove } from '../api.ts'
import { follow, goneIn } from '../ui/feed.ts'
import { createStore, type Store } from '../ui/store.ts'
import { untilNextStep } from '../ui/time.ts'

export type Press = Exclude<Card['actions'][number], 'handover'>

interface Overview {
  readonly status: 'loading' | 'ready' | 'lost'
  readonly problem: string | null
  /** By the daemon's clock. */
  readonly now: number
}

type Listener = (agentId: string, card: Card | null, now: number) => void

export interface Board {
  readonly store: Store<Overview>
  readonly cards: ReadonlyMap<string, Card>
  /** Hears of each card that changed, or that time may have. A card that is gone is null. */
  readonly listen: (listener: Listener) => void
  readonly press: (card: Card, action: Press) => Promise<unknown>
  readonly connect: () => Remove
}

export const createBoard = (client: Client): Board => {
  const store = createStore<Overview>({ status: 'loading', problem: null, now: 0 })
  const cards = new Map<string, Card>()
  const listeners: Listener[] = []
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
    const { renewal } = sent
    const card =
      renewal && renewal.at <= now ? { ...sent, actions: renewal.actions, renewal: null } : sent
    cards.set(card.agentId, card)
    listeners.forEach((listener) => listener(card.agentId, card, now))
    wakeIn(untilNextStep((card.until ?? card.renewal?.at ?? now) - now), now)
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
    goneIn(event, cards).forEach(drop)
    event.cards.forEach((card) => put(card, now))
    store.patch({ status: 'ready', problem, now })
  }

  const connect = (): Remove => {
    const stop = follow(client, watchBoard, take, () => store.patch({ status: 'lost' }))
    return () => {
      stop()
      silence()
    }
  }

  return {
    store,
    cards,
    listen: (listener) => void listeners.push(listener),
    press: ({ agentId, turn }, action) => client.rpc(act, { agentId, turn, action }),
    connect,
  }
}
