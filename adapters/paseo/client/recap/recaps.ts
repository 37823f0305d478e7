// This app's copy of every agent's recap card, kept in step with the clock.
import { earlierRecaps, generateRecap, watchRecaps } from '../../shared/recap.ts'
import type { RecapCard, ShownRecap } from '../../shared/recap.ts'
import type { FeedEvent } from '../../shared/schemas.ts'
import type { Client, Remove } from '../api.ts'
import { follow, goneIn } from '../ui/feed.ts'
import { createStore, type Store } from '../ui/store.ts'

interface Overview {
  /** By the daemon's clock. */
  readonly now: number
  readonly problem: string | null
}

type Listener = (agentId: string, card: RecapCard | null, now: number) => void

export interface Recaps {
  readonly store: Store<Overview>
  readonly cards: ReadonlyMap<string, RecapCard>
  /** Hears of each card that changed or aged. A card that is gone is null. */
  readonly listen: (listener: Listener) => void
  readonly generate: (agentId: string) => Promise<unknown>
  readonly earlier: (agentId: string) => Promise<readonly ShownRecap[]>
  readonly connect: () => Remove
}

/** Ages are shown in minutes. */
const TICK_MS = 30_000

const LOST = 'The plugin is not answering, so this may be out of date.'

export const isBusy = ({ status }: RecapCard): boolean =>
  status === 'queued' || status === 'writing'

export const createRecaps = (client: Client): Recaps => {
  const store = createStore<Overview>({ now: 0, problem: null })
  const cards = new Map<string, RecapCard>()
  const listeners: Listener[] = []
  let skew = 0
  let timer: ReturnType<typeof setTimeout> | undefined

  const put = (agentId: string, card: RecapCard | null, now: number): void => {
    if (card) cards.set(agentId, card)
    else cards.delete(agentId)
    listeners.forEach((listener) => listener(agentId, card, now))
    if (card?.latest) timer ??= setTimeout(tick, TICK_MS)
  }

  const tick = (): void => {
    const now = Date.now() + skew
    timer = undefined
    cards.forEach((card, agentId) => put(agentId, card, now))
    store.patch({ now })
  }

  const take = (event: FeedEvent<RecapCard>): void => {
    const { now, problem } = event
    skew = now - Date.now()
    goneIn(event, cards).forEach((agentId) => put(agentId, null, now))
    event.cards.forEach((card) => put(card.agentId, card, now))
    store.patch({ now, problem })
  }

  return {
    store,
    cards,
    listen: (listener) => void listeners.push(listener),
    generate: (agentId) => client.rpc(generateRecap, { agentId }),
    earlier: (agentId) => client.rpc(earlierRecaps, { agentId }),
    connect: () => {
      const stop = follow(client, watchRecaps, take, () => store.patch({ problem: LOST }))
      return () => {
        stop()
        clearTimeout(timer)
      }
    },
  }
}
