import { anyOf, pattern } from '../pattern.ts'

/** No host writes a longer notice, in characters. */
const LONGEST = 2000

/** A few words that qualify a noun, such as "org's monthly spend". Any will do but a sentence's. */
const GRAMMAR = /(?:the|an?|for|when|if|on|with|to|is|was|it|no|not|says|shows|prints|got|saw) /
const WORDS = pattern`(?:(?!${GRAMMAR})[\w'./$()-]+ ){0,4}`
const SUBJECT = pattern`(?:the |this |your )?${WORDS}`
const YOU_HAVE = /(?:sorry, )?you(?:'ve| have)?/
const ALLOWANCE = /limits?|quota|cap|allowance|budget|credits|usage|messages|requests/
const SCOPE = /(?: (?:for|on|of|with|by|in)(?: [\w'.-]+){1,4})?(?: \([^)]{1,40}\))?/

/** The whole first clause of a notice. */
const HEADLINE = pattern`^${anyOf(
  pattern`${YOU_HAVE} (?:hit|reached|exceeded|exhausted|used up|used all) ${SUBJECT}${ALLOWANCE}`,
  pattern`${YOU_HAVE} (?:been rate.limited|hit a rate limit.*|exhausted your capacity)`,
  pattern`(?:you(?:'re| are|r \w+ is|'ve run| have run) )?out of ${WORDS}${ALLOWANCE}`,
  pattern`${SUBJECT}${ALLOWANCE} (?:has been |is )?(?:reached|exceeded|exhausted|hit|set to \$0)`,
  pattern`${SUBJECT}(?:balance|prompt|input|request|conversation) (?:is )?too (?:low|long|large)`,
  pattern`(?:your )?${WORDS}(?:token|session|login|key|subscription) (?:has )?(?:expired|revoked)`,
  pattern`(?:this|your) ${WORDS}(?:has been|is) disabled`,
  pattern`your (?:organization|account|seat type) (?:has disabled|does(?: not|n't) (?:have|include)).*`,
  pattern`${WORDS}(?:is experiencing high (?:load|demand)|requires usage credits)`,
  /(?:repeated )?(?:529 |server )?overload(?:ed)?(?: errors?)?|request timed out/,
  /unable to connect to api(?:: .*)?|rate.limited|too many requests|insufficient (?:balance|credits)/,
  /not logged in|invalid api key|authentication (?:required|failed)|failed to authenticate/,
  /please run \/login|upgrade your plan to continue/,
)}${SCOPE}$`

/** How each later clause starts: with a reset, a remedy, or the error itself. */
const SEQUEL = pattern`^(?:please |or |you can |you may )?${anyOf(
  /(?:resets?|try|retry|wait|continuing|come back|return|resume|esc|api error)\b|\d{10}$/,
  /(?:upgrade|run|use|switch|visit|contact|ask|add|get|buy|purchase|check|press|go to|learn|view)\b/,
  /(?:to (?:continue|get|keep|increase)|(?:log|sign) ?in|enable|subscribe|review|double)\b/,
  /\/[a-z]|https?:|\(|[\w ]{1,12} \(http|[ap]m$/,
  pattern`${SUBJECT}(?:will (?:be )?(?:reset|refresh|renew)|resets)`,
)}`

/** A host's label on an error that it passes on as if the agent had said it. */
const ERROR_LABEL = /^\[?(?:api |system |provider )?error(?: during \w+)?(?::|\]| \()/

/** Signs of an author: Markdown, the first person, talk of code or of work done. */
const PROSE = anyOf(
  /\} [^·(\]]|```|^[#>|*"`-]|\n *(?:[#>|*-]|\d\.) |\n\n *[a-z]/,
  /\b(?:i|i'm|i've|i'll|let me|let's)\b(?!\.e)|\w\.(?:tsx?|jsx?|py|rs|go|md)\b(?!\/)/,
  /\b(?:fixed|added|implemented|tests?|means|is what|is now|now (?:\w+s|using))\b/,
  /, so |\bis (?:returned|thrown|raised|shown|printed|caused)\b|\w\(\)`/,
  /\b(?:that|this|which)(?: is| was|'s) (?:the|what|how|why)\b/,
  /(?:[ap]m|\)|\d|login) (?:is|was|when|appears|comes|came|shows|gets|happens|should)\b/,
)

/** Hosts part their clauses with dots that nobody types, so any one clause may follow one. */
const HOST_SEPARATOR = /\s*[·∙•] ?/
const CLAUSE_END =
  /[.!](?:\s+|$)|\s*\n\s*| [—–-] |\||[,;] (?=please|try|reset|upgrade)|(?<=reached) (?=resets)/

/** A host may put a word or two of state first, as in "Goal paused · …". */
const PREAMBLE = /^[⎿■●⚠✕✗❌\s]+\ufe0f? *|^\w+ (?:paused|stopped) · /

/** Whether an agent's last message is, as a whole, shaped like a notice that its host put there. */
export const isNotice = (message: string): boolean => {
  if (message.length > LONGEST) return false
  const text = message.trim().toLowerCase().replaceAll('’', "'").replace(PREAMBLE, '')
  if (ERROR_LABEL.test(text)) return !PROSE.test(text.replace(/\{.*\}/s, '{}'))

  const parts = text.split(HOST_SEPARATOR).map((part) => part.split(CLAUSE_END).filter(Boolean))
  return (
    HEADLINE.test(parts[0]?.[0] ?? '') &&
    parts.every((clauses) => clauses.slice(1).every((clause) => SEQUEL.test(clause))) &&
    !PROSE.test(text)
  )
}

/** Whether a notice says that it reports a failed request, even if we cannot tell the cause. */
export const isApiError = (message: string): boolean => /^\W*(api|system) error/i.test(message)
