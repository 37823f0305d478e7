// Passphrases of several words, which only their grammar tells from a remark about one.
import { FOREIGN_PASSWORD } from './languages.ts'
import type { Rule } from './rule.ts'
import { isPlaceholder, speaksOfOne } from './values.ts'

/** Words that hold a sentence together, or that a form says of its fields. */
const GRAMMAR =
  /^(?:an?|the|is|are|was|be|been|has|have|not?|never|to|of|in|on|at|by|for|from|with|via|using|and|or|but|if|as|it|its|this|that|you|we|must|should|can|cannot|will|too|only|still|see|ask|same|\w+ly|required|optional|invalid|missing|characters?|chars|words?|min(?:imum)?|max(?:imum)?|str(?:ing)?|null)$/i

const LABEL = `pass ?phrase|(?:seed|recovery|secret|backup) ?(?:phrase|words)|mnemonic|password|psk|${FOREIGN_PASSWORD}`
const OWNER = String.raw`(?: (?:for|of|on|to) [^\n:=,"']{1,60}?)?`
const SIGN = String.raw`["'*]{0,2}(?: ?[:=：]| (?:is|was|ist|lautet|es|est):?)\*{0,2} {0,8}`
const WORDS = String.raw`[\p{L}\d]{1,20}(?: [\p{L}\d]{1,20}){2,23}?[!?]?`

const SEED_WORDS = 12

/** Without quotes. Only English grammar is known, so a label in another language has no row. */
const FEWEST_WORDS: readonly (readonly [label: RegExp, words: number])[] = [
  [/^(?:mnemonic|seed|recovery)/i, SEED_WORDS],
  [/phrase|words|psk/i, 3],
  [/^password/i, 4],
]

const grammarIn = (words: readonly string[]): number =>
  words.filter((word) => GRAMMAR.test(word)).length

const isUnquotedPhrase = (value: string, _: string, lead: string): boolean => {
  const words = value.split(' ')
  const [, fewest = Infinity] = FEWEST_WORDS.find(([label]) => label.test(lead)) ?? []
  const isRemark = /^\w+(?:ed|ing) |\w{4}ed$/.test(value) && words.length < SEED_WORDS
  return words.length >= fewest && grammarIn(words) < words.length / 6 && !isRemark
}

/** Quotes mark a value, unless it is a message: one that a program shows, or that is translated. */
const isQuotedPhrase = (value: string, _: string, lead: string): boolean => {
  const words = value.split(' ')
  const isStated = /^pass ?phrase|^--| (?:is|was|to|ist|lautet|es|est)\b/i.test(lead)
  const isMessage = /\b(?:required|invalid|incorrect|must|enter|wrong|least|failed)\b/i.test(value)
  return !isMessage && (isStated || (words.length >= 4 && grammarIn(words) === 0))
}

const phrase = (pattern: string, isPhrase: Rule['isSecret']): Rule => ({
  cue: new RegExp(LABEL, 'i'),
  pattern: new RegExp(pattern, 'gimu'),
  isSecret: (value, before, lead) =>
    !isPlaceholder(value) && !speaksOfOne(value) && isPhrase(value, before, lead),
})

/** Secrets that are several words after a label. */
export const BY_PHRASE: readonly Rule[] = [
  phrase(
    String.raw`(?:--(?:[a-z]{1,20}-)?)?(?:${LABEL})${OWNER}(?:${SIGN}| (?:to )?|\()["'“„«]([^\s"“”»]{1,40}(?: [^\s"“”»]{1,40}?){1,23}?)(?=["'“”»](?!\p{L}))`,
    isQuotedPhrase,
  ),
  phrase(
    String.raw`(?:${LABEL})${OWNER}${SIGN}(${WORDS})(?=[.,;](?!\S)| (?:if|and|but|so) |[ \r]?$)`,
    isUnquotedPhrase,
  ),
]
