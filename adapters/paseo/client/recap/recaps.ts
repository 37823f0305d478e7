// Every agent's recap card.
import { earlierRecaps, generateRecap, watchRecaps } from '../../shared/recap.ts'
import type { RecapCard, ShownRecap } from '../../shared/recap.ts'
import type { Client } from '../api.ts'
import { createCards, type Cards } from '../ui/feed.ts'

export interface Recaps extends Cards<RecapCard> {
  readonly generate: (agentId: string) => Promise<unknown>
  readonly earlier: (agentId: string) => Promise<readonly ShownRecap[]>
}

/** Ages are shown in minutes. */
const TICK_MS = 30_000

export const isBusy = ({ status }: RecapCard): boolean =>
  status === 'queued' || status === 'writing'

export const createRecaps = (client: Client): Recaps => ({
  ...createCards(client, watchRecaps, (card) => ({
    card,
    lasts: card.latest ? TICK_MS : Infinity,
  })),
  generate: (agentId) => client.rpc(generateRecap, { agentId }),
  earlier: (agentId) => client.rpc(earlierRecaps, { agentId }),
})
