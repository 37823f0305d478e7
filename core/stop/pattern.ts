const sourceOf = (pattern: RegExp): string => `(?:${pattern.source})`

/** Tables use plain groups because they read better. Nobody wants what they capture. */
const uncaptured = (source: string): string => source.replace(/(?<!\\)\((?!\?)/g, '(?:')

/** Matches where any of the patterns does, so that a table can hold one wording a line. */
export const anyOf = (...patterns: readonly RegExp[]): RegExp =>
  new RegExp(patterns.map(sourceOf).join('|'))

const isEnglish = ({ source }: RegExp): boolean => /^[ -~·]*$/.test(source)

const after = (before: string, patterns: readonly RegExp[]): readonly string[] =>
  patterns.length > 0 ? [`${before}(?:${uncaptured(anyOf(...patterns).source)})`] : []

/**
 * Like `anyOf`, but never from the middle of a word. It takes the character before the word, which
 * is quicker than testing for a boundary, and quickest if that is one of the 32 from " " to "?".
 * `wordsOf` sees to it that every English word follows one.
 */
export const wording = (...patterns: readonly RegExp[]): RegExp => {
  const english = patterns.filter(isEnglish)
  const others = patterns.filter((each) => !isEnglish(each))
  return new RegExp([...after('[ -?]', english), ...after('[^a-z]', others)].join('|'))
}

/** Builds a pattern out of named ones: pattern`${SPENT} your ${ALLOWANCE}`. */
export const pattern = (text: TemplateStringsArray, ...parts: readonly RegExp[]): RegExp =>
  new RegExp(String.raw(text, ...parts.map(sourceOf)))

/** A stretch of one sentence. A dot inside a word ends nothing. */
const STRETCH = /(?:[^.·"]|\.\w){0,70}?/

/** Matches a subject that has a verb before or after it in the same sentence. */
export const near = (subject: RegExp, verb: RegExp): RegExp =>
  pattern`${subject}(?:(?<=${verb}${STRETCH})|${STRETCH}${verb})`
