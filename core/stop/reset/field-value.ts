import { readDuration } from '../../time/duration.ts'
import { readMoment } from '../../time/moment.ts'
import { SECOND } from '../../time/units.ts'
import type { Field } from '../evidence/fields.ts'
import type { Reading } from './reading.ts'

/** A field's reading, and whether it named an instant rather than a delay. */
export type FieldReading = Reading & { readonly isInstant: boolean }

/** A number with no unit, and not the start of a date. */
const COUNT = /^\d+(?:\.\d+)?(?=\.? ?$| ?["',;)\]]|\.? (?!\d|\w+\.? 20\d\d))/

/** In seconds or in milliseconds, a number this far past 1970 is an epoch. */
const EPOCH_FROM = Date.UTC(2001, 0)

const delayOf = ({ name, value }: Field): { ms: number; grain: number } | undefined => {
  // A machine that writes "6m" has not rounded it.
  const duration = readDuration(value)
  if (duration) return { ms: duration.ms, grain: Math.min(duration.grain, SECOND) }
  const grain = / (ms|millis|milliseconds)$/.test(name) ? 1 : SECOND
  const ms = Math.round(Number(COUNT.exec(value)?.[0]) * grain)
  return ms < EPOCH_FROM ? { ms, grain } : undefined
}

/** Reads a field by the shape of its value: vendors use one name for delays, epochs and dates. */
export const readField = (field: Field, observedAt: number): FieldReading | undefined => {
  const { source, value } = field
  const delay = delayOf(field)
  if (delay) {
    // Zero is a placeholder.
    const at = observedAt + delay.ms
    return delay.ms > 0 ? { at, grain: delay.grain, source, isInstant: false } : undefined
  }
  const moment = readMoment(value, { observedAt, zone: 0 })
  return moment && { at: moment.at, grain: moment.grain, source, isInstant: true }
}
