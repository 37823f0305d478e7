import { anyOf } from '../pattern.ts'

/** Characters kept from each end of a long text. A cause comes first or, in a trace, last. */
const KEPT = 4000

/** Bounds the work that any later step can be made to do. */
export const clip = (text: string): string =>
  text.length > 2 * KEPT ? `${text.slice(0, KEPT)} … ${text.slice(-KEPT)}` : text

/** A terminal's colour code: a control character, then something like `[31m`. */
const COLOUR = /[^ -\uffff]\[[\d;]{1,20}m/g
const ESCAPE = /\\+(?:u([\da-f]{4})|([nrt]))?/gi

const unescaped = (_: string, code?: string, space?: string): string =>
  code ? String.fromCharCode(parseInt(code, 16)) : space ? ' ' : ''

/** One line of text, however often it was escaped, coloured, boxed or wrapped on its way here. */
export const plainText = (text: string): string =>
  clip(text)
    .replace(COLOUR, '')
    .replace(ESCAPE, unescaped)
    .replace(/[‘’]|&#39;/g, "'")
    .replace(/[\s│┃]{2,}|[^\S ]/g, ' ')

/** Splits `RateLimitError`, `rate_limit_error` and `rate-limit error` into the same words. */
export const spaced = (text: string): string =>
  text
    .replace(/\B[A-Z][a-z]/g, ' $&')
    .replace(/[_-]/g, ' ')
    .toLowerCase()

/** Links and the names of fields are full of "billing" and "rate-limit", whatever went wrong. */
const NOISE = new RegExp(
  anyOf(/https?:\/\/[^\s"')]+/, /["'][\w@-]{1,60}["'] ?:/, /retry limit/, /`/),
  'g',
)

/** What a plain text says, in the one spelling that the wording tables are written in. */
export const wordsOf = (text: string): string => spaced(` ${text}`.replace(NOISE, ''))
