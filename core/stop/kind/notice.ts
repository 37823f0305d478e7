import { offScreen } from '../evidence/screen.ts'
import { anyOf } from '../pattern.ts'
import {
  ERROR_LABEL,
  HEADLINE,
  HOST_ERROR,
  OPENING,
  QUOTATION,
  REMEDY,
} from './wording/headline.ts'
import { ERROR_SEQUEL, PROSE, SEQUEL } from './wording/notice.ts'

/** No host writes a longer notice, in characters. */
const LONGEST = 2000

/** A host may put a symbol or a word of state first, as in "Goal paused · …". */
const PREAMBLE = /^[\p{So}\s]+\ufe0f? *|^\w+ (?:paused|stopped) · /u

/** A terminal indents the rest of a sentence that it breaks. */
const WRAP = /\n {2,}(?=[a-z])/g

/** Hosts part their clauses with dots that nobody types, so any one clause may follow one. */
const HOST_SEPARATOR = /\s*[·∙•] ?/

const CLAUSE_END = anyOf(
  /[.!](?:\s+|$)|\s*\n\s*| [—–-] |\|/,
  /[,;] (?=please|try|reset|upgrade|run \/)(?![^(]*\))/,
  // A wrong encoding garbles the dot, or drops it.
  / (?<=(?:limit|reached|usage) ) *(?:[^\w\s(]{1,3} )?(?=resets)/,
)

/** After its dot, a host may give a cause, which goes on as an error does. */
const DIAGNOSIS = /error|fail|tokens|gateway|sign|credentials/

const asWritten = (message: string): string =>
  offScreen(message)
    .trim()
    .replace(WRAP, ' ')
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(PREAMBLE, '')

/** Whether an agent's last message is, as a whole, shaped like a notice that its host put there. */
export const isNotice = (message: string): boolean => {
  // A row of a table looks like a notice in a box.
  if (message.length > LONGEST || message.startsWith('|')) return false
  const written = asWritten(message)
  const isError = HOST_ERROR.test(written) || ERROR_LABEL.test(written)
  // A quoted body is the provider's, and may say anything.
  const text = isError ? written.replace(/\{.*\}/s, '{}') : written

  const parts = text.split(HOST_SEPARATOR)
  const [lead = ''] = parts
  const first = lead.split(CLAUSE_END, 1)[0] ?? ''
  const hasRemedy = REMEDY.test(text) && !QUOTATION.test(lead)
  const isDotted = parts.length > 1 && (OPENING.test(first) || hasRemedy)
  if (!isError && !isDotted && !HEADLINE.test(first)) return false

  const goesOnAsNotice = (part: string, nth: number): boolean => {
    const [opening = '', ...rest] = part.split(CLAUSE_END).filter(Boolean)
    const explains = isError || (nth > 0 && DIAGNOSIS.test(opening))
    return rest.every((clause) => SEQUEL.test(clause) || (explains && ERROR_SEQUEL.test(clause)))
  }
  return parts.every(goesOnAsNotice) && !PROSE.test(text)
}

/** Whether a notice says that it reports a failed request, even if we cannot tell the cause. */
export const isHostError = (message: string): boolean => HOST_ERROR.test(asWritten(message))
