import type { Writable } from 'node:stream'
import { parseArgs, type ParseArgsConfig } from 'node:util'
import type { Clock } from '../../ports/public.ts'
import type { Env } from '../node/index.ts'

/** A command's clock, environment and streams. */
export interface Terminal {
  readonly clock: Clock
  readonly env: Env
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

/** Resolves to the exit code. The message of a rejection is shown as one line. */
export type Run = (args: readonly string[], terminal: Terminal) => Promise<number>

/** A mistake in the arguments, as opposed to the input. */
export class UsageError extends Error {
  override readonly name = 'UsageError'
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error)

/** Node's `parseArgs`, with its complaints as usage errors. */
export const parse = <Options extends NonNullable<ParseArgsConfig['options']>>(
  args: readonly string[],
  options: Options,
): ReturnType<typeof parseArgs<{ options: Options; allowPositionals: true }>> => {
  try {
    return parseArgs({ args: [...args], options, allowPositionals: true })
  } catch (cause) {
    // Only the first sentence names the mistake.
    throw new UsageError(messageOf(cause).split(/\.\s/)[0], { cause })
  }
}
