import type { Writable } from 'node:stream'
import type { Clock } from '../../ports/public.ts'

/** A command's clock, environment and streams. */
export interface Terminal {
  readonly clock: Clock
  readonly env: Readonly<Record<string, string | undefined>>
  readonly stdin: () => AsyncIterable<Buffer> & { readonly isTTY?: boolean }
  /** For bytes that are not ours, and for a line that is redrawn. */
  readonly stream: (
    name: 'stdout' | 'stderr',
  ) => Writable & { readonly isTTY?: boolean; readonly columns?: number; readonly rows?: number }
  /** Writes a line to standard output. */
  readonly print: (text: string) => void
  /** Writes a line to standard error. */
  readonly warn: (text: string) => void
  /** Stresses text, where the output is a terminal that wants it. */
  readonly bold: (text: string) => string
}

/** One subcommand of `turnkeeper`. */
export interface Command {
  /** Its own `--help`. */
  readonly help: string
  /** Resolves to the exit code. The message of a rejection is shown as one line. */
  readonly run: (args: readonly string[], terminal: Terminal) => Promise<number>
}

/** A mistake in the arguments, as opposed to the input. */
export class UsageError extends Error {
  override readonly name = 'UsageError'
}
