/** The first matches of a global pattern. `matchAll` copies its pattern, which costs more. */
export const matchesOf = (
  pattern: RegExp,
  text: string,
  most = Infinity,
): readonly RegExpExecArray[] => {
  const matches: RegExpExecArray[] = []
  pattern.lastIndex = 0
  while (matches.length < most) {
    const match = pattern.exec(text)
    if (!match) break
    matches.push(match)
  }
  return matches
}
