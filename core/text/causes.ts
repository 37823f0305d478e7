import { causeOf, pausedBy } from '../resume/policy.ts'
import type { Ending } from '../turn/ending.ts'
import { plainLine } from './plain.ts'

/** What ended a turn: the kind of its stop, or else of its ending. */
export type Cause = ReturnType<typeof causeOf>

/** How one way of ending a turn is put to the user. */
export interface CauseWords {
  /** Heads a row or a card. */
  readonly title: string
  /** Follows "stopped on". */
  readonly phrase: string
  /** A whole explanation. */
  readonly headline: string
}

const NO_HELP = 'and waiting will not help'

const CAUSES: Readonly<Record<Cause, readonly [title: string, phrase: string, headline: string]>> =
  {
    finished: ['Finished', 'the end of its turn', 'Finished: the turn ended normally'],
    interrupted: [
      'Interrupted',
      'an interruption',
      'Interrupted: someone stopped the turn on purpose',
    ],
    'awaiting-user': ['Needs you', 'a question', 'Needs you: a question or a plan needs an answer'],
    'cut-off': [
      'The last turn was cut off',
      'a turn that was cut off',
      'Cut off: the turn broke off before its end, or is still running',
    ],
    silent: [
      'The last turn got no reply',
      'a turn with no reply',
      'No reply: the turn ended with no answer and no error',
    ],
    limit: ['Usage limit reached', 'a usage limit', 'Stopped: a usage or rate limit was reached'],
    transient: [
      'Provider error',
      'a temporary fault at the provider',
      'Stopped: the provider had a passing fault',
    ],
    billing: [
      'Out of credit',
      'a billing problem',
      `Stopped: the account needs credit, ${NO_HELP}`,
    ],
    auth: ['Login refused', 'a login problem', `Stopped: the login or key was refused, ${NO_HELP}`],
    context: ['Context full', 'a full context', `Stopped: the request is too large, ${NO_HELP}`],
    other: ['Stopped', 'an error', 'Stopped: an error that waiting is not known to help'],
  }

/** What ran out, such as `weekly limit`, or just `limit`. */
export const limitName = (ending: Ending): string =>
  ending.kind === 'stopped' && ending.stop.window
    ? `${plainLine(ending.stop.window)} limit`
    : 'limit'

/** The words for an ending, or for its cause alone. A limit is named by its window, if known. */
export const causeWords = (ending: Ending | Cause): CauseWords => {
  const cause = typeof ending === 'string' ? ending : causeOf(ending)
  const [title, phrase, headline] = CAUSES[cause]
  const guard = typeof ending !== 'string' && pausedBy(ending)
  if (guard) {
    const why = guard === 'reserve' ? 'your reserve' : 'the start of paid usage'
    return { title: `Paused at ${why}`, phrase: why, headline: `Paused: the work reached ${why}` }
  }
  const name = typeof ending !== 'string' && cause === 'limit' ? limitName(ending) : 'limit'
  if (name === 'limit') return { title, phrase, headline }
  return {
    title: `${name.charAt(0).toUpperCase()}${name.slice(1)} reached`,
    phrase: `the ${name}`,
    headline,
  }
}
