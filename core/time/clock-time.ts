// Times of day as people type them, each as milliseconds since midnight.
import { DAY, HOUR, MINUTE } from './units.ts'
import { fromWall, toWall } from './zone.ts'

/** A part of every day. It runs past midnight if `to` is before `from`. */
export interface DailySpan {
  readonly from: number
  readonly to: number
}

const NAMED = new Map([
  ['noon', 12 * HOUR],
  ['midnight', 0],
])

/** Reads `08:00`, `8`, `23.30`, `8:30 pm`, `noon` and the like. Null for anything else. */
export const parseClockTime = (typed: string): number | null => {
  const text = typed.trim().toLowerCase()
  const match = /^(\d\d?)(?:[:.h]?([0-5]\d))? ?(?:([ap])\.?m?\.?|h)?$/.exec(text)
  if (!match) return NAMED.get(text) ?? null
  const [hour, minute, half] = [Number(match[1]), Number(match[2] ?? 0), match[3]]
  if (half ? hour < 1 || hour > 12 : hour * 60 + minute > 24 * 60) return null
  const hours = half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour % 24
  return hours * HOUR + minute * MINUTE
}

/** Reads `05:00-09:00` or `11pm to 7am`. Null for anything else, and for `11-7`, which has two senses. */
export const parseDailySpan = (typed: string): DailySpan | null => {
  const ends = typed.split(/[-–—]|\b(?:to|until)\b/i).map((end) => end.trim())
  const [from = null, to = null] = ends.map(parseClockTime)
  const couldBeEither = (end: string): boolean => /^([1-9]|1[0-2])([:.]\d\d)?$/.test(end)
  const isBare = ends.every((end) => /^([1-9]|1[0-2])$/.test(end))
  const isMixed = ends.some(couldBeEither) && ends.some((end) => /\d ?[ap]/i.test(end))
  const isClear = ends.length === 2 && !isBare && !isMixed
  return isClear && from !== null && to !== null && from !== to ? { from, to } : null
}

/** The next instant after `now` at which the clocks of a zone show a time of day. */
export const nextClockTime = (time: number, now: number, zone: string): number => {
  const wall = toWall(now, zone)
  const today = wall - (wall % DAY) + time
  return fromWall(today > wall ? today : today + DAY, zone)
}

/** When the span that `now` falls in ends. Null if it falls in none. */
export const endOfSpan = ({ from, to }: DailySpan, now: number, zone: string): number | null => {
  const sinceFrom = (time: number): number => (time - from + DAY) % DAY
  return sinceFrom(toWall(now, zone) % DAY) < sinceFrom(to) ? nextClockTime(to, now, zone) : null
}
