const sourceOf = (pattern: RegExp): string => `(?:${pattern.source})`

/** Matches where any of the patterns does, so that a table can hold one wording a line. */
export const anyOf = (...patterns: readonly RegExp[]): RegExp =>
  new RegExp(patterns.map(sourceOf).join('|'))

/** Builds a pattern out of named ones: pattern`${SPENT} your ${ALLOWANCE}`. */
export const pattern = (text: TemplateStringsArray, ...parts: readonly RegExp[]): RegExp =>
  new RegExp(String.raw(text, ...parts.map(sourceOf)))

/** Matches two things said in one sentence, in either order. A dot inside a word ends nothing. */
export const near = (one: RegExp, other: RegExp): RegExp => {
  const between = /(?:[^.·"]|\.\w){0,60}?/
  return anyOf(pattern`${one}${between}${other}`, pattern`${other}${between}${one}`)
}
