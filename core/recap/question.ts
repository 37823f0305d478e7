// What the agent's last message leaves to the user.
import type { Item } from '../turn/turn.ts'
import { sentencesOf, type Sentence } from './markdown.ts'
import { line } from './prose.ts'
import { closed, cutTo, wordCount } from './words.ts'

const QUESTION_WORDS = 26

/** A question still closes a message when this much prose follows it. */
const WORDS_AFTER = 35

const QUESTION = /[?？؟][)）]?$|(?:ですか|ますか|でしょうか|ましょうか|吗)。?$/
const CHOICE = /^(?:would you|do you|should (?:i|we)|shall (?:i|we)|want me|which\b.*\byou).*:$/i
const ADDRESSED = /\b(?:you|your|i|me|we|which|want|prefer)\b|^\P{ASCII}/iu
const SUGGESTION =
  /^(?:(?:please |just )?(?:let me know|tell me|say the word)|if you(?:['’]d)? (?:want|like)|you(?:['’]ll| will| may| might| still)* (?:need|want) to|you (?:should|can now)|next(?: steps?)?[,:]|please )/i

/** A message's sentences, parted into its report and what it leaves to the user. */
export interface Closing {
  readonly report: readonly Sentence[]
  readonly question: string | null
  /** A step that is offered or advised, without a question. */
  readonly suggestion: string | null
}

const asks = ({ text }: Sentence): boolean => QUESTION.test(text) || CHOICE.test(text)

/** Options may follow a question that is put to the user. An answer follows a rhetorical one. */
const closes = ({ text, role }: Sentence, after: readonly Sentence[]): boolean => {
  const prose = after.filter(({ role }) => role === 'text').map(({ text }) => text)
  if (after.length === 0) return true
  if (role === 'heading' || after.some(({ role }) => role === 'heading'))
    return ADDRESSED.test(text) && prose.length === 0
  const isPut = ADDRESSED.test(text) || prose.every((text) => SUGGESTION.test(text))
  return isPut && wordCount(prose.join(' ')) <= WORDS_AFTER
}

const withOptions = (lead: string, after: readonly Sentence[]): string => {
  const options = after.filter(({ role }) => role === 'item').map(({ text }) => text)
  const each = Math.max(4, Math.floor((QUESTION_WORDS - wordCount(lead)) / options.length))
  const short = options.map((text) => cutTo(text.replace(/,? or$|[.,?]$/, ''), each))
  return `${lead} ${short.join('; ')}`.trim()
}

/** The question that ends at `end`, and where it starts: it may be the last of several. */
const questionAt = (sentences: readonly Sentence[], end: number): readonly [number, string] => {
  const { text = '', role, line } = sentences[end] ?? {}
  if (CHOICE.test(text)) return [end, `${withOptions(text, sentences.slice(end + 1))}?`]
  const lead = sentences.findLastIndex(({ role }, at) => at < end && role === 'text')
  if (role !== 'text' && CHOICE.test(sentences[lead]?.text ?? ''))
    return questionAt(sentences, lead)

  const before = sentences[end - 1]
  if (!before || !asks(before) || (before.line !== line && before.role !== role)) return [end, text]
  const [start, earlier] = questionAt(sentences, end - 1)
  const both = `${earlier} ${text}`
  const isTooLong = wordCount(both) > QUESTION_WORDS && !/^or\b/i.test(text)
  return [start, isTooLong ? text : both]
}

/** A question ends with what it asks, so one that is cut keeps its mark. */
const shortened = (text: string): string => {
  const cut = cutTo(text, QUESTION_WORDS)
  return line(cut !== text && QUESTION.test(text) ? `${cut}?` : cut, 300)
}

/** A question with the list of answers that follows it, where there is room. */
const offering = (question: string, [last, ...after]: readonly Sentence[]): string => {
  const isOffer = last?.role === 'text' && QUESTION.test(last.text) && after[0]?.role === 'item'
  const left = QUESTION_WORDS - wordCount(question)
  if (!isOffer || left < 4) return question
  return `${question} (${line(cutTo(withOptions(question, after).slice(question.length), left), 200)})`
}

/** Bounds the search, as only the end of a message can close it. */
const SENTENCES_READ = 25

export const closingOf = (sentences: readonly Sentence[]): Closing => {
  const tail = sentences.slice(-SENTENCES_READ)
  const upTo = (at: number): readonly Sentence[] => sentences.slice(0, at - tail.length)
  const end = tail.findLastIndex((each, at) => asks(each) && closes(each, tail.slice(at + 1)))
  if (end >= 0) {
    const [start, question] = questionAt(tail, end)
    const asked = offering(shortened(question), tail.slice(end))
    return { report: upTo(start), question: asked, suggestion: null }
  }
  const at = tail.findLastIndex(({ role }) => role === 'text' || role === 'heading')
  const { text = '' } = tail[at] ?? {}
  const steps = /\b(?:next steps?|(?:manual|remaining|required) (?:steps|setup))\b/i.test(text)
  const first = steps && tail[at + 1]
  if (!first && !SUGGESTION.test(text))
    return { report: sentences, question: null, suggestion: null }
  const step = first ? first.text : withOptions(text, tail.slice(at + 1))
  const suggestion = shortened(closed(step.replace(/^next(?: steps?)?[,:] /i, '')))
  return { report: upTo(at), question: null, suggestion }
}

/** The agent's last message, unless the user or more work came after it. */
export const closingMessage = (items: readonly Item[]): string => {
  const last = items.findLast((item) =>
    item.kind === 'tool'
      ? item.asks !== true
      : item.kind === 'user' || (item.kind === 'assistant' && item.text.trim() !== ''),
  )
  return last?.kind === 'assistant' ? last.text : ''
}

/** The question that the agent closed with, as one line with no secrets, or null. */
export const questionOf = (items: readonly Item[]): string | null =>
  closingOf(sentencesOf(closingMessage(items))).question
