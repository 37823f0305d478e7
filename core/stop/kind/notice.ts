import { anyOf, pattern } from '../pattern.ts'

/** No host writes a longer notice, in characters. */
const LONGEST = 2000

const WORDS = /(?:[\w'./$()-]+ ){0,5}/
const YOU_HAVE = /(?:sorry, )?you(?:'ve| have)?/
const ALLOWANCE = /limits?|quota|cap|allowance|budget|credits|usage|messages|requests/
const SCOPE = /(?: (?:for|on|of|with)(?: [\w'.-]+){1,4})?(?: \([^)]{1,40}\))?/

/** The whole first clause of a notice. */
const HEADLINE = pattern`^${anyOf(
  pattern`${YOU_HAVE} (?:hit|reached|exceeded|exhausted|used(?: up| all)?) ${WORDS}${ALLOWANCE}`,
  pattern`(?:you(?:'re| are|r \w+ is|'ve run| have run) )?out of ${WORDS}${ALLOWANCE}`,
  pattern`${WORDS}${ALLOWANCE} (?:has been |is )?(?:reached|exceeded|exhausted|hit)`,
  pattern`(?:${YOU_HAVE} been )?rate.limited|too many requests|insufficient (?:balance|credits)`,
  pattern`${WORDS}(?:too (?:low|long|large)|experiencing high (?:load|demand))`,
  pattern`${WORDS}(?:token|session|login|key|subscription) (?:has )?(?:been )?(?:expired|revoked)`,
  pattern`(?:this|your) (?:organization|account) (?:has|does not have) ${WORDS}(?:disabled|access).*`,
  /not logged in|invalid api key|authentication (?:required|failed)|please run \/login/,
  /request timed out|(?:repeated )?(?:529 )?overloaded(?: errors)?|upgrade your plan to continue/,
)}${SCOPE}$`

/** How each later clause starts: with a reset, or with something to do about it. */
const SEQUEL = pattern`^(?:please |or |you can |you may )?${anyOf(
  /resets?|try|retry|wait|continuing|come back|return|resume|esc\b|\/[a-z]|https?:|\d{10}$|\(/,
  /upgrade|run|use|switch|visit|contact|ask|add|get|buy|purchase|check|press|go to|learn|see|start/,
  /to (?:continue|get|keep|increase)|(?:log|sign) ?in|enable|subscribe|send|review|obtain|double/,
  pattern`(?:your |the |it )?${WORDS}(?:will (?:be )?(?:reset|refresh|renew)|resets)`,
)}`

/** A host's label on an error that it passes on as if the agent had said it. */
const ERROR_LABEL = /^\[?(?:api |system |provider )?error(?: during \w+)?(?::|\]| \()/

/** Signs of an author: Markdown, the first person, talk of code or of work done. */
const PROSE = anyOf(
  /```|^[#>|*"`-]|\n *(?:[#>|*-]|\d\.) |\n\n[^/]/,
  /\b(?:i|i'm|i've|i'll|let me|let's|we've now)\b(?!\.e)|\w\.(?:tsx?|jsx?|py|rs|go|md)\b(?!\/)/,
  /\b(?:fixed|added|implemented|tests?|means|is what|is now|now (?:\w+s|using)|instead of)\b/,
  /\b(?:that|this|which) (?:is|was) (?:the|what|how|why)\b/,
)

/** Hosts part their clauses with dots that nobody types, so anything may follow one. */
const HOST_SEPARATOR = / ?[·∙•] ?/
const CLAUSE_END = /[.!](?:\s+|$)|\s*\n\s*| [—–-] |\||[,;] (?=please|try|reset)/

const clausesOf = (text: string): readonly string[] => text.split(CLAUSE_END).filter(Boolean)

/** Whether an agent's last message is, as a whole, a notice that its host put there. */
export const isNotice = (message: string): boolean => {
  if (message.length > LONGEST) return false
  const text = message
    .trim()
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/^[⎿■●⚠✕✗❌\s]+\ufe0f? */, '')
  if (PROSE.test(text)) return false
  if (ERROR_LABEL.test(text)) return true

  const [opening = ''] = text.split(HOST_SEPARATOR, 1)
  const [headline = '', ...rest] = clausesOf(opening)
  return HEADLINE.test(headline) && rest.every((clause) => SEQUEL.test(clause))
}
