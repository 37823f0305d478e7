import { readMoment, type Moment } from '../../time/moment.ts'
import { HOUR } from '../../time/units.ts'
import type { Clues } from '../evidence/clues.ts'
import { habitOf } from '../evidence/vendors.ts'
import { fills, type Spot } from './cues.ts'
import type { Reading } from './reading.ts'

const momentAt = ({ text }: Spot, clues: Clues): Moment | undefined => {
  const { observedAt } = clues
  const offset = habitOf('offset', clues)
  const vendors = offset === undefined ? undefined : readMoment(text, { observedAt, zone: offset })
  // A reset that would be long past in the vendor's zone was not printed in it.
  return vendors && vendors.at >= observedAt - HOUR ? vendors : readMoment(text, clues)
}

/** The first date or clock time stated in words, such as "resets Jan 5, 3pm (Europe/Warsaw)". */
export const statedTime = (spots: readonly Spot[], clues: Clues): Reading | undefined => {
  for (const spot of spots) {
    if (/\bin:? $/i.test(spot.lead)) continue
    const moment = momentAt(spot, clues)
    if (moment && fills(spot, moment.length))
      return { at: moment.at, grain: moment.grain, source: 'text' }
  }
  return undefined
}
