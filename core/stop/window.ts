import type { Clues } from './evidence/clues.ts'
import { anyOf, pattern } from './pattern.ts'
import { exhaustedMinutes } from './reset/windows.ts'

/** What we call a window, its length in minutes, and how it is written as a kind and as a rate. */
const PERIODS: readonly (readonly [name: string, minutes: number, kind: RegExp, rate: RegExp])[] = [
  [
    '5-hour',
    300,
    /(?:5|five) ?(?:h|hours?)|session(?<=(?:your |^ )session)/,
    /(?:past|per|for) 5 hours/,
  ],
  ['weekly', 10_080, /weekly|(?:7|seven) ?(?:d|days?)/, /(?:per|this|the) week|past 7 days/],
  ['monthly', 43_200, /monthly/, /(?:per|this|the) month/],
  ['daily', 1440, /daily|today's/, /(?:per|for the) day|for today|[rt]pd/],
  ['hourly', 60, /hourly/, /per hour|[rt]ph/],
  ['per-minute', 1, /per minute/, /per min(?:ute)?|[rt]pm/],
]

const ALLOWANCE = /\)? (?:[\w()]+ ){0,3}?(?:limit|quota|allowance|cap|budget|credits)/

/** One group for each period. "Weekly/monthly" names neither. */
const PERIOD = anyOf(
  ...PERIODS.map(([, , kind, rate]) => pattern`(${kind}(?=${ALLOWANCE})|${rate}\b)`),
)
const NAMED = pattern`[ ("]${PERIOD}`

/** A notice may name a spending cap first, and then the window that will lift it. */
const RESETTING = /limit resets(?<=( your (?:[\w']+ ){1,3}limit) resets)/

const FAMILY = / limit(?<=\b(opus|sonnet|haiku|fable|mythos)(?: [\d.]{1,4})?(?: weekly)? limit)/
const CODEX_MODEL = /usage limit for ((?:GPT|gpt)-[\w.-]{0,24}\w)(?=\.? )/

const fromWords = (words: string): string | undefined => {
  const period = PERIODS[NAMED.exec(words)?.slice(1).findIndex(Boolean) ?? -1]?.[0]
  const family = FAMILY.exec(words)?.[1]?.replace(/^./, (first) => first.toUpperCase())
  return period && family ? `${period} ${family}` : (period ?? family)
}

/** Claude's names, such as `five_hour` and `seven_day_opus`. */
const fromClaim = ({ fields }: Clues): string | undefined => {
  const claim = fields.find(({ name }) => /limit type$|representative claim$/.test(name))
  return claim && fromWords(` ${/^\w*/.exec(claim.value)?.[0].replaceAll('_', ' ') ?? ''} limit`)
}

/** What to call a window of some minutes. A length may be a minute or so off the round figure. */
export const periodOf = (length: number): string | undefined =>
  PERIODS.find(([, minutes]) => Math.abs(minutes - length) < minutes / 20)?.[0]

/** Which allowance ran out, if the evidence says. Fields outrank words. */
export const windowOf = (clues: Clues): string | undefined =>
  fromClaim(clues) ??
  periodOf(exhaustedMinutes(clues) ?? NaN) ??
  fromWords(RESETTING.exec(clues.words)?.[1] ?? clues.words) ??
  CODEX_MODEL.exec(clues.text)?.[1]
