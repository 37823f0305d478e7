import { redact } from '../../core/public.ts'
import { plainLine } from '../../ports/host.ts'
import { messageOf, type Terminal } from './command.ts'

/** Reports a command's failure in one line, and gives its exit code. */
export const complain = (error: unknown, terminal: Terminal): number => {
  const message = redact(plainLine(messageOf(error)))
  // By name, as each bundle has its own copy of the class.
  const misuse = error instanceof Error && error.name === 'UsageError'
  terminal.warn(`turnkeeper: ${message}${misuse ? ' (see --help)' : ''}`)
  return misuse ? 2 : 1
}
