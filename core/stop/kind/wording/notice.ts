import { anyOf, pattern } from '../../pattern.ts'

// These tables see the message as written, in lower case, because its punctuation is evidence.

const ADVICE = anyOf(
  /try|retry|wait|continuing|come back|return|resume|upgrade|run|use|switch|visit/,
  /contact|ask|request|raise|increase|create|enable|turn|manage|add|get|buy|purchase|subscribe|check|view|learn|start/,
  /please|if you|you (have|can|will)|to \w+|(double )?press|(log|sign) ?in/,
)

/** What a host's advice is about. An agent's is about the work. */
const HOST_MATTER = anyOf(
  /again|later|wait|retry|tomorrow|next|continu|another|more\b|esc\b|\d| \/[a-z]|\.(com|ai)\b/,
  /limit|reset|usage|quota|credit|funds|billing|subscription|upgrade|admin|support|terms|(log|sign) ?in/,
  /model|opus|sonnet|haiku|new token|thread|session|conversation|internet|network/,
)

/** The later clauses of a notice: advice, a reset, a command or a link. */
export const SEQUEL = anyOf(
  pattern`^(?=.*${HOST_MATTER})(or )?${ADVICE}\b`,
  /^api error|\brun \/[a-z]/,
  /^(your (\S+ ){0,2}|the )?(limits?|quota|usage|credits|access) (will|resets?|renews?)\b/,
  /^(it )?(will )?resets?\b|^(\/[a-z]|\(|\d+$|[ap]m$)|https?:/,
)

/** A labelled error may also go on about the request. */
export const ERROR_SEQUEL = anyOf(
  /\b(sorry|we|request|response|server|service|error|issue|persist|temporar|model|more info)/,
  /\b(you|please|reset|limit|usage|credit|quota|plan\b|conversation|prompt|context)/,
  /token|billing|again|retry|api|must|\{\}|\d|[一-龥]/,
  /\b(proxy|firewall|gateway|network|connection|certificate|provider|account|organi[sz]ation|key)/,
  /^(try|check|see|use|run|set|remove|reduce|start|contact|ask|update|re-read)\b|\b(your|claude)\b/,
  /\b(tool|image|pdf|attachment|session|safeguard|polic|support|invalid|expected|required)/,
)

/** Signs of an author: Markdown, the first person, talk of code, of wording or of work done. */
export const PROSE = anyOf(
  /```|^[#>|*"`-]|\n *([#>|*-]|\d\.) |\n\n *(?!you have|please retry)[a-z]/,
  /\} [^·(\]]|\?$|\bnow (\w+s|using)\b/,
  /\b(i|i'm|i've|i'll|me|my|let's)\b(?!\.e)|\w\.(tsx?|jsx?|py|rs|go|md)\b(?!\/)|\w\(\)`/,
  /\b(fixed|added|implemented|tests?|mock|parser|regex|banner|wording|is what)\b/,
  /\bwhich is why\b|\b\d{3} (responses|replies|errors) (?!\()|(raised|thrown) (by|when)/,
  /\b((?<!usually )means|indicates|appears(?! to)|shows|says|displays|parses|decodes|you'd)\b/,
  /\b(is|are) (now|returned|thrown|raised|shown|printed|caused|retried|handled|logged)\b/,
  /\b(that|this|which)( is| was|'s) (the|what|how|why)\b|(?<!flagged )\bthis (message|text|comes)\b/,
  // A notice ends at its time, or at the time's zone.
  /(\|\d+|\([a-z]+\/[\w/-]+\)) (?!or )[a-z]/,
  /\d[ap]m (?!tomorrow|today|local|\w+ time|\w{2,3}t\b)[a-z]{4}/,
  /(\b\d*[ap]m|\)|\d|login) (is|was|when|comes|came|gets|happens|should)\b/,
  /^error: .*`|→|, so (?!a retry)/,
  // Agents report the limits of the services that they use in the same words.
  /\b(github(?! copilot|\.com)|gitlab|npm|pypi|docker|registry|vercel|stripe|ssh|disk)\b/,
)
