// The outcome: the sentences of the agent's report that say most, in its own words.
import type { Sentence } from './markdown.ts'
import { closed, cutTo, wordCount } from './words.ts'

const CHEER =
  /^(?:(?:all )?done|perfect|excellent|great|good(?: (?:catch|point|question|idea|call))?|ok(?:ay)?|sure|got it|i see|you['’]re (?:absolutely )?right)(?:[.!,:]+| [-–—])(?: +|$)/i

/** Announces a report, and is no part of it. */
const SIGNPOST =
  /^(?:here(?:['’]s| is| are) (?:a |the |my )?(?:\w+ )?(?:summary|what|overview|breakdown|changes)\b[^.]*|let me (?:summari[sz]e|explain|provide)\b.*|(?:summary|overview|changes|files|results?|details|key \w+|what \w+)(?: (?:of|the|made|changes|changed|modified|done))*)[:.]?$/i

/** Says how the work was checked or delivered, or that it was not. */
const VERDICT =
  /\b(?:tests?|lint\w*|build|checks|ci|all)\b[^.]{0,30}\b(?:pass(?:es|ed|ing)?|fail(?:s|ed|ing)?|green|clean)\b|^(?:committed|pushed|merged)\b|\bi (?:could ?n[o'’]t|was(?: not|n['’]t) able|was unable|did ?n[o'’]t (?:run|test))/i
const VERDICT_WORDS = 14

/** A cut sentence shorter than this says nothing. */
const FEWEST_WORDS = 7

/** With this much said, the rest of a report is detail. */
const ENOUGH_WORDS = 22

/** A file's name, or a word or two, above the lines that tell of it. */
const isLabel = ({ text, role }: Sentence): boolean =>
  role === 'heading' ? wordCount(text) < 4 : wordCount(text) < 2 && /[:：]$/.test(text)

const ENTRIES_NAMED = 3

/** An entry such as "Visual diagram - added a chart of the flow" is known by its first part. */
const headOf = (text: string): string => {
  const [head = ''] = text.split(/ [-–—] | \((?=[^)]{20})/)
  return (wordCount(head) > 2 ? head : text).replace(/[.:。]$/, '')
}

const listed = (entries: readonly Sentence[]): string => {
  const named = entries.slice(0, ENTRIES_NAMED).map(({ text }) => headOf(text))
  const more = entries.length - named.length
  return [...named, ...(more > 0 ? [`and ${more} more`] : [])].join('; ')
}

/** Makes one statement of each sentence, and one of each list with the line that leads into it. */
const statementsOf = (sentences: readonly Sentence[]): readonly string[] => {
  const told = sentences
    .map((sentence) => ({ ...sentence, text: sentence.text.replace(CHEER, '') }))
    .filter(({ text, role }) => text && role !== 'detail' && !SIGNPOST.test(text))

  return told.flatMap((sentence, at) => {
    const endOfList = told.findIndex(({ role }, later) => later > at && role !== 'item')
    const entries = told.slice(at + 1, endOfList < 0 ? undefined : endOfList)
    const leads = (each: Sentence | undefined): boolean =>
      each?.role === 'item' || (!!each && /[:：]$/.test(each.text) && !isLabel(each))
    if (sentence.role === 'item')
      return leads(told[at - 1]) ? [] : [closed(listed([sentence, ...entries]))]
    if (isLabel(sentence)) return []
    return [closed(leads(sentence) ? `${sentence.text} ${listed(entries)}`.trim() : sentence.text)]
  })
}

/** The opening statements that fit `room` words, and a later verdict such as "All tests pass". */
export const outcomeIn = (report: readonly Sentence[], room: number): string => {
  const statements = statementsOf(report)
  if (statements.length === 0) return cutTo(closed(report[0]?.text ?? ''), room)

  const verdict = statements.find((text) => VERDICT.test(text))
  const isReserved = verdict && wordCount(verdict) <= Math.min(VERDICT_WORDS, room / 2)
  const kept: string[] = []
  let owed = isReserved ? [verdict] : []
  for (const text of statements) {
    const said = wordCount(kept.join(' '))
    if (said >= ENOUGH_WORDS) break
    if (text === verdict) owed = []
    const left = room - wordCount([...kept, ...owed].join(' '))
    const fits = wordCount(text) <= left
    // Half a sentence is worth having only while little has been said.
    const isWanted = said === 0 || (left >= FEWEST_WORDS && said < ENOUGH_WORDS * 0.7)
    if (fits || isWanted) kept.push(cutTo(text, left))
    if (!fits) break
  }
  return [...kept, ...owed].join(' ')
}
