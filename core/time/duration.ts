import * as O from 'fp-ts/lib/Option.js'
import { DAY, HOUR, MINUTE, SECOND } from './units.ts'

const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(ms|millis(econds?)?)$/, 1],
  [/^s(ec(ond)?s?)?$/, SECOND],
  [/^m(in(ute)?s?)?$/, MINUTE],
  [/^h((ou)?rs?)?$/, HOUR],
  [/^d(ays?)?$/, DAY],
  [/^w(eeks?)?$/, 7 * DAY],
]

const PART = /(\d+(?:\.\d+)?)\s*([a-z]+)[\s,]*/gy

/** Reads text that is nothing but a duration, such as `90s` or `2 hours 30 min`, as milliseconds. */
export const parseDuration = (text: string): O.Option<number> => {
  const clean = text.trim().toLowerCase()
  const parts = [...clean.matchAll(PART)]
  const total = parts.reduce(
    (sum, [, amount, unit = '']) =>
      sum + Number(amount) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? NaN),
    0,
  )
  const whole = parts.length > 0 && parts.map(([part]) => part).join('') === clean
  return whole && Number.isFinite(total) ? O.some(Math.round(total)) : O.none
}
