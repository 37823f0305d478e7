import { anyOf, pattern } from '../../pattern.ts'

// These tables see the message as written, in lower case, because its punctuation is evidence.

const NOT_VERB = /opus|plus|aws|credits|requests|tokens|messages|included|specified|shared|selected/

/** Words that only a sentence has: its small words, and what look like verbs. */
const GRAMMAR = anyOf(
  /the|an?|for|when|if|on|with|to|is|was|no|not|it|we|s?he|they|our|should|can|will|got|saw/,
  pattern`(?!${NOT_VERB})\w{2,}(s|ed)`,
)

/** A few words that qualify a noun, such as "org's monthly spend". Hosts keep changing them. */
const WORDS = pattern`((?!${GRAMMAR} )[\w'./$()-]+ ){0,4}`
const SUBJECT = pattern`(the |this |your )?${WORDS}`
const YOU_HAVE = /(sorry, )?you('ve| have)?/
const SPENT = /hit|reached|exceeded|exhausted|used up|used all/
const LAPSED = /(has )?(been )?(expired|revoked)( or invalid)?|is no longer valid/
const ALLOWANCE = /limits?|quota|cap|allowance|budget|credits|usage|messages|requests/

/** A host's limit is on a model, a plan or a period. One "on the staging bucket" is not its own. */
const OWN = anyOf(
  /claude|codex|copilot|opus|sonnet|haiku|model|[a-z]-?\d|[a-z] \d\.\d/,
  /plan|account|org|team|workspace|usage|messages|requests|tokens/,
  /now|session|hour|day|week|month|period|cycle/,
)
const SCOPE = pattern`( (for|on|of|with|by|in)(?=.*${OWN})( [\w'.-]+){1,4})?( \([^)]{1,60}\))?`

const ASIDE = /( right now)?(, which may .*)?/
const SECRET = /token|session|login|key|credentials|subscription/
const SERVER = pattern`we('re| are)|${SUBJECT}(model|service|servers?|api) (is|are)`
const OVERLOADED = /overloaded|at capacity|limiting requests|(?<=temporarily )unavailable/
const REFUSES = /has disabled|does( not|n't) (have|include)/
const ACCOUNT = /org|organization|account|seat type|group|team|workspace|usage allocation|\w+_key/

const HEADLINES = anyOf(
  pattern`${YOU_HAVE} ${SPENT} ${SUBJECT}${ALLOWANCE}`,
  pattern`${YOU_HAVE} (been rate.limited|hit a rate limit( that .*)?|exhausted your capacity)`,
  pattern`(you('re| are|r \w+ is|'ve run| have run) )?out of (your )?${WORDS}${ALLOWANCE}`,
  pattern`${SUBJECT}${ALLOWANCE} (has been |is )?(${SPENT}|set to \$0)`,
  /rate.limited|too many requests|exceeded retry limit, last status: .*/,

  pattern`${SERVER} (currently |temporarily )?${OVERLOADED}`,
  pattern`(${SERVER}|${WORDS}is) (currently )?experiencing high (load|demand|traffic)${ASIDE}`,
  /(repeated )?(529 |server )?overload(ed)?( errors?)?|request timed out/,
  /unable to connect to api(: [^,]*)?/,

  pattern`${SUBJECT}(balance|prompt|input|request|conversation) (is )?too (low|long|large)`,
  /\w+ ran out of room in the model's context window/,

  pattern`${WORDS}(requires (extra )?usage( credits)?|is not available with ${SUBJECT}plan)`,
  /(upgrade your plan|add a payment method|please sign in) to continue/,
  /insufficient (balance|credits)/,

  pattern`(your )?${WORDS}${SECRET} ${LAPSED}`,
  pattern`(this|your) ${WORDS}(has been|is) disabled`,
  pattern`your ${ACCOUNT} (is on hold.*|${REFUSES}.*(claude|codex|usage).*)`,
  /not logged in|invalid (api key|auth token)|(provider )?authentication (required|failed)|please run \/login/,
  /your org\w* requires an api key/,
  pattern`failed to authenticate(: .*${SECRET}.*)?`,
)

/** The whole first clause of a notice. */
export const HEADLINE = pattern`^${HEADLINES}${SCOPE}$`

/** How a first clause starts that may go on in any way, if a host's dot follows it. */
export const OPENING = anyOf(
  /^you('ve hit your|'ve reached your|'re out of) /,
  pattern`^(your|the) ${ACCOUNT}\b.*(out of|disabled|suspended|expired|${SPENT})`,
  pattern`^${WORDS}authentication (error|failed)$|^(prompt|request) (is )?too (long|large)`,
)

/** Two or more words that lead up to a headline, as in "It should match: Not logged in". */
export const QUOTATION = pattern`\S \S+\s+\W{0,2}${HEADLINES}\W*$`

/** What only a host puts after its dot, whatever came before, unless that is a quotation. */
export const REMEDY = /[·∙] ((please )?run \/(login|status)\b|api error: )/

const REPORTER = /api|system|provider|internal|agent execution|ran into this/

/** How Claude Code and Codex begin the report of a failed request, in words that nobody types. */
export const HOST_ERROR = pattern`^\[?${anyOf(
  /(api|system) error( \([^)]{1,80}\))?[:\]]|api error \(|error during compaction:/,
  /autocompact is thrashing:|request too large \(max|there's an issue with the selected model \(/,
  /pdf (too large \(max|is password protected\. try)|the pdf file was not valid\. try/,
  /image was too large\. (double|try)|an image in the conversation (exceeds|could not)/,
  /the model's tool call could not be parsed \(|claude code (is unable to|did not send)/,
  /failed to (refresh oauth token|authenticate)(:|\. api error)|not connected to cloud gateway/,
  /your access token could not be refreshed(\. please| because your)/,
  /to use codex with your chatgpt plan,|you hit your spend cap set/,
)}`

/** A host's label on an error that it passes on as if the agent had said it. */
export const ERROR_LABEL = pattern`^\[?(${REPORTER} )?error( during \w+)?(:|\]| \()`
