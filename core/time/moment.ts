import { monthIndex } from './months.ts'
import { readStamp, WEEKDAYS, type Stamp } from './stamp.ts'
import { DAY, HOUR, MINUTE, SECOND, WEEK } from './units.ts'
import { zoneNamed } from './zone-names.ts'
import { fromWall, toWall, type Zone } from './zone.ts'

/** When and where a text was written, to fill in what it leaves out. */
export interface Anchor {
  readonly observedAt: number
  readonly zone: Zone
}

/** An instant found at the start of some text. */
export interface Moment {
  readonly at: number
  /** The smallest step that it was written in. */
  readonly grain: number
  /** How many characters it took up. */
  readonly length: number
}

/** A time that passed this recently means that instant, not its next occurrence. */
const JUST_PASSED = HOUR

/** Milliseconds since midnight, or NaN for a time that no clock shows. */
const timeOfDay = ({ hour = '0', minute = '0', second = '0', half, named }: Stamp): number => {
  if (named) return /noon/i.test(named) ? 12 * HOUR : 0
  if (Number(hour) > 24 || Number(minute) > 59 || Number(second) >= 61) return NaN
  const isAfternoon = /p|下午|午後|오후/i.test(half ?? '') || Number(hour) > 12
  const hours = half ? (Number(hour) % 12) + (isAfternoon ? 12 : 0) : Number(hour)
  return hours * HOUR + Number(minute) * MINUTE + Math.round(Number(second) * SECOND)
}

const calendarDay = (year: number, month = '', day = ''): readonly number[] => {
  const index = monthIndex(month)
  const date = new Date(Date.UTC(year, index, Number(day)))
  return date.getUTCMonth() === index ? [date.getTime()] : []
}

/** The midnights, as wall times and in order, of the days that a stamp could mean. */
const daysOf = (stamp: Stamp, today: number): readonly number[] => {
  const { year, month, day, first, other, weekday, relative } = stamp
  if (day ?? first) {
    const thisYear = new Date(today).getUTCFullYear()
    const days = (year ? [Number(year)] : [thisYear - 1, thisYear, thisYear + 1]).flatMap((each) =>
      first
        ? [...calendarDay(each, first, other), ...calendarDay(each, other, first)]
        : calendarDay(each, month, day),
    )
    // Eleven months ahead is more likely a date that has passed.
    return days.filter((each) => year ?? each < today + 46 * WEEK).sort((a, b) => a - b)
  }
  if (weekday) {
    const ahead = WEEKDAYS.indexOf(weekday.toLowerCase()) - new Date(today).getUTCDay()
    return [-WEEK, 0, WEEK].map((shift) => today + ahead * DAY + shift)
  }
  if (!relative) return [today - DAY, today, today + DAY]
  return /tomorrow|明/i.test(relative) || stamp.named === 'midnight' ? [today + DAY] : [today]
}

/** The next instant that fits the stamp, or else the last one that did. */
const instantOf = (stamp: Stamp, zone: Zone, observedAt: number): number | undefined => {
  const now = toWall(observedAt, zone)
  const time = timeOfDay(stamp)
  if (Number.isNaN(new Date(now + time).getTime())) return undefined

  const walls = daysOf(stamp, Math.floor(now / DAY) * DAY).map((day) => day + time)
  // Converting is the slow step, so skip what has passed whatever the clocks did meanwhile.
  for (const wall of walls.filter((each) => each > now - JUST_PASSED - 2 * HOUR)) {
    const at = fromWall(wall, zone)
    if (at >= observedAt - JUST_PASSED) return at
  }
  const last = walls.at(-1)
  return last === undefined ? undefined : fromWall(last, zone)
}

const grainOf = ({ second, minute, hour, named, day, first }: Stamp): number | undefined => {
  if (second) return SECOND
  if (minute) return MINUTE
  if (hour ?? named) return HOUR
  // "Tomorrow" or "Monday" alone is a figure of speech more often than a time.
  return (day ?? first) ? DAY : undefined
}

const readEpoch = (text: string): Moment | undefined => {
  const [digits, ms] = /^[1-4]\d{9}(?:(\d{3})|\.\d+)?(?!\d)/.exec(text) ?? []
  if (digits === undefined) return undefined
  return {
    at: Math.round(Number(digits) * (ms ? 1 : SECOND)),
    grain: SECOND,
    length: digits.length,
  }
}

/** Reads the instant that the text starts with: an epoch, a date, a clock time, or both. */
export const readMoment = (text: string, { observedAt, zone }: Anchor): Moment | undefined => {
  const epoch = readEpoch(text)
  if (epoch) return epoch

  const [stamp, rest] = readStamp(text)
  const grain = grainOf(stamp)
  if (grain === undefined) return undefined
  // Better no time than one that ignores a zone, or a clock, that we could not read.
  if (!stamp.zone && /^ \(?[A-Z]{2,3}T\b/.test(rest)) return undefined
  if (grain === DAY && /^[^.\d]{0,12}\d\d?[:h]\d\d/.test(rest)) return undefined

  const meant = stamp.zone ? zoneNamed(stamp.zone, zone, observedAt) : zone
  const at = meant === undefined ? undefined : instantOf(stamp, meant, observedAt)
  return at === undefined ? undefined : { at, grain, length: text.length - rest.length }
}
