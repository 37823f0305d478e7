import { stripVTControlCharacters } from 'node:util'
import { redact } from '../../core/public.ts'
import { plainLine } from '../../ports/host.ts'
import type { TranscriptCli } from '../agent-cli/index.ts'
import type { Terminal } from './command.ts'

/** Writes a line of our own to standard error. */
export const say = ({ warn }: Terminal, text: string): void =>
  warn(`turnkeeper: ${plainLine(text)}`)

const LONGEST_QUOTE = 300

/** A message without its secrets. A long one keeps both ends, since its cause may be at either. */
export const quote = (text: string): string => {
  const line = redact(plainLine(stripVTControlCharacters(text)))
  const half = LONGEST_QUOTE / 2
  return line.length > LONGEST_QUOTE ? `${line.slice(0, half)} … ${line.slice(-half)}` : line
}

/** Each CLI's name. */
export const CLI_NAMES: Readonly<Record<TranscriptCli, string>> = {
  claude: 'Claude Code',
  codex: 'Codex',
  opencode: 'OpenCode',
  pi: 'pi',
}

const MOST_NAMED = 5

/** The one match of a prefix, if any. A whole id is itself, even if a longer one starts with it. */
export const theOnly = <A extends { readonly id: string }>(
  matches: readonly A[],
  prefix: string,
): A | undefined => {
  const exact = matches.filter(({ id }) => id === prefix)
  const [only, ...more] = exact.length === 1 ? exact : matches
  if (more.length === 0) return only
  const ids = matches.slice(0, MOST_NAMED).map(({ id }) => id)
  throw new Error(
    `${matches.length} sessions start with '${prefix}'; give more of the id: ${ids.join(', ')}`,
  )
}
