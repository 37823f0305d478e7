// The prose of a Markdown message, as plain sentences. Code and markup are left out, and so are
// tables, but for a row that reports a failure.
import { clean, clip, mended } from './prose.ts'

/** One sentence, or a line that is none, such as a heading. */
export interface Sentence {
  readonly text: string
  /** `item` begins an entry of a list, and `detail` is the rest of one, or of a list inside it. */
  readonly role: 'text' | 'heading' | 'item' | 'detail'
  /** Sentences of one line share this number. */
  readonly line: number
}

/** A message says what it is about at its ends, so the middle of a long one is not read. */
const LINES_AT_EACH_END = 60
const LINE_LENGTH = 2000

const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/
const NO_PROSE = /^\s*(?:[|│├└┌╭╰]|\$ |at \S+ \(|$)/
const FAILED_ROW = /^\s*\|.*\|[^\w|]*fail(?:s|ed|ing)?\b/i
const BULLET = /^(\s*)(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s)?/
const HEADING = /^\s*(?:#{1,6}\s|\*\*[^*]*[^*.!?？。]\*\*:?\s*$)/
const SENTENCE_END =
  /(?<=[.!?؟।]["'”’)]?)(?<!\b(?:e\.g|i\.e|vs|etc|cf)\.|\.\.|^\d+\.) |(?<=[。！？])(?![」』）])/u

/** What hosts and editors wrap around a user's words, such as `<ide_selection>`. */
const WRAPPED = /^(?:<([a-z]+[-_][\w-]+)(?: [^<>]{0,200})?>[^]*?<\/\1>\s*)+/

const MARKUP: readonly (readonly [RegExp, string])[] = [
  [/^\s*(?:#{1,6}\s|(?:>\s?)+)/, ''],
  [/!?\[([^[\]]*)\]\([^()\s]*\)/g, '$1'],
  [/\[(?:Image|Pasted text) #\d[^[\]]*\]|<\/?(?:br|b|i|p|details|summary|kbd) ?\/?>/g, ' '],
  // Only in pairs, as a glob has stars too.
  [/(?<![/*])\*\*(?!\s|\/\*)(.{0,400}?\S)\*\*/g, '$1'],
  [/~~/g, ''],
  [/(?<![\w*])([*_])(?=[^\s*_])([^*_]*[^\s*_])\1(?![\w*])/g, '$2'],
  [/(?!❌)[\p{Emoji_Presentation}✓✔]|\uFE0F/gu, ' '],
]

const LONGEST_CODE = 60
const CODE_SPAN = /(`+)([^`]+)\1/g

/** Inline code is mostly names, so it stays, and its own `*` and `_` are not markup. */
const plain = (line: string): string => {
  const spans = [...line.matchAll(CODE_SPAN)].map(([, , code = '']) => code).values()
  const bare = MARKUP.reduce(
    (text, [markup, by]) => text.replace(markup, by),
    line.replace(CODE_SPAN, '\0'),
  )
  return bare
    .replace(/\0/g, () => clip(spans.next().value ?? '', LONGEST_CODE))
    .replaceAll('`', '')
    .replace(/(?<![\w:/.])@?(?:~?\/)?(?:[\w.-]+\/){3,}(?=[\w.-]+\.\w)/g, '')
    .replace(/\s+/g, ' ')
    .trim()
}

const outsideFences = (lines: readonly string[]): readonly string[] => {
  let open: string | null = null
  return lines.filter((line) => {
    const fence = FENCE.exec(line)?.[1]
    const isCode = open !== null || fence !== undefined
    if (fence) open = open === null ? fence : fence.startsWith(open) ? null : open
    return !isCode
  })
}

const sentencesOn = (source: string, line: number): readonly Sentence[] => {
  const bullet = BULLET.exec(source)
  const text = plain(source.slice(bullet?.[0].length))
  if (HEADING.test(source)) return [{ text, role: 'heading', line }]
  const first = bullet?.[1] ? 'detail' : 'item'
  return text.split(SENTENCE_END).map((text, at) => ({
    text: text.trim(),
    role: !bullet ? 'text' : at === 0 ? first : 'detail',
    line,
  }))
}

/** The sentences of a message, free of secrets. */
export const sentencesOf = (message: string): readonly Sentence[] => {
  const all = clean(message)
    .replace(WRAPPED, '')
    .split(/\r\n?|\n/)
  const lines = outsideFences(all.map((line) => mended(line.slice(0, LINE_LENGTH))))
  return lines
    .map((line) => (FAILED_ROW.test(line) ? line.replaceAll('|', ' ') : line))
    .filter((line) => !NO_PROSE.test(line))
    .filter((_, at, { length }) => at < LINES_AT_EACH_END || at >= length - LINES_AT_EACH_END)
    .flatMap(sentencesOn)
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text))
}
