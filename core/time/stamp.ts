import { MONTH_NAMES } from './months.ts'
import { ZONE_NAMES } from './zone-names.ts'

/** `first` and `other` are a month and a day, in an order that depends on the writer's locale. */
const DATE_PARTS = ['year', 'month', 'day', 'first', 'other', 'weekday', 'relative'] as const
const PARTS = [...DATE_PARTS, 'hour', 'minute', 'second', 'half', 'named', 'zone'] as const

type Part = (typeof PARTS)[number]

/** The parts of a date and time, as they were written. */
export type Stamp = Readonly<Partial<Record<Part, string>>>

export const WEEKDAYS = 'sun mon tue wed thu fri sat'.split(' ')

const r = String.raw
const YEAR = r`(?<year>20\d\d)`
const DAY = r`(?<day>\d\d?)(?:st|nd|rd|th)?`
const MONTH_NAME = r`(?<month>${MONTH_NAMES.join('|')})[a-zçа-я]{0,7}(?![a-z])\.?`
const HALF_FIRST = r`(?:(?<half>凌晨|上午|下午|晚上|午前|午後|오전|오후|[ap]m) ?)?`
const SECONDS = r`(?::(?<second>\d\d(?:\.\d+)?))?`
const HALF = r`(?<half>[ap])\.? ?m\b\.?`

const DATES = [
  r`${YEAR}[-/.] ?(?<month>\d\d?)[-/.] ?${DAY}\.?`,
  r`(?<day>\d\d?)\.(?<month>\d\d?)\.${YEAR}`,
  r`(?<first>\d\d?)[-/](?<other>\d\d?)[-/]${YEAR}`,
  r`(?<month>\d\d)-(?<day>\d\d)(?= \d\d?:)`,
  r`(?<first>\d\d?)/(?<other>\d\d?)(?=,? (?:at )?\d\d?(?::| ?[ap]m))`,
  r`(?<month>\d\d)/(?<day>0\d)\b`,
  r`${MONTH_NAME} ${DAY}\b(?:,? ${YEAR})?`,
  r`${DAY}\.?[ -](?:of |de )?${MONTH_NAME}(?:,?[ -](?:de )?${YEAR}(?: г\.)?)?`,
  r`(?:${YEAR} ?[年년] ?)?(?<month>\d\d?) ?[月월] ?${DAY} ?[日일]`,
  r`(?:next )?(?<weekday>${WEEKDAYS.join('|')})(?:[a-z]{0,3}day|s|rs?)?\b\.?`,
  r`(?<relative>today|tomorrow|今天|今日|明天|明日)`,
]

const CLOCKS = [
  r`(?<hour>\d\d?)(?:[:.](?<minute>\d\d)${SECONDS})? ?${HALF}`,
  r`${HALF_FIRST}(?<hour>\d\d?):(?<minute>\d\d)${SECONDS}`,
  r`${HALF_FIRST}(?<hour>\d\d?) ?[時点시] ?(?:(?<minute>\d\d?) ?[分분])?(?![間간半])`,
  r`(?<hour>\d\d?)h(?<minute>\d\d)\b`,
  r`(?<hour>[01]\d|2[0-3])(?<minute>[0-5]\d)(?= (?:utc|gmt))`,
  r`(?<named>midnight|noon)\b`,
]

const ZONES = [
  r`(?<zone>[a-z]{2,10}/[a-z][\w/+-]{1,30})`,
  r`(?:utc|gmt) ?(?<zone>[+-]\d\d?(?::?\d\d)?)`,
  r`(?<zone>[+-]\d\d(?::?\d\d)?)\b`,
  r`(?<zone>${ZONE_NAMES.join('|')})(?![a-z])(?: time|时间)?`,
]

/** `date` and C programs print the year last. */
const LATE_YEAR = r`${YEAR}(?![\d:-])`

/** What may stand between two parts. */
const JOINT = /^(?:T(?=\d)|[ ,(（]{0,3}(?:(?:at|on|um|à|às|a las|в|@|-) )?)/i

const SOURCES = [...DATES, ...CLOCKS, ...ZONES, LATE_YEAR]

const FORMS = SOURCES.map((form) => ({
  pattern: new RegExp(`^${form}`, 'i'),
  parts: PARTS.filter((part) => form.includes(`<${part}>`)),
}))

/** One group for each form, which finds the form sooner than trying each in turn. */
const WHICH_FORM = new RegExp(
  `^(?:${SOURCES.map((form) => `(${form.replace(/\(\?<\w+>/g, '(?:')})`).join('|')})`,
  'i',
)

/** Reads the date, clock time and zone, in any order, that the text starts with, and the rest. */
export const readStamp = (text: string): readonly [Stamp, string] => {
  const stamp: Partial<Record<Part, string>> = {}
  for (let rest = text; ;) {
    const next = rest.replace(JOINT, '')
    const form = FORMS[WHICH_FORM.exec(next)?.slice(1).findIndex(Boolean) ?? -1]
    const match = form?.pattern.exec(next)
    const found = form?.parts.filter((part) => match?.groups?.[part]) ?? []
    // A part that comes again starts something else, as in "+0800 CST".
    if (!match || found.some((part) => stamp[part])) return [stamp, rest]

    for (const part of found) stamp[part] = match.groups?.[part] ?? ''
    rest = next.slice(match[0].length)
  }
}
