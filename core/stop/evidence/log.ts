import { matchesOf } from '../../time/matches.ts'
import { anyOf, pattern } from '../pattern.ts'
import { offScreen } from './screen.ts'

/** How much of the end of a log is searched, in characters, and how many stops are read. */
const SEARCHED = 100_000
const MOST_STOPS = 8

/** Symbols, a timestamp, a level and tags in brackets. */
const MARGIN = /(?:[^\n\p{L}"'{]|(?<=\d)[TZ]|[AP]M\b|\[[\w .:-]{1,30}\]){0,60}?/u

/** Words that begin the report of a stop, wherever a log puts them on a line. */
const NOTICE =
  /API Error\b|You(?:['’]ve| have)? (?:hit|reached) your|You['’]re out of|limit reached/

/** A line that only labels the error above it. "Error code: 429" is a report of its own. */
const LABEL = / (?:[Cc]ode: [a-z]|I[Dd]:|[Tt]ype:|[Dd]etails:)/

const OPENING = anyOf(
  pattern`Error(?!${LABEL})`,
  /(?:ERROR|error:|Prompt is too|Credit balance|Not logged in)|[45]\d\d [{A-Z]/,
  /\{"(?:type|error)"/,
)

const FIRST_LINE = new RegExp(
  `^(?:${MARGIN.source}(?:${OPENING.source})|${pattern`[^\n"{]{0,80}?${NOTICE}`.source})`,
  'gmu',
)

/** A line that begins a sentence of its own, and so may be any of a host's notices. */
const SENTENCE = new RegExp(`^${MARGIN.source}(\\p{Lu}.{8,400})$`, 'gmu')

/** The way round a stop, which a notice may give on a line of its own. */
const ADVICE = /^(?:Please|Upgrade|Add|To) /

/** The last few reports of a stop in a pasted log, newest first, each with the lines after it. */
export const reportsIn = (log: string, isNotice: (line: string) => boolean): readonly string[] => {
  if (!log.includes('\n')) return []
  const text = offScreen(log.slice(-SEARCHED))
  const notices = matchesOf(SENTENCE, text).filter(
    ([, line = '']) => !ADVICE.test(line) && isNotice(line),
  )
  const found = [...matchesOf(FIRST_LINE, text), ...notices].map(({ index }) => index)
  const starts = [...new Set(found)].toSorted((a, b) => a - b).slice(-MOST_STOPS)
  return starts.map((start, nth) => text.slice(start, starts[nth + 1])).reverse()
}
