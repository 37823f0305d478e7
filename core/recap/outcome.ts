// The outcome: the sentences of the agent's report that say most, in its own words.
import type { Sentence } from './markdown.ts'
import { troublesIn, troubleWithin } from './trouble.ts'
import { closed, cutTo, leadsIn, wordCount } from './words.ts'

const CHEER =
  /^(?:(?:all )?done|perfect|excellent|great|good(?: (?:catch|point|question|idea|call))?|ok(?:ay)?|sure|got it|i see|you['’]re (?:absolutely )?right)(?:[.!,:]+| [-–—])(?: |$)/i

/** Announces a report, and is no part of it. */
const SIGNPOST =
  /^(?:here(?:['’]s| is| are) (?:a |the |my )?(?:\w+ )?(?:summary|what|overview|breakdown|changes)\b[^.]*|let me (?:summari[sz]e|explain|provide)\b.*|(?:summary|overview|changes|files|results?|details|key \w+|what \w+)(?: (?:of|the|made|changes|changed|modified|done))*)[:.]?$/i

/** Says that the work was checked or delivered. */
const VERDICT =
  /\b(?:tests?|lint\w*|build|checks|ci|all)\b[^.]{0,30}\b(?:pass(?:es|ed|ing)?|green|clean)\b|^(?:committed|pushed|merged)\b/i
const VERDICT_WORDS = 14

/** The agent marks this as its answer, wherever in the report it stands. */
const CONCLUSION =
  /^(?:summary|conclusion|(?:short )?answer|verdict|bottom line|tl;?dr|recommendations?|(?:re)?solution|root cause|in short|in summary|overall)[:,] /i

/** A heading such as "Added the parser's tests" tells of one part of the work. */
const DEED =
  /^(?:\d+\. )?(?!Related|Detailed|Recommended|Suggested|Proposed|Expected|Required|Affected|Un)(?:[A-Z][a-z]{2,}ed|Built|Made|Wrote|Rewrote) /

/** A cut sentence shorter than this says nothing. */
const FEWEST_WORDS = 7

/** With this much said, the rest of a report is detail. */
const ENOUGH_WORDS = 22

/** A file's name, or a word or two, above the lines that tell of it. */
const isLabel = ({ text, role }: Sentence): boolean =>
  role === 'heading' ? wordCount(text) < 4 : wordCount(text) < 2 && leadsIn(text)

const ENTRIES_NAMED = 3
const ENTRY_WORDS = 12

/** A title of a few words says too little without what follows its dash. */
const BARE_TITLE = /^(?:[^\s:]+ ){1,4}— /

/** An entry such as "Visual diagram - added a chart of the flow" is known by its first part. */
const headOf = (text: string): string => {
  const [head = ''] = text.split(/ [-–—] | \((?=[^)]{20})/)
  return wordCount(head) > 2 ? head : text
}

const listed = (entries: readonly Sentence[]): string => {
  const named = entries
    .slice(0, ENTRIES_NAMED)
    .map(({ text }) =>
      entries.length < ENTRIES_NAMED && BARE_TITLE.test(text)
        ? cutTo(text, ENTRY_WORDS)
        : headOf(text),
    )
    .map((text) => text.replace(/[.:。]$/, ''))
  const more = entries.length - named.length
  return [...named, ...(more > 0 ? [`and ${more} more`] : [])].join('; ')
}

interface Statement {
  readonly text: string
  /** It is told before the statements that merely come first. */
  readonly isKey: boolean
}

/** "Recommendations" leads into its list, where another label would be dropped. */
const asLead = (sentence: Sentence, next: Sentence | undefined): Sentence => {
  const text = sentence.text.replace(/:?$/, ':')
  const concludes = isLabel(sentence) && next?.role === 'item' && CONCLUSION.test(`${text} `)
  return concludes ? { ...sentence, text, role: 'text' } : sentence
}

const leads = (each: Sentence | undefined): boolean =>
  each?.role === 'item' ||
  (!!each && leadsIn(each.text) && (!isLabel(each) || CONCLUSION.test(`${each.text} `)))

/** Makes one statement of each sentence, and one of each list with the line that leads into it. */
const statementsOf = (sentences: readonly Sentence[]): readonly Statement[] => {
  const told = sentences
    .map((sentence) => ({ ...sentence, text: sentence.text.replace(CHEER, '') }))
    .filter(({ text, role }) => text && role !== 'detail' && !SIGNPOST.test(text))
    .map((sentence, at, all) => asLead(sentence, all[at + 1]))

  return told.flatMap((sentence, at) => {
    const endOfList = told.findIndex(({ role }, later) => later > at && role !== 'item')
    const entries = told.slice(at + 1, endOfList < 0 ? undefined : endOfList)
    if (sentence.role === 'item')
      return leads(told[at - 1])
        ? []
        : [{ text: closed(listed([sentence, ...entries])), isKey: false }]
    if (isLabel(sentence) && !(leads(sentence) && entries.length > 0)) return []
    // A later heading only files what follows it, unless it tells of something done.
    if (sentence.role === 'heading' && at > 0 && !leads(sentence) && !DEED.test(sentence.text))
      return []
    const text = leads(sentence) ? `${sentence.text} ${listed(entries)}`.trim() : sentence.text
    const isKey = CONCLUSION.test(text) || (sentence.role === 'heading' && DEED.test(text))
    return [{ text: closed(text.replace(/^summary: /i, '')), isKey }]
  })
}

const IDENTIFIER = /\b(?:[A-Z]?[a-z]+[A-Z]|[a-z]+_)\w+/g

/**
 * The key statements, after an opening that is short enough to leave them room, then the rest. A
 * report of several deeds goes on with the one that names what the `request` named.
 */
const byWeight = (
  statements: readonly Statement[],
  room: number,
  request: string,
): readonly string[] => {
  const hasParts = statements.filter(({ isKey }) => isKey).length > 1
  const names = (hasParts && request.match(IDENTIFIER)) || []
  const rank = (statement: Statement): number => {
    const { text, isKey } = statement
    if (isKey || (statement === statements[0] && wordCount(text) <= room / 2)) return 0
    return names.some((name) => text.includes(name)) ? 1 : 2
  }
  return statements.toSorted((a, b) => rank(a) - rank(b)).map(({ text }) => text)
}

/** A sentence loses its full stop when it joins a list or a longer sentence. */
const holds = (text: string, sentence: string): boolean => text.includes(sentence.slice(0, -1))

/** The first statements that fit `room` words, and a later verdict such as "All tests pass". */
const newsIn = (statements: readonly string[], room: number): string => {
  const whole = statements.find((text) => VERDICT.test(text)) ?? ''
  const part = whole.split('; ').find((text) => VERDICT.test(text)) ?? ''
  const verdict = wordCount(whole) <= VERDICT_WORDS ? whole : closed(part)
  const kept: string[] = []
  let owed = wordCount(verdict) <= Math.min(VERDICT_WORDS, room / 2) ? verdict : ''
  for (const text of statements) {
    const said = wordCount(kept.join(' '))
    if (said >= ENOUGH_WORDS) break
    if (holds(cutTo(text, room - said), owed)) owed = ''
    const left = room - said - wordCount(owed)
    const fits = wordCount(text) <= left
    // Half a sentence is worth having only while little has been said.
    const isWanted = said === 0 || (left >= FEWEST_WORDS && said < ENOUGH_WORDS * 0.75)
    if (fits || isWanted) kept.push(cutTo(text, left))
    if (!fits) break
  }
  return [...kept, owed].join(' ').trim()
}

/**
 * A report in `room` words. The first and last troubles of the whole `message`, which may go on
 * past the report, take their room before any other news does.
 */
export const outcomeIn = (
  report: readonly Sentence[],
  room: number,
  { message = report, request = '' } = {},
): string => {
  const statements = byWeight(statementsOf(report), room, request)
  const news = newsIn(statements, room) || cutTo(closed(report[0]?.text ?? ''), room)
  const troubles = troublesIn(message).filter((_, at, { length }) => at === 0 || at === length - 1)
  if (troubles.every((trouble) => holds(news, trouble))) return news

  // Each of two troubles is sure of half the room, and may use what the other leaves.
  const shareOf = (trouble: string): number =>
    Math.max(room >> 1, room - wordCount(troubles.join(' ')) + wordCount(trouble))
  const warning = troubles.map((trouble) => troubleWithin(trouble, shareOf(trouble))).join(' ')
  const others = statements.filter((text) => !troubles.some((trouble) => holds(text, trouble)))
  const left = room - wordCount(warning)
  const isWorthIt = left >= Math.min(FEWEST_WORDS, wordCount(others[0] ?? ''))
  return `${isWorthIt ? newsIn(others, left) : ''} ${warning}`.trim()
}
