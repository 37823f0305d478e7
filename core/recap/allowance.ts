// The bounds on what automatic recaps spend. Past them, a recap is local.
import { DAY, HOUR } from '../time/units.ts'

/** Why a recap was written without trying a model. */
export type Unasked = 'by-request' | 'daily-limit' | 'unwatched'

/** The instants that fall in the last 24 hours. */
export const inLastDay = (times: readonly number[], now: number): readonly number[] =>
  times.filter((at) => now - at < DAY)

/** What automatic recaps have spent so far. */
export interface Spending {
  /** When a model was asked about this agent. */
  readonly spent: readonly number[]
  /** How often one was asked about any agent, in the last 24 hours. */
  readonly spentToday: number
  readonly unwatched: boolean
}

/** The bound that one more automatic model recap would pass, if any. */
export const boundReached = (
  { spent, spentToday, unwatched }: Spending,
  maxPerDay: number,
  now: number,
): Unasked | null => {
  if (spentToday >= maxPerDay) return 'daily-limit'
  return unwatched && spent.some((at) => now - at < HOUR) ? 'unwatched' : null
}
