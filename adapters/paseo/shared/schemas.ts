// Pieces of the schemas that several features need.
import { z } from 'zod'

/** News of some agents' cards. */
export interface FeedEvent<Card> {
  /** The daemon's time, since a phone's clock may be off. */
  readonly now: number
  /** These are all the cards, and not only those that changed. */
  readonly whole: boolean
  readonly cards: readonly Card[]
  readonly gone: readonly string[]
  /** Something wrong that concerns no one agent. */
  readonly problem: string | null
}

export const feedOf = <Card>(card: z.ZodType<Card>): z.ZodType<FeedEvent<Card>> =>
  z.object({
    now: z.number(),
    whole: z.boolean(),
    cards: z.array(card),
    gone: z.array(z.string()),
    problem: z.string().nullable(),
  })

export const wholeNumber = (
  { min, max }: { readonly min: number; readonly max: number },
  initial: number,
): z.ZodType<number> => {
  const error = `Enter a whole number from ${min} to ${max}.`
  return z.int({ error }).min(min, { error }).max(max, { error }).default(initial)
}
