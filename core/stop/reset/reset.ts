import { DAY, SECOND } from '../../time/units.ts'
import type { Clues } from '../evidence/clues.ts'
import type { Reset } from '../stop.ts'
import { spotsIn } from './cues.ts'
import { readField } from './field-value.ts'
import type { Reading } from './reading.ts'
import { requestedDelay, statedDelay } from './stated-delay.ts'
import { statedTime } from './stated-time.ts'
import { isHeader, windowReset } from './windows.ts'

/** No allowance takes longer than a year to renew, so anything further off is not a reset. */
const HORIZON = 400 * DAY

const named = (name: RegExp, { fields, observedAt }: Clues): Reading | undefined =>
  fields.filter((field) => name.test(field.name)).flatMap((each) => readField(each, observedAt))[0]

/** Every statement of a reset, from the most trusted source to the least. */
const readingsOf = (clues: Clues): readonly (Reading | undefined)[] => {
  const { text, fields, observedAt } = clues
  const spots = spotsIn(text)
  const structured = fields.filter((field) => !isHeader(field))
  return [
    named(/\bretry after ms$/, clues),
    named(/\bretry after( seconds| secs?| s)?$/, clues),
    windowReset(structured, observedAt),
    requestedDelay(text, observedAt),
    statedDelay(spots, observedAt),
    statedTime(spots, clues),
    windowReset(fields.filter(isHeader), observedAt),
  ]
}

/** A finer reading replaces a rounded one that it agrees with. */
const refine = (best: Reading, next: Reading): Reading =>
  next.grain < best.grain && Math.abs(next.at - best.at) <= best.grain ? next : best

const precisionOf = ({ grain, isApproximate }: Reading): Reset['precision'] => {
  if (isApproximate) return 'approximate'
  return grain <= SECOND ? 'second' : 'coarse'
}

/** When the provider says that it will serve again, or null if it does not say. */
export const resetOf = (clues: Clues): Reset | null => {
  const readings = readingsOf(clues)
    .filter((reading) => reading !== undefined)
    .filter(({ at }) => Math.abs(at - clues.observedAt) < HORIZON)
  if (readings.length === 0) return null
  const best = readings.reduce(refine)
  return { at: best.at, source: best.source, precision: precisionOf(best) }
}
