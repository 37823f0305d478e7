import { FOREIGN_FOR, FOREIGN_IS, FOREIGN_KEY, FOREIGN_PASSWORD } from './languages.ts'
import { valueAfter, type Rule } from './rule.ts'
import {
  isCode,
  isDottedPhrase,
  isGenerated,
  isHex,
  isId,
  isOdd,
  isPublic,
  isState,
  piecesOf,
  speaksOfOne,
} from './values.ts'

const PASSWORD = `${FOREIGN_PASSWORD}|pass(?:word|wd|phrase|code)?|pwd?|psk|mnemonic`
const LABEL = `${PASSWORD}|secret|token|key|credential|creds|auth|salt|pepper|bearer|session|${FOREIGN_KEY}`

const HAS_LABEL = new RegExp(LABEL, 'i')

/** A label, and the rest of the name that holds it. */
const NAME = String.raw`(?:${LABEL})(?:[\w-]{0,40})(?![\w-])`

/** How much a name says. Keys and tokens are of many sorts, so theirs must look generated. */
type Strength = 'password' | 'secret' | 'hint' | 'session'

const STRENGTHS: readonly (readonly [Strength, RegExp])[] = [
  [
    'password',
    /pass ?(?:word|wd|phrase|code)\b|\b(?:pwd?|psk|mnemonic|(?:store|key|ssh|db)?pass)\b/,
  ],
  ['secret', /secret\b|(?:api|access|account|private|signing|encryption|master|license) ?key\b/],
  ['secret', /(?:api|access|auth|refresh|bot|bearer|github|npm) ?token\b/],
  ['hint', /(?:token|key|credential|secret)s?\b|\b(?:creds|auth|salt|pepper|bearer)\b/],
  ['session', /session$/],
]

/** A name that is about a secret, or that holds a key of another sort. */
const ABOUT = new RegExp(
  String.raw`\b(?:ids?|name|ur[li]|path|file|dir|type|length|policy|field|label|input|header|env|var|ref|arn|prompt|hint|error|message|text|regex|pattern|prefix|algorithm|method|mode|count|rate|expiry|ttl|endpoint|provider|fingerprint|hash|stdin|timeout|age|days|attempts|rounds|size|limit|version|manager|commit|sha)$` +
    String.raw`|\b(?:public|pub|publishable|cache|idempotency|partition|sort|primary|foreign|row|page|next|continuation) (?:key|token)` +
    String.raw`|\b(?:first|second|third|single|multi|one|two|render|tests?) pass\b`,
)

/** These need not be in letters that `piecesOf` knows. */
const FOREIGN_STRENGTHS: typeof STRENGTHS = [
  ['password', new RegExp(`(?:${FOREIGN_PASSWORD})$`, 'i')],
  ['hint', new RegExp(`(?:${FOREIGN_KEY})$`, 'i')],
]

const strengthOf = (name: string): Strength | undefined => {
  const [foreign] = FOREIGN_STRENGTHS.find(([, each]) => each.test(name)) ?? []
  if (foreign) return foreign
  const words = (piecesOf(name).join(' ') || name).toLowerCase()
  return ABOUT.test(words) ? undefined : STRENGTHS.find(([, each]) => each.test(words))?.[0]
}

/** In `PASSWORD_RESET_WINDOW=3600`, the label only says what the number is about. */
const ENDS_IN_LABEL = new RegExp(String.raw`(?:${LABEL})s?[_\d]*$`, 'i')

/** What follows the quote that closes a prompt, as in `ask("Password:", "text")`. */
const BETWEEN_STRINGS = /^[;,)]{0,3}\s|^\)\./

