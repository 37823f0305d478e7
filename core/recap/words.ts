// Lengths in words, for any script.

const DENSE = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}`
const UNSPACED = String.raw`\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`

/** Where no spaces are written, a few characters stand for a word. So do 40 of a long token. */
const WORD = new RegExp(
  String.raw`[${DENSE}]{1,2}|(?:[${UNSPACED}]\p{M}{0,3}){1,4}|[^\s${DENSE}${UNSPACED}]{1,40}`,
  'gu',
)

export const wordsIn = (text: string): readonly string[] => text.match(WORD) ?? []

export const wordCount = (text: string): number => wordsIn(text).length

/** At most `most` words. A cut is marked, and falls after a clause if one ends nearby. */
export const cutTo = (text: string, most: number): string => {
  const over = [...text.matchAll(WORD)][Math.max(0, most)]
  if (!over) return text
  const kept = text.slice(0, over.index)
  const clause = [...kept.matchAll(/[,;:] | [-–—(]|[，；、]/g)].at(-1)?.index ?? 0
  const cut = clause > kept.length * 0.7 ? kept.slice(0, clause) : kept
  return cut && `${cut.replace(/[\s.,;:(–—-]{1,8}$/, '')}…`
}

/** Whether a text introduces what follows it. */
export const leadsIn = (text: string): boolean => /[:：]$/.test(text)

/** Ends a text as a sentence. */
export const closed = (text: string): string =>
  text === '' || /[.!?…。！？؟।]["'”’)」]?$/.test(text)
    ? text
    : `${text.replace(/ ?[,;:：]$/, '')}.`

/** Capitalises a first word of plain letters. A path or an identifier keeps its case. */
export const capitalised = (text: string): string =>
  text.replace(/^\p{Ll}(?=[\p{Ll}'’]*[,.?!:]?(?: |$))/u, (letter) => letter.toUpperCase())
