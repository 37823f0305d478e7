import * as O from 'fp-ts/lib/Option.js'
import { DAY, HOUR, SECOND } from './units.ts'

/** What a calendar and a 24-hour clock show. Months count from 1. */
export interface WallTime {
  readonly year: number
  readonly month: number
  readonly day: number
  readonly hour: number
  readonly minute: number
  readonly second: number
}

/** An IANA name, or a fixed offset east of UTC in milliseconds. */
export type Zone = string | number

/** Building a formatter costs many times more than using one. Only real zones get in here. */
const formatters = new Map<string, Intl.DateTimeFormat>()

const formatterFor = (zone: string): Intl.DateTimeFormat => {
  const key = zone.toLowerCase()
  const formatter =
    formatters.get(key) ??
    new Intl.DateTimeFormat('en-US', {
      timeZone: zone,
      hourCycle: 'h23',
      year: 'numeric',
      month: 'numeric',
      day: 'numeric',
      hour: 'numeric',
      minute: 'numeric',
      second: 'numeric',
    })
  formatters.set(key, formatter)
  return formatter
}

/** The wall time at an instant, or none if the zone is unknown. */
export const wallTimeAt = (at: number, zone: string): O.Option<WallTime> =>
  O.tryCatch(() => {
    // `formatToParts` takes several times as long.
    const numbers = formatterFor(zone).format(at).match(/\d+/g)?.map(Number) ?? []
    const [month = NaN, day = NaN, year = NaN, hour = NaN, minute = NaN, second = NaN] = numbers
    return { year, month, day, hour, minute, second }
  })

/**
 * The wall time at an instant as one number: the instant at which clocks in UTC show the same.
 * Days can then be added without regard to summer time. NaN if the zone is unknown.
 */
export const toWall = (at: number, zone: Zone): number => {
  if (typeof zone === 'number') return at + zone
  if (zone === 'UTC') return at
  const time = O.toUndefined(wallTimeAt(at, zone))
  if (!time) return NaN
  const { year, month, day, hour, minute, second } = time
  return Date.UTC(year, month - 1, day, hour, minute, second) + (at % SECOND)
}

/** No change of clocks moves them further. */
const NEAR = 3 * HOUR

/** The inverse of `toWall`. */
export const fromWall = (wall: number, zone: Zone): number => {
  if (typeof zone === 'number') return wall - zone
  const offsetAt = (at: number): number => toWall(at, zone) - at
  const before = offsetAt(wall - DAY)
  const after = offsetAt(wall - before + NEAR)
  // In all but a few hours of the year a subtraction will do, at a fraction of the cost.
  if (after === before || offsetAt(wall - after - NEAR) === after) return wall - after
  // Of a wall time that is skipped or repeated we take the later sense, so a retry is never early.
  const senses = [wall - before, wall - after]
  const shown = senses.filter((at) => toWall(at, zone) === wall)
  return Math.max(...(shown.length > 0 ? shown : senses))
}
