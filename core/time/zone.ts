import { fromZonedTime } from 'date-fns-tz/fromZonedTime'
import * as O from 'fp-ts/lib/Option.js'
import { DAY, SECOND } from './units.ts'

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
  const time = O.toUndefined(wallTimeAt(at, zone))
  if (!time) return NaN
  const { year, month, day, hour, minute, second } = time
  return Date.UTC(year, month - 1, day, hour, minute, second) + (at % SECOND)
}

/**
 * The inverse of `toWall`, for a known zone. Where a change of clocks skips or repeats the wall
 * time, date-fns-tz may pick either side. We take the later, so that a retry is never early.
 */
export const fromWall = (wall: number, zone: Zone): number => {
  if (typeof zone === 'number') return wall - zone
  const at = fromZonedTime(new Date(wall).toISOString().replace('Z', ''), zone).getTime()
  const change = Math.abs(toWall(at + DAY, zone) - toWall(at - DAY, zone) - 2 * DAY)
  if (change === 0) return at
  const isEarly = toWall(at, zone) < wall || toWall(at + change, zone) === wall
  return isEarly ? at + change : at
}
