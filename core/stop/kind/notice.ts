import { anyOf } from '../pattern.ts'
import { ERROR_LABEL, ERROR_SEQUEL, HEADLINE, PROSE, SEQUEL } from './wording/notice.ts'

/** No host writes a longer notice, in characters. */
const LONGEST = 2000

/** A host may put a symbol or a word of state first, as in "Goal paused · …". */
const PREAMBLE = /^[\p{So}\s]+\ufe0f? *|^\w+ (?:paused|stopped) · /u

/** Hosts part their clauses with dots that nobody types, so any one clause may follow one. */
const HOST_SEPARATOR = /\s*[·∙•] ?/

const CLAUSE_END = anyOf(
  /[.!](?:\s+|$)|\s*\n\s*| [—–-] |\|/,
  /[,;] (?=please|try|reset|upgrade)|(?<=reached) (?=resets)/,
)

/** Whether an agent's last message is, as a whole, shaped like a notice that its host put there. */
export const isNotice = (message: string): boolean => {
  if (message.length > LONGEST) return false
  const written = message.trim().toLowerCase().replaceAll('’', "'").replace(PREAMBLE, '')
  const isError = ERROR_LABEL.test(written)
  // A quoted body is the provider's, and may say anything.
  const text = isError ? written.replace(/\{.*\}/s, '{}') : written

  const parts = text.split(HOST_SEPARATOR).map((part) => part.split(CLAUSE_END).filter(Boolean))
  const follows = (clause: string): boolean =>
    SEQUEL.test(clause) || (isError && ERROR_SEQUEL.test(clause))
  return (
    (isError || HEADLINE.test(parts[0]?.[0] ?? '')) &&
    parts.every((clauses) => clauses.slice(1).every(follows)) &&
    !PROSE.test(text)
  )
}

/** Whether a notice says that it reports a failed request, even if we cannot tell the cause. */
export const isApiError = (message: string): boolean => /^\W*(api|system) error/i.test(message)
