import * as O from 'fp-ts/lib/Option.js'
import { matchesOf } from './matches.ts'
import { DAY, HOUR, MINUTE, SECOND, WEEK } from './units.ts'

/** A duration found at the start of some text. */
export interface Duration {
  readonly ms: number
  /** The smallest step that it was written in, and so how far it may have been rounded. */
  readonly grain: number
  /** How many characters it took up. */
  readonly length: number
}

const SPELLINGS: readonly (readonly [number, string])[] = [
  [1, 'ms msec msecs milli millis millisecond milliseconds 毫秒'],
  [SECOND, 's sec secs second seconds segundo segundos seconde secondes sekunde sekunden'],
  [SECOND, 'сек секунд секунды секунду 秒 秒钟 초'],
  [MINUTE, 'm min mins minute minutes minuto minutos minuten'],
  [MINUTE, 'мин минут минуты минуту 分 分钟 分鐘 분'],
  [HOUR, 'h hr hrs hour hours hora horas heure heures stunde stunden'],
  [HOUR, 'ч час часа часов 小时 个小时 小時 時間 시간'],
  [DAY, 'd day days día días dia dias jour jours tag tage tagen день дня дней 天 일'],
  [WEEK, 'w wk wks week weeks 周'],
]

const UNITS = new Map(
  SPELLINGS.flatMap(([size, names]) => names.split(' ').map((name) => [name, size])),
)

const UNIT = [...UNITS.keys()].sort((a, b) => b.length - a.length).join('|')
const AMOUNT = String.raw`(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?`
const JOINT = String.raw`(?:[\s,]*(?:and\s+)?)`
const PART = new RegExp(String.raw`${JOINT}${AMOUNT}\s*(${UNIT})(?![a-zà-üа-я])(?:\(s\))?`, 'giy')

/** Reads the duration that the text starts with, adding up all its parts. */
export const readDuration = (text: string): Duration | undefined => {
  if (!/^\d/.test(text)) return undefined
  const parts = matchesOf(PART, text).map(([part, whole = '', fraction = '', unit = '']) => {
    const size = UNITS.get(unit.toLowerCase()) ?? NaN
    return {
      ms: Number(whole.replaceAll(',', '') + fraction) * size,
      grain: fraction === '' ? size : size / 10,
      length: part.length,
    }
  })
  const ms = Math.round(parts.reduce((sum, part) => sum + part.ms, 0))
  if (parts.length === 0 || !Number.isFinite(ms)) return undefined
  return {
    ms,
    grain: Math.min(...parts.map(({ grain }) => grain)),
    length: parts.reduce((sum, part) => sum + part.length, 0),
  }
}

/** Reads a duration written like a clock, `[days.]hh:mm:ss`, as .NET prints it. */
export const readTimeSpan = (text: string): Duration | undefined => {
  const [span, days = 0, hours, minutes, seconds] =
    /^(?:(\d+)\.)?(\d+):(\d\d):(\d\d)/.exec(text) ?? []
  if (span === undefined) return undefined
  const duration = readDuration(`${days}d ${hours ?? 0}h ${minutes ?? 0}m ${seconds ?? 0}s`)
  return duration && { ...duration, length: span.length }
}

/** Reads text that is only a duration, such as `90s` or `2 hours 30 min`, as milliseconds. */
export const parseDuration = (text: string): O.Option<number> => {
  const clean = text.trim()
  const duration = readDuration(clean)
  return duration?.length === clean.length ? O.some(duration.ms) : O.none
}
