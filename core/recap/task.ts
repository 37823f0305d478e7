// The task: what the user last asked for, in one line.
import type { Item } from '../turn/turn.ts'
import { ownWords, type Conversation } from './conversation.ts'
import { sentencesOf, type Sentence } from './markdown.ts'
import { line } from './prose.ts'
import { COMMAND, shareSubject, substanceOf, type Substance } from './substance.ts'
import { capitalised, closed, cutTo, leadsIn, wordCount } from './words.ts'

const TASK_WORDS = 28

/** What is kept of a request's opening, when a later sentence says what is wanted. */
const OPENING_WORDS = 8

/** How far back a request that stands alone is looked for. */
const REQUESTS_READ = 30

/** Praise counts only where it stands apart: "Good error messages matter" needs its first word. */
const PREAMBLE =
  /^(?:(?:(?:great|good|nice|cool|perfect|thanks)(?: work| job)?(?=[,!.]| now | can )|ok(?:ay)?|alright|yes|yeah|yep|hi|hey|hmm+|so|and|but|now|also|please|that['’]s what i meant?|(?:this is|that['’]s) true)[,!.]* )+/i
const POLITE = /^(?:can|could|would|will) you (?:please |also |now |just )*(.*?)\??$/i

/** A sentence that asks for something, among others that describe or quote. */
const ASKS =
  /[?？]$|\b(?:please|let['’]?s|(?:can|could) (?:you|we)|(?:i|we)(?: do| also|['’]d| would)* (?:want|need|like)|should)\b|^(?:add|build|change|check|consider|create|delete|find|fix|help|implement|investigate|look|make|mark|move|refactor|remove|rename|replace|review|update|use|write)\b|请|請|帮我|ください/i

/** Asks to be told something, and not for work. */
const INQUIRY = /^(?:do|does|did|is|are|was)\b.*\?$|\b(?:why|what|which|where|how come)\b[^.]*\?$/i

const textOf = (sentences: readonly Sentence[]): string =>
  sentences.map(({ text }) => text).join(' ')

const direct = (text: string): string =>
  closed(capitalised(text.replace(PREAMBLE, '').replace(POLITE, '$1')))

/** A pasted plan or issue is known by its heading. */
const headed = ([first, second]: readonly Sentence[]): string | null => {
  const named = (heading: Sentence | undefined): string | null =>
    heading?.role === 'heading' && wordCount(heading.text) > 2
      ? heading.text.replace(/^(?:implementation )?plan ?[:–—-] */i, '')
      : null
  const name = named(second)
  return first && name && leadsIn(first.text) && wordCount(first.text) < 10
    ? `${first.text.replace('the following', 'the')} ${name}`
    : named(first)
}

/** The opening sentence, then the one that asks, or else as many more as fit. */
const gistOf = (sentences: readonly Sentence[], room: number): string => {
  const heading = headed(sentences)
  if (heading) return cutTo(direct(heading), room)
  const texts = sentences.map(({ text }) => text)
  if (COMMAND.test(texts[0] ?? '')) return cutTo(closed(`Run ${texts.join(' ')}`), room)

  const points = sentences.filter(({ role }) => role === 'item')
  if (points.length > 1 && points[0] === sentences[0]) {
    const first = sentences.filter(({ line }) => line === points[0]?.line)
    return `${points.length} points, the first: ${gistOf(first, room - 4)}`
  }

  const start = texts.findIndex(
    (text) =>
      ASKS.test(text) ||
      ((wordCount(text) > 3 || leadsIn(text)) && substanceOf(text) !== 'nothing'),
  )
  const [first = '', ...rest] = texts.slice(Math.max(0, start))
  const opening = direct(first)
  // "Let's test that too" adds to what is wanted, and does not say it.
  const ask = ASKS.test(first)
    ? undefined
    : rest.find((text) => ASKS.test(text) && !/\b(?:too|as well)\W?$/i.test(text))
  if (ask) {
    const reserved = Math.min(OPENING_WORDS, wordCount(opening))
    const asked = cutTo(direct(ask), Math.max(room >> 1, room - reserved))
    return `${cutTo(opening, room - wordCount(asked))} ${asked}`
  }
  const [second] = rest
  if (second && leadsIn(first)) return cutTo(direct(`${first} ${second}`), room)
  const both = `${opening} ${direct(second ?? '')}`.trim()
  const isNeeded = substanceOf(first) === 'little'
  return cutTo(isNeeded || wordCount(both) <= room ? both : opening, room)
}

interface Request {
  /** Its place among the items. */
  readonly at: number
  readonly sentences: readonly Sentence[]
  readonly substance: Substance
}

/** The requests that say something, newest first, back to one that stands alone. */
export const latestRequests = (items: readonly Item[]): readonly Request[] => {
  const found: Request[] = []
  for (const [at, item] of [...items.entries()].toReversed()) {
    if (item.kind !== 'user') continue
    const sentences = sentencesOf(item.text)
    const substance = substanceOf(textOf(sentences))
    if (substance !== 'nothing') found.push({ at, sentences, substance })
    const isNamed = substance === 'enough' || (substance === 'some' && found.length > 1)
    // A question may be an aside, so the request before it is read too.
    const mayBeAside = INQUIRY.test(textOf(sentences))
    if ((isNamed && !mayBeAside) || found.length === REQUESTS_READ) break
  }
  return found
}

/** The earlier request that the latest leans on: one with the same subject, or else the nearest. */
const leanedOn = ([latest, ...before]: readonly Request[]): Request | undefined => {
  if (!latest) return undefined
  const named = before.filter(({ substance }) => substance !== 'little')
  const subject = textOf(latest.sentences)
  return named.find(({ sentences }) => shareSubject(subject, textOf(sentences))) ?? named[0]
}

/** Where the work is among the items, when the latest request only asks a question about it. */
export const workAskedAbout = (requests: readonly Request[]): readonly [number, number] | null => {
  const work = leanedOn(requests)
  const next = work && requests[requests.indexOf(work) - 1]
  return next && INQUIRY.test(textOf(requests[0]?.sentences ?? [])) ? [work.at, next.at] : null
}

/**
 * The task in `room` words. A request that leans on earlier work comes after that work's name,
 * and its `result` if one is given.
 */
export const taskIn = (
  requests: readonly Request[],
  title = '',
  room = TASK_WORDS,
  result = '',
): string => {
  const [latest, ...before] = requests
  const titled = sentencesOf(line(title, 200))
  if (!latest) return gistOf(titled, room)
  if (latest.substance === 'enough') return gistOf(latest.sentences, room)

  const step = gistOf(latest.sentences, room >> 1)
  const earlier = leanedOn(requests)?.sentences
  const named = earlier ?? (titled.length > 0 ? titled : (before.at(-1)?.sentences ?? []))
  const work = gistOf(named, room - wordCount(step) - 1)
  return work && !step.startsWith(work.slice(0, -1))
    ? [work, result, 'Then:', step].filter(Boolean).join(' ')
    : gistOf(latest.sentences, room)
}

/** The work in hand, as one line of 28 words at most, with no secrets. Empty if none was named. */
export const taskOf = ({ title, items }: Pick<Conversation, 'title' | 'items'>): string => {
  const requests = latestRequests(ownWords(items))
  const [latest] = requests
  const isNamed = latest && latest.substance !== 'little'
  return line(isNamed ? gistOf(latest.sentences, TASK_WORDS) : taskIn(requests, title), 300)
}
