import { readMoment, type Moment } from '../../time/moment.ts'
import { HOUR } from '../../time/units.ts'
import type { Clues } from '../evidence/clues.ts'
import { vendorsIn } from '../evidence/vendors.ts'
import { fills, type Spot } from './cues.ts'
import type { Reading } from './reading.ts'

/** Most spots hold ordinary words, and this spares them the whole grammar. */
const MAY_BE_TIME = /^.{0,20}(\d|midnight|noon)/i

const momentAt = (spot: Spot, { text, provider, observedAt, zone }: Clues): Moment | undefined => {
  const own = readMoment(spot.text, { observedAt, zone })
  const offset = own && vendorsIn(`${provider} ${text}`).find((vendor) => vendor.offset)?.offset
  if (offset === undefined) return own
  // A reset that would be long past in the vendor's zone was not printed in it.
  const vendors = readMoment(spot.text, { observedAt, zone: offset })
  return vendors && vendors.at >= observedAt - HOUR ? vendors : own
}

/** The first date or clock time stated in words, such as "resets Jan 5, 3pm (Europe/Warsaw)". */
export const statedTime = (spots: readonly Spot[], clues: Clues): Reading | undefined => {
  for (const spot of spots) {
    if (/\bin:? $/i.test(spot.lead) || !MAY_BE_TIME.test(spot.text)) continue
    const moment = momentAt(spot, clues)
    if (moment && fills(spot, moment.length))
      return { at: moment.at, grain: moment.grain, source: 'text' }
  }
  return undefined
}
