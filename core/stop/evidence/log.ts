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

const OPENING = anyOf(
  /(?:Error|ERROR|error:|Prompt is too|Credit balance|Not logged in)|[45]\d\d [{A-Z]/,
  /\{"(?:type|error)"/,
)

const FIRST_LINE = new RegExp(
  `^(?:${MARGIN.source}(?:${OPENING.source})|${pattern`[^\n"{]{0,80}?${NOTICE}`.source})`,
  'gmu',
)

/** The last few reports of a stop in a pasted log, newest first, each with the lines after it. */
export const reportsIn = (log: string): readonly string[] => {
  if (!log.includes('\n')) return []
  const text = offScreen(log.slice(-SEARCHED))
  const starts = matchesOf(FIRST_LINE, text).slice(-MOST_STOPS)
  return starts.map(({ index }, nth) => text.slice(index, starts[nth + 1]?.index)).reverse()
}
