import { pipe } from 'fp-ts/lib/function.js'
import * as O from 'fp-ts/lib/Option.js'
import { DAY, HOUR, MINUTE, SECOND } from '../time/units.ts'
import { wallTimeAt, type WallTime } from '../time/zone.ts'

const UNITS = [
  ['d', DAY, Infinity],
  ['h', HOUR, DAY],
  ['m', MINUTE, HOUR],
  ['s', SECOND, MINUTE],
] as const

/** Writes milliseconds in their two largest non-zero units, such as `42m 28s`. */
export const formatDuration = (ms: number): string => {
  const whole = Math.ceil(Math.max(0, ms) / SECOND) * SECOND
  const parts = UNITS.flatMap(([name, size, within]) => {
    const count = Math.floor((whole % within) / size)
    return count > 0 ? [`${count}${name}`] : []
  })
  return parts.slice(0, 2).join(' ') || '0s'
}

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ')

const twoDigits = (value: number): string => String(value).padStart(2, '0')

const written = (time: WallTime, today: WallTime): string => {
  const clock = `${twoDigits(time.hour)}:${twoDigits(time.minute)}`
  const date = `${MONTHS[time.month - 1] ?? ''} ${time.day}`
  if (time.year !== today.year) return `${date} ${time.year} ${clock}`
  return time.month === today.month && time.day === today.day ? clock : `${date} ${clock}`
}

/** Writes an instant as `17:38`, or as `Jan 8 17:38` when it is not on the same day as `now`. */
export const formatTime = (at: number, now: number, zone: string): string =>
  pipe(
    O.Do,
    O.apS('time', wallTimeAt(at, zone)),
    O.apS('today', wallTimeAt(now, zone)),
    O.match(
      () => (zone === 'UTC' ? 'an unknown time' : `${formatTime(at, now, 'UTC')} UTC`),
      ({ time, today }) => written(time, today),
    ),
  )
