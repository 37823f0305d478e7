// What a value looks like, whatever stands around it.
import { FOREIGN_PASSWORD } from './languages.ts'

const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g

/** The words and numbers in a name: `dbPass_2` has db, Pass and 2. */
export const piecesOf = (name: string): readonly string[] => name.match(PIECE) ?? []

const isWord = (piece: string): boolean =>
  piece.length > 3 && /[aeiouy]/i.test(piece) && !/[^aeiouy]{4}/i.test(piece)

/** Chance changes case or kind of character about every second step, and spells few words. */
export const isScrambled = (value: string): boolean => {
  const pieces = piecesOf(value)
  const { length } = pieces.join('')
  const spelt = pieces.filter(isWord).join('').length
  return pieces.length > 1 && (spelt < length * 0.3 || length < pieces.length * 2.6)
}

/** A digest, a commit, a UUID or a key: only a label can tell which. */
export const isHex = (value: string): boolean =>
  /^(?:0x)?[\da-f-]{16,}$/i.test(value) && /\d/.test(value)

/** What hosts and APIs call their messages, calls and other objects. */
const ID =
  /^(?:msg|req|resp|(?:srv|mcp)?toolu|tool(?:use)?|call|fc|rs|chatcmpl|cmpl|gen|run|step|thread|asst|file|batch|msgbatch|ses|session|prt|conv|org|proj|user|acct|cus|sub|price|prod|evt|pi|pm|ch|in|cs|dpl|prj|pk|sha\d+)[_-]/

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i

/** An id, unless a label says that it is a key. */
export const isId = (value: string): boolean => ID.test(value) || UUID.test(value)

/** A package's version or folder, which pnpm ends with a digest. */
export const isPackage = (value: string): boolean =>
  /node_modules\/|(?:@|^[~^])\d+\.\d+\.\d/.test(value)

const PLACEHOLDER = [
  /^(?:[<[{(*•…]|\$[{(]|\$[A-Za-z_]+\d?$|\$[A-Z_\d]+$|\$env:|%\w+%|%s$|#\{)|\$\{|\{\{/,
  /^(?:test(?:ing)?|fake|mock|stub|sample|demo|todo|unused|foobar|not.needed)$/i,
  /x{5}|X{5}|\*{3}|\.{3}|…/,
  /(?:^|[^a-z])(?:your|example|placeholder|dummy|redacted|change.?me|replace.?me)(?![a-z])/i,
]

export const isPlaceholder = (value: string): boolean =>
  PLACEHOLDER.some((each) => each.test(value))

/** What a manual writes where the credential goes. */
const STAND_IN = /^(?:[a-z]+[_-])*(?:pass(?:word|wd)?|pwd|secret|token|key)$/i

/** Stands where only a credential can, and is no placeholder or option. */
export const isGiven = (value: string): boolean =>
  !isPlaceholder(value) && !STAND_IN.test(value) && !value.startsWith('-')

/** What a form, a type or a report says of a secret. */
const STATE =
  /^(?:string|number|boolean|bytes|text|null|none|nil|undefined|true|false|yes|required|optional|missing|invalid|incorrect|wrong|mismatch|expired|empty|unset|hidden|unchanged|enabled|disabled|await|input|value|varchar)$/i

export const isState = (value: string): boolean => STATE.test(value)

const ADDRESS =
  /^(?:(?:\w+:)?\/\/|\w+\]\(|arn:|~\/|\.\.?\/|\/[a-z.]+\/|[a-z]+\/[a-z_.-]{3,}\/|[A-Z]:$)/
const FILE =
  /^[\w./-]+\.(?:[a-z]{1,3}|json[cl]?|yaml|toml|html|conf|java|[jt]sx|swift|local)(?::\d+)*$/
const DATE = /^20\d\d-\d\d-\d\d/
const STANDARD =
  /^(?:argon|sha|md|base|utf|pbkdf|aes|rsa|[ehr]s|ed|oauth|u?int|x|v)-?\d[\d.]*[a-z]{0,5}$/i

/** Something that says where a secret is, or what sort it is, and so is none itself. */
export const isPublic = (value: string): boolean =>
  isPlaceholder(value) ||
  isPackage(value) ||
  [ADDRESS, FILE, DATE, STANDARD].some((each) => each.test(value))

const EXPRESSION =
  /^(?:[!&*@$]|[)\]]{1,3}\.)?[A-Za-z_]+\d{0,3}(?:[([]|(?:\??\.|::|->)[A-Za-z_]+\d?(?:$|[.([!?]))/

/** A call, a lookup or a member, as in `hash(raw)`, `).fill(x)` or `req.body.password`. */
export const isCode = (value: string): boolean => EXPRESSION.test(value)

const CODE_WORD =
  /\b(?:this|self|env|environ|conf|config|cfg|settings|options|opts|args|argv|props|params|req|request|body|data|form|input|state|user|creds|credentials|var|local|value|current|string|str|text|key|token|secrets?|pass(?:word|wd)?|pwd?)\b/i

/** Words joined by dots, as in `blue.river.stone`, of which none is common in code. */
export const isDottedPhrase = (value: string): boolean =>
  /^[A-Za-z][a-z\d]+(?:\.[A-Z\d]?[a-z\d]+)+!?$/.test(value) && !CODE_WORD.test(value)

/** Made by a machine, rather than chosen by a person. */
export const isGenerated = (value: string): boolean =>
  isHex(value) || (/[A-Za-z\d+/]{14}|^[\w-]{32}/.test(value) && isScrambled(value))

/** Words joined as in code: `db_password`, `Uint8Array`, `same-origin`. */
export const isName = (value: string): boolean =>
  /^[a-z]+\d{0,2}(?:[_:.-][a-z]+\d{0,2})+$|^[a-z]+$|^u?int\d+array$/i.test(value) &&
  !isGenerated(value)

const NAMES_A_SECRET = /\b(?:pass(?:word|wd|phrase)?|pwd?|secrets?|token|key)\b/i
const IN_TRANSLATION = new RegExp(`(?:^| )(?:${FOREIGN_PASSWORD})(?:$|[ .:])`, 'i')

/** A variable or a message, such as `db_password` or "Enter your password". */
export const speaksOfOne = (value: string): boolean =>
  ((isName(value) || value.includes(' ')) && NAMES_A_SECRET.test(piecesOf(value).join(' '))) ||
  IN_TRANSLATION.test(value)

/** Letters mixed with digits or symbols, as no word of a sentence is. */
export const isOdd = (value: string): boolean =>
  /^[!-~]{6,}$/.test(value) &&
  /[a-z]/i.test(value) &&
  /\d|[!@#$%^&*+]./.test(value) &&
  !/^\d+-?[A-Z]?[a-z]+$/.test(value) &&
  !isName(value) &&
  !isCode(value)
