import { MONTH_NAMES } from '../../time/months.ts'
import { anyOf, pattern } from '../pattern.ts'

const ESCAPE = '\u001b'

/** The escape character, as it is or as logs and shells spell it. */
const ESC = anyOf(new RegExp(ESCAPE), /\\{1,8}(?:u001[bB]|x1[bB]|033|e(?=\[))/, /\^\[|␛/)

/** Some programs move the cursor in place of writing a space. */
const MOVE = new RegExp(pattern`${ESC}\[[\d;]{0,12}[CGH]`, 'g')

/** A control sequence, a title or link, or a switch of character set. */
const SEQUENCE =
  /\[[\d;:?]{0,40}[a-zA-Z]|\][ -\uffff]{0,500}(?:[^\n -\uffff]\\?)?|[()][AB0]|[\\=>78]/
const CONTROL = new RegExp(pattern`${ESC}${SEQUENCE}`, 'g')

/** Box-drawing characters anywhere, and the plain ones at either end of a line. */
const BORDER = /[\u2500-\u259f]+|^ {0,8}[|¦](?= )|[|¦] {0,8}$/gm
const HAS_BORDER = /[|¦\u2500-\u259f]/

/**
 * The marks of a quotation or a comment, on a line that follows other text. The first line keeps
 * them, as they show that an agent is quoting a notice.
 */
const PREFIX =
  /\n(?![\r\n])(?<=\S\s{1,200})(?:[ \t]{0,8}(?:>|(?:#{1,6}|\/{2,3}|;{1,3}|--|\*)(?=\s))){1,8}/g

const MONTH = new RegExp(`(?:${MONTH_NAMES.join('|')})(?:r?uary|ch|il|e|y|ust|t?ember|ober)?`)

/** The words that a stop is read from. */
const TELLING = anyOf(
  /\d\d?(?::\d\d){0,2}(?:[ap]m)?|\d\d?(?:st|nd|rd|th)|20\d\d|(?:reached\|)?\d{10,13}/,
  /20\d\d-\d\d-\d\d(?:t[\d:.+z-]+)?|(?:\d[\d.]*m?[dhms]){1,4}/,
  /(?:af|am|an|ar|as|at|au|e[tu]|in|pa|us)[a-z]*\/[\w/+-]+|(?:utc|gmt)[\d:+-]*|[ecmp]e?[sd]t/,
  MONTH,
  /(?:mon|tues?|wed|wednes|thu|thurs|fri|sat|satur|sun|to)(?:day)?|tomorrow|[ap]m|at|in|after/,
  /(?:second|min|minute|hour|day|limit|reset|credit|request)s?|(?:re)?try|again|will/,
  /you['’](?:ve|re)|your|hit|reached|exceeded|exhausted|usage|quota|rate|overloaded/,
  /session|\d-hour|daily|weekly|monthly|insufficient|balance/,
)
const WHOLE_WORD = new RegExp(pattern`^\(?${TELLING}[).,]{0,2}$`, 'i')

const LONGEST_WORD = 40
const MAY_SPLIT_WORD = /\n *[^\s"{}[\]]/

/** A terminal breaks a line at its edge, even inside a word. Only a word that we know shows that. */
const splitsWord = (before: string, after: string): boolean => {
  const start = before.slice(before.lastIndexOf(' ') + 1)
  const end = after.trimStart().split(' ', 1).join('')
  const word = start + end
  return start !== '' && end !== '' && word.length <= LONGEST_WORD && WHOLE_WORD.test(word)
}

const unwrapped = (text: string): string =>
  text
    .split('\n')
    .map((line) => line.trimEnd())
    .map((line, nth, lines) => {
      if (nth === 0) return line
      return splitsWord(lines[nth - 1] ?? '', line) ? line.trimStart() : `\n${line}`
    })
    .join('')

/** Text as it was before a terminal coloured, boxed and wrapped it. It keeps its lines. */
export const offScreen = (text: string): string => {
  const bare = ESC.test(text) ? text.replace(MOVE, ' ').replace(CONTROL, '') : text
  const unboxed = HAS_BORDER.test(bare) ? bare.replace(BORDER, ' ') : bare
  if (!unboxed.includes('\n')) return unboxed
  const unquoted = unboxed.replace(PREFIX, '\n')
  return MAY_SPLIT_WORD.test(unquoted) ? unwrapped(unquoted) : unquoted
}
