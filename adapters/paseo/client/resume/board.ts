// This app's copy of the server's board, kept in step with the clock.
import { act, watchBoard, type BoardEvent, type Card } from '../../shared/resume.ts'
import type { Client, Remove } from '../api.ts'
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

const RETRY_MS = 5000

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

  const take = ({ now, whole, cards: changed, gone, problem }: BoardEvent): void => {
    skew = now - Date.now()
    const kept = new Set(changed.map(({ agentId }) => agentId))
    const dropped = whole ? [...cards.keys()].filter((agentId) => !kept.has(agentId)) : gone
    dropped.forEach(drop)
    changed.forEach((card) => put(card, now))
    store.patch({ status: 'ready', problem, now })
  }

  /** Paseo resubscribes after a reconnect, but not after the server has closed the stream. */
  const connect = (): Remove => {
    let retry: ReturnType<typeof setTimeout> | undefined
    let stop: Remove | undefined
    const lost = (): void => {
      if (!stop) return
      store.patch({ status: 'lost' })
      clearTimeout(retry)
      retry = setTimeout(open, RETRY_MS)
    }
    const open = (): void => {
      stop?.()
      const subscription = client.subscribe(watchBoard, {}, take, { onClosed: lost })
      stop = subscription
      subscription.ready.catch(lost)
    }
    open()
    return () => {
      stop?.()
      stop = undefined
      clearTimeout(retry)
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
