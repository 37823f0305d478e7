import { stripVTControlCharacters } from 'node:util'
import {
  plainLine,
  redact,
  type Ending,
  type Offer,
  type Reset,
  type Stop,
} from '../../core/index.ts'
import type { TranscriptCli } from '../agent-cli/index.ts'

const HEADLINES: Record<Exclude<Ending['kind'], 'stopped'> | Stop['kind'], string> = {
  finished: 'Finished: the turn ended normally',
  interrupted: 'Interrupted: someone stopped the turn on purpose',
  'awaiting-user': 'Awaiting the user: a question or a plan needs an answer',
  'cut-off': 'Cut off: the turn broke off before its end, or is still running',
  silent: 'Silent: the turn ended with no reply and no error',
  limit: 'Stopped (limit): a usage or rate limit was reached',
  transient: 'Stopped (transient): the provider had a passing fault',
  billing: 'Stopped (billing): the account needs credit, and waiting will not help',
  auth: 'Stopped (auth): the login or key was refused, and waiting will not help',
  context: 'Stopped (context): the request is too large, and waiting will not help',
  other: 'Stopped (other): an error that waiting is not known to help',
}

/** An ending in one line. */
export const headlineOf = (ending: Ending): string =>
  HEADLINES[ending.kind === 'stopped' ? ending.stop.kind : ending.kind]

const LONGEST_QUOTE = 300

/** A message without its secrets. A long one keeps both ends, since its cause may be at either. */
export const quote = (text: string): string => {
  const line = redact(plainLine(stripVTControlCharacters(text)))
  const half = LONGEST_QUOTE / 2
  return line.length > LONGEST_QUOTE ? `${line.slice(0, half)} … ${line.slice(-half)}` : line
}

/** Each CLI's name. */
export const CLIS: Record<TranscriptCli, string> = { claude: 'Claude Code', codex: 'Codex' }

/** Where a reset was stated. */
export const SOURCES: Record<Reset['source'], string> = {
  header: 'a header',
  payload: 'a recorded field',
  text: 'the message',
}

/** What a host would put on each button. */
export const OFFERS: Record<Offer, string> = {
  continue: 'Continue',
  'resume-when-renewed': 'Resume when renewed',
  handover: 'Handover',
}
