import { DAY, SECOND } from '../../time/units.ts'
import type { Clues } from '../evidence/clues.ts'
import type { Reset } from '../stop.ts'
import { spotsIn, type Spot } from './cues.ts'
import { readField } from './field-value.ts'
import type { Reading } from './reading.ts'
import { requestedDelay, statedDelay } from './stated-delay.ts'
import { statedTime } from './stated-time.ts'
import { windowsIn } from './windows.ts'

/** No allowance takes longer than a year to renew, so anything further off is not a reset. */
const HORIZON = 400 * DAY

type Source = (clues: Clues, spots: readonly Spot[]) => Reading | undefined

const field =
  (name: RegExp): Source =>
  ({ fields, observedAt }) => {
    const found = fields.find((each) => name.test(each.name))
    return found && readField(found, observedAt)
  }

const windows =
  (where: 'headers' | 'body'): Source =>
  (clues) => {
    const { exhausted, ungauged } = windowsIn(where, clues)
    return exhausted ?? ungauged
  }

/** From the most trusted to the least, each with the finest grain that we look to it for. */
const SOURCES: readonly (readonly [Source, number])[] = [
  [field(/\bretry after ms$/), 1],
  [field(/\bretry after( seconds| secs?| s)?$/), SECOND],
  [windows('body'), SECOND],
  [({ text, observedAt }) => requestedDelay(text, observedAt), SECOND],
  [({ observedAt }, spots) => statedDelay(spots, observedAt), 1],
  [(clues, spots) => statedTime(spots, clues), SECOND],
  [windows('headers'), SECOND],
]

/** The most trusted reading, or a finer one that agrees with it. */
const bestReading = (clues: Clues): Reading | undefined => {
  const spots = spotsIn(clues.text)
  return SOURCES.reduce<Reading | undefined>((best, [source, finest]) => {
    const next = best && best.grain <= finest ? undefined : source(clues, spots)
    if (!next || !(Math.abs(next.at - clues.observedAt) < HORIZON)) return best
    if (!best) return next
    return next.grain < best.grain && Math.abs(next.at - best.at) <= best.grain ? next : best
  }, undefined)
}

const precisionOf = ({ grain, isApproximate }: Reading): Reset['precision'] => {
  if (isApproximate) return 'approximate'
  return grain <= SECOND ? 'second' : 'coarse'
}

/** When the provider says that it will serve again, or null if it does not say. */
export const resetOf = (clues: Clues): Reset | null => {
  const best = bestReading(clues)
  return best ? { at: best.at, source: best.source, precision: precisionOf(best) } : null
}
