import { anyOf } from '../pattern.ts'
import { offScreen } from './screen.ts'

/** Characters kept from each end of a long text. A cause comes first or, in a trace, last. */
const KEPT = 4000

/** Bounds the work that any later step can be made to do. */
export const clip = (text: string): string =>
  isClipped(text) ? `${text.slice(0, KEPT)} … ${text.slice(-KEPT)}` : text

/** Whether a text is cut short by `clip`. */
export const isClipped = (text: string): boolean => text.length > 2 * KEPT

const CHAT = /["'](?:role|type)["']: ?["'](?:user|human)["']/
const SAID = /["'](?:content|text)["']: ?(?:"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?)/g

/** An error may echo the conversation, which can be about logins or limits, or anything else. */
const withoutChat = (text: string): string =>
  text.includes('{') && CHAT.test(text) ? text.replace(SAID, '') : text

/** Most messages have none of these, and so need no cleaning. */
const UNUSUAL = /[^ -%'-[\]_-{}·]/
const ESCAPE = /\\+(?:u([\da-f]{4})|([nrt]))?/gi

const unescaped = (_: string, code?: string, space?: string): string =>
  code ? String.fromCharCode(parseInt(code, 16)) : space ? ' ' : ''

/** One line of text, however often it was escaped, coloured, boxed or wrapped on its way here. */
export const plainText = (text: string): string => {
  const said = withoutChat(clip(text))
  if (!UNUSUAL.test(said) && !said.includes('  ')) return said
  return offScreen(said)
    .replace(ESCAPE, unescaped)
    .replace(/[‘’]|&#39;/g, "'")
    .replace(/ \s+|[^\S ]\s*/g, ' ')
}

/** Splits `RateLimitError`, `rate_limit_error` and `rate-limit error` into the same words. */
export const spaced = (text: string): string =>
  text
    .replace(/\B[A-Z][a-z]/g, ' $&')
    .replace(/[-_[\]{|@]/g, ' ')
    .toLowerCase()

const LINK = /https?:\/\/[^\s"')]+/
const FIELD_NAME = /["'][\w@-]{1,60}["'] ?:/
const STACK_FRAME = new RegExp(
  anyOf(
    / at (?:async |new )?[\w.$<>]{1,80} \([^\s)]{1,200}:\d+\)/,
    /File "[^"]{1,200}", line \d+, in \w+/,
  ),
  'g',
)

/** Like stack frames, these are full of "billing" and "rate-limit", whatever went wrong. */
const NOISE = new RegExp(anyOf(LINK, FIELD_NAME, /retry limit/, /`/), 'g')

/** Other scripts and their punctuation put no space before an English word. */
const BEFORE_ENGLISH = /[\u2000-\uffff](?=[a-z])/g

/** What a plain text says, in the one spelling that the wording tables are written in. */
export const wordsOf = (text: string): string => {
  const mayHaveFrames = text.includes(' at ') || text.includes('File "')
  const said = mayHaveFrames ? text.replace(STACK_FRAME, '') : text
  return spaced(` ${said}`.replace(NOISE, '')).replace(BEFORE_ENGLISH, '$& ')
}
