import { anyOf, pattern } from '../../pattern.ts'

// These tables see the message as written, in lower case, because its punctuation is evidence.

/** Words that only a sentence has: its small words, and what look like verbs. */
const GRAMMAR = anyOf(
  /the|an?|for|when|if|on|with|to|is|was|no|not|it|we|s?he|they|our|should|can|will|got|saw/,
  /(?!opus|plus|credits|requests|tokens|messages|included|specified|shared)\w{2,}(s|ed)/,
)

/** A few words that qualify a noun, such as "org's monthly spend". Hosts keep changing them. */
const WORDS = pattern`((?!${GRAMMAR} )[\w'./$()-]+ ){0,4}`
const SUBJECT = pattern`(the |this |your )?${WORDS}`
const YOU_HAVE = /(sorry, )?you('ve| have)?/
const ALLOWANCE = /limits?|quota|cap|allowance|budget|credits|usage|messages|requests/
const SCOPE = /( (for|on|of|with|by|in)( [\w'.-]+){1,4})?( \([^)]{1,40}\))?/

const HEADLINES = anyOf(
  pattern`${YOU_HAVE} (hit|reached|exceeded|exhausted|used up|used all) ${SUBJECT}${ALLOWANCE}`,
  pattern`${YOU_HAVE} (been rate.limited|hit a rate limit.*|exhausted your capacity)`,
  pattern`(you('re| are|r \w+ is|'ve run| have run) )?out of ${WORDS}${ALLOWANCE}`,
  pattern`${SUBJECT}${ALLOWANCE} (has been |is )?(reached|exceeded|exhausted|hit|set to \$0)`,
  pattern`${SUBJECT}(balance|prompt|input|request|conversation) (is )?too (low|long|large)`,
  pattern`(your )?${WORDS}(token|session|login|key|subscription) (has )?(expired|revoked)`,
  pattern`(this|your) ${WORDS}(has been|is) disabled`,
  pattern`${WORDS}(is experiencing high (load|demand)|requires usage credits)`,
  /your (organization|account|seat type) (has disabled|does( not|n't) (have|include)).*/,
  /(repeated )?(529 |server )?overload(ed)?( errors?)?|request timed out/,
  /(unable to connect to api|failed to authenticate)(: .*)?|rate.limited|too many requests/,
  /not logged in|invalid api key|authentication (required|failed)|please run \/login/,
  /upgrade your plan to continue|insufficient (balance|credits)/,
)

/** The whole first clause of a notice. */
export const HEADLINE = pattern`^${HEADLINES}${SCOPE}$`

/** A host's label on an error that it passes on as if the agent had said it. */
export const ERROR_LABEL = /^\[?(api |system |provider )?error( during \w+)?(:|\]| \()/

/** What the later clauses of a notice have: a remedy, a reset, or a word to the user. */
export const SEQUEL = anyOf(
  /^(or )?(try|retry|wait|continuing|come back|return|resume|upgrade|run|use|switch|visit)\b/,
  /^(or )?(contact|ask|add|get|buy|purchase|check|(double )?press|esc|learn|subscribe|to \w+)\b/,
  /\b(you|please|reset|limit|usage|credit|quota|plan\b|api error|(log|sign) ?in)/,
  /^(\/[a-z]|\(|\d|[ap]m$)|https?:|\b(conversation|prompt)\b/,
)

/** A labelled error may also go on about the request. */
export const ERROR_SEQUEL = anyOf(
  /\b(sorry|we|request|response|server|service|error|issue|persist|temporar|model|more info)/,
  /token|billing|again|retry|api|\d|[一-龥]/,
)

/** Signs of an author: Markdown, the first person, talk of code, of wording or of work done. */
export const PROSE = anyOf(
  /\} [^·(\]]|```|^[#>|*"`-]|\n *([#>|*-]|\d\.) |\n\n *[a-z]/,
  /\b(i|i'm|i've|i'll|me|my|let's)\b(?!\.e)|\w\.(tsx?|jsx?|py|rs|go|md)\b(?!\/)|\w\(\)`/,
  /\b(fixed|added|implemented|tests?|mock|parser|regex|banner|wording|means|is what)\b|, so /,
  /\b(is|are) (now|returned|thrown|raised|shown|printed|caused)\b|\bnow (\w+s|using)\b/,
  /\b(that|this|which)( is| was|'s) (the|what|how|why)\b|\bthis (message|text|comes)\b/,
  /([ap]m|\)|\d|login) (is|was|when|appears|comes|came|shows|gets|happens|should)\b/,
)
