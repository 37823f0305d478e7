// The stopped and waiting agents.
import { act, watchBoard, type Card } from '../../shared/resume.ts'
import type { Client } from '../api.ts'
import { createCards, type Cards } from '../ui/feed.ts'
import { untilNextStep } from '../ui/time.ts'

export type Press = Exclude<Card['actions'][number], 'handover'>

export interface Board extends Cards<Card> {
  readonly press: (card: Card, action: Press) => Promise<unknown>
}

export const createBoard = (client: Client): Board => ({
  ...createCards(client, watchBoard, (sent, now) => {
    const { renewal } = sent
    const card =
      renewal && renewal.at <= now ? { ...sent, actions: renewal.actions, renewal: null } : sent
    return { card, lasts: untilNextStep((card.until ?? card.renewal?.at ?? now) - now) }
  }),
  press: ({ agentId, turn }, action) => client.rpc(act, { agentId, turn, action }),
})
