// The agents that are stopped, waiting, or have news.
import { act, resumeAll, watchBoard, type Card } from '../../shared/resume.ts'
import type { Client } from '../api.ts'
import { createCards, type Cards } from '../ui/feed.ts'
import { untilNextStep, untilTomorrow } from '../ui/time.ts'

export type Press = Exclude<Card['actions'][number], 'handover'>

export interface Board extends Cards<Card> {
  readonly press: (card: Card, action: Press) => Promise<unknown>
  readonly resumeAll: (cards: readonly Card[]) => Promise<unknown>
}

/** Whether it has pills, which then need the whole row. */
export const isStopped = ({ status }: Card): boolean =>
  status !== 'finished' && status !== 'needs-you'

export const createBoard = (client: Client): Board => ({
  ...createCards(client, watchBoard, (sent, now) => {
    const { renewal } = sent
    const card =
      renewal && renewal.at <= now ? { ...sent, actions: renewal.actions, renewal: null } : sent
    const left = (card.until ?? card.renewal?.at ?? now) - now
    return { card, lasts: Math.min(untilNextStep(left), untilTomorrow(now)) }
  }),
  press: ({ agentId, turn }, action) => client.rpc(act, { agentId, turn, action }),
  resumeAll: (cards) =>
    client.rpc(resumeAll, { stops: cards.map(({ agentId, turn }) => ({ agentId, turn })) }),
})