const isAssigned = (strength: Strength, value: string, sign: string, name: string): boolean => {
  const isQuoted = /["'`]$/.test(sign)
  if (isPublic(value) || (/^\d{1,9}[a-z]{0,2}$/.test(value) && !ENDS_IN_LABEL.test(name)))
    return false
  if (isQuoted && BETWEEN_STRINGS.test(value)) return false
  if (strength === 'session') return isGenerated(value) && !isId(value) && !value.includes(' ')
  // In code, two words with a dot between them are more often a member.
  const mayBeMember = !isQuoted && sign !== '=' && /^[a-z]+\.[a-z]+$/i.test(value)
  if (strength === 'password' && isDottedPhrase(value) && !mayBeMember) return true
  if (!isQuoted && isCode(value)) return false
  if (isGenerated(value) && !value.includes(' ')) return true
  if (strength === 'hint')
    return (
      (isQuoted ? /token|credential/i : /token/i).test(name) && value.length >= 10 && isOdd(value)
    )
  if (isState(value) || speaksOfOne(value) || /^[A-Z][a-z]+ |^[A-Z]+_[A-Z_]+$/.test(value))
    return false
  if (isQuoted || isOdd(value)) return true
  if (name === 'PWD' && sign !== '=') return false // The working folder
  // A bare word is a value in a setting, but a variable in code and the next word in prose.
  const isSetting =
    sign === '=' || sign === '>' || (/^[A-Z_\d]+$/.test(name) && /^(?:: | = | +)$/.test(sign))
  return isSetting || (strength === 'password' && /^\d{6,}$/.test(value))
}

/** How English ends the words that describe a password: "rejected", "mandatory", "elsewhere". */
const DESCRIBES =
  /(?:ed|en|ing|ly|ble|al|ive|ous|[ae]nt|ful|less|[ao]ry|ic|ect|[aei]te|ure|ise|where|text|case|here|own)$/

/** No other language's descriptions are known. */
const isEnglish = (name: string, sign: string): boolean =>
  / (?:is|was)\b[ :a-z]*$/.test(sign) && !FOREIGN_STRENGTHS.some(([, each]) => each.test(name))

const SAYS_SO = new RegExp(`(?: (?:is|was|to)\\b|${FOREIGN_IS})[ :a-z]*["'\`]?$`)

/** A password with no digit or symbol, where a sentence says outright that it is one. */
const isSpelledOut = (value: string, sign: string, name: string): boolean =>
  SAYS_SO.test(sign) &&
  !isState(value) &&
  !speaksOfOne(value) &&
  (isDottedPhrase(value) ||
    (/^[A-Za-z]{6,}$/.test(value) && /["']$/.test(sign)) ||
    /^\d{6,}$/.test(value) ||
    (/^[A-Za-z]{9,}$/.test(value) && isEnglish(name, sign) && !DESCRIBES.test(value)))

/** A branch such as `fix-auth`, or words such as "in commit", before a commit's id. */
const isAboutCommit = (name: string, sign: string): boolean =>
  !ENDS_IN_LABEL.test(name) ||
  /^(?:fix|feat|feature|add|chore|refactor)-|[a-z-]-auth$|^auth$/.test(name) ||
  /\b(?:commit|sha|hash|branch|main)\b/i.test(sign)

const isMentioned = (strength: Strength, value: string, sign: string, name: string): boolean => {
  if (strength === 'session' || isPublic(value) || value.includes(' ')) return false
  if (strength === 'password' && isSpelledOut(value, sign, name)) return true
  const isNextLine = sign.includes('\n')
  if (isCode(value) || (isNextLine && /^[A-Z_\d]+=(?!=|$)/.test(value))) return false
  if (isHex(value) && value.length === 40) return !isAboutCommit(name, sign)
  const takesChosen =
    strength === 'password' || (strength === 'secret' && isNextLine) || /^--(?!key)/.test(name)
  return isGenerated(value) || (takesChosen && isOdd(value))
}

/** Colours, and what may close a name, as in `"key"]`, `**Key**` or `Key [None]`. */
const CLOSE = String.raw`(?:\x1b\[[\d;]{0,12}[mK]){0,4}\\?["'\x60]?[\]*]{0,2}(?: ?\[[\w*]{1,24}\])?`
const TYPE = String.raw`(?::? ?&?(?:string|str)(?= =))?`
const SIGN = String.raw`(?:=>|[:?]=|:-|[:=：](?![=:]))(?:\*\*(?!\*))?(?:\x1b\[[\d;]{0,12}[mK]){0,4}`
const BREAK = String.raw`(?:[|>]-?|\\)?\s{1,40}(?:\x60{3}\w{0,10}\s{1,20})?`

/** What stands between a name and its value. */
const ASSIGNMENTS = [
  String.raw`${CLOSE}${TYPE}[ \t]{0,24}${SIGN}[ \t]{0,24}(?:[bfr](?=["']))?`,
  String.raw`["']?\)? (?:\|\||\?\?|or) (?=["'])`, // A default
  String.raw`(?:</\w{1,10}>|["'])?,?\s{0,40}(?:["']?value["']?[:=] ?|<string>)`, // A pair
  String.raw`["'](?: \{[^{}]{0,300}?\s|, ?)default {0,20}= ?(?=["'])`, // Terraform, argparse
  String.raw`[ \t](?<=(?:#define|setenv|setx|(?:^|\n)ENV) \w{1,60}.)[ \t]{0,40}`,
  String.raw` (?=")(?<=(?:^|\n) {0,8}set \w{1,60} )`, // Tcl
  String.raw`\((?<=(?:set|with)_?password\()(?=["'])`, // A setter
  String.raw`["']?, ?(?=["'])(?<=(?:define|put|[gs]et(?:env|default|Property))\( ?["']?[\w.]{1,60}["']?, ?)`,
  String.raw`>(?=[^<\n]{1,200}</)`,
].join('|')

/** The same where ordinary words and arguments stand too. */
const MENTIONS = [
  String.raw`${CLOSE}(?: (?:for|of|on|to|from|in|I|we|you|${FOREIGN_FOR}) [^\n:=,]{1,60}?| \([^\n)]{1,40}\))?(?:'s(?= )| (?:is|was|to)\b(?: now)?:?|[:=：]| [=—])[ \t]?${`(?:${BREAK})?`}`,
  String.raw`[^\n:=,.。，]{0,40}?(?:${FOREIGN_IS})[:：]? ?`,
  String.raw`${CLOSE}(?: ?[|,→—–-]|\()?\s{0,40}(?<![\w-])`,
  String.raw`["'](?:, ?|\] ?= ?)`,
  String.raw`(?: prompt)?,? (?:just )?(?:type|enter|use|answer)(?: in| with)? `,
].join('|')

/** What follows most labels in prose. Passing over it here saves judging it. */
const SHORT_WORD = String.raw`[a-z]{1,8}[,.]?\s`

const LEADING_NAME = new RegExp(`^${NAME}`, 'i')

const labelled = (
  between: string,
  judge: (strength: Strength, value: string, sign: string, name: string) => boolean,
): Rule => ({
  cue: HAS_LABEL,
  pattern: valueAfter(`${NAME}(?:${between})`),
  isSecret: (value, before, lead) => {
    if (value.length < 4) return false
    const [rest = ''] = LEADING_NAME.exec(lead) ?? []
    const [start = ''] = /(?:[A-Za-z]+ )?[\w-]*$/.exec(before.slice(-40)) ?? []
    const strength = strengthOf(start + rest)
    const name = start.slice(start.indexOf(' ') + 1) + rest
    return strength !== undefined && judge(strength, value, lead.slice(rest.length), name)
  },
})

/** Secrets that are known by the name that they are given. */
export const BY_LABEL: readonly Rule[] = [
  labelled(ASSIGNMENTS, isAssigned),
  labelled(`(?:${MENTIONS})(?!${SHORT_WORD})`, isMentioned),
  {
    // A word that ends a line of YAML, which prose would have gone on from.
    pattern: /^[ \t-]{0,40}[a-z_.]{0,40}pass(?:word|wd|phrase)(?:: | = )([a-z]{6,64})$/gm,
    isSecret: (value) => !isState(value) && !speaksOfOne(value) && !isPublic(value),
  },
  {
    cue: / is (?:my|the|our) (?:\w+ ){0,2}(?:key|token|secret|password)/,
    pattern:
      /(?<![\w-])([\w-]{16,200})(?= is (?:my|the|our) (?:\w+ ){0,2}(?:key|token|secret|password)\b)/g,
    isSecret: isGenerated,
  },
]
