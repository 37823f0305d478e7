import { redact } from '../text/redact.ts'

const ESCAPE = '\u001b'

/** Colour and cursor codes, and whatever else can move or reorder text on a screen. */
const CONTROLS = new RegExp(
  String.raw`${ESCAPE}\[[\d;?]{0,20}[A-Za-z]|[^\P{Cc}\s]|\p{Bidi_Control}`,
  'gu',
)

/** Text without secrets or control codes. The codes go first, as one could split a secret. */
export const clean = (text: string): string => redact(text.replace(CONTROLS, '')).trim()

/** A cut can fall inside a character that takes two code units. */
export const mended = (text: string): string => text.replace(/\p{Surrogate}/gu, '')

/** At most `length` characters, with an ellipsis where there were more. */
export const clip = (text: string, length: number): string =>
  text.length <= length ? text : `${mended(text.slice(0, length - 1)).trimEnd()}…`

/** One clean line. It is cut last, as half a secret would not be recognised. */
export const line = (text: string, length: number): string =>
  clip(clean(text).replace(/\s+/g, ' '), length)

export const counted = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? '' : 's'}`
