// Moments that have passed, as people type them.
import { parseClockTime } from './clock-time.ts'
import { readMoment } from './moment.ts'
import { DAY } from './units.ts'
import { fromWall, toWall } from './zone.ts'

/**
 * Reads an epoch, a date with its year, `yesterday`, `8am` or `yesterday 17:30`. A day alone is its
 * start, and a time of day alone is the last that `zone` has had. Null for anything else.
 */
export const parsePastTime = (typed: string, now: number, zone: string): number | null => {
  const text = typed.trim().replace(/\s+/g, ' ')
  if (/\d{4}/.test(text)) {
    const moment = readMoment(text, { observedAt: now, zone })
    // In 01/02/2027, either number may be the month.
    return moment?.length === text.length && !/^\d\d?[-/]/.test(text) ? moment.at : null
  }

  const [, day, clock = ''] = /^(?:(today|yesterday),? ?(?:at )?)?(.*)$/i.exec(text) ?? []
  const time = day && !clock ? 0 : parseClockTime(clock)
  // A bare number may as well be hours or days.
  if (time === null || /^\d+$/.test(text)) return null
  const wall = toWall(now, zone)
  const today = wall - (wall % DAY) + time
  const isYesterday = day ? /^y/i.test(day) : today > wall
  return fromWall(isYesterday ? today - DAY : today, zone)
}
