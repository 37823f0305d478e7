import { parseArgs, type ParseArgsConfig } from 'node:util'
import * as O from 'fp-ts/lib/Option.js'
import { UsageError } from './command.ts'

/** Node's `parseArgs`, with its complaints as usage errors. */
export const parse = <Options extends NonNullable<ParseArgsConfig['options']>>(
  args: readonly string[],
  options: Options,
): ReturnType<typeof parseArgs<{ options: Options; allowPositionals: true }>> => {
  try {
    return parseArgs({ args: [...args], options, allowPositionals: true })
  } catch (cause) {
    // Only the first sentence names the mistake.
    const message = cause instanceof Error ? cause.message.split(/\.\s/)[0] : undefined
    throw new UsageError(message, { cause })
  }
}

/** Checks `--zone`. Abbreviations are refused: to Node, BST is Bangladesh. */
export const zoneArgument = (timeZone: string): string => {
  const known = O.isSome(O.tryCatch(() => new Intl.DateTimeFormat('en-US', { timeZone })))
  if (known && /\/|^(UTC|GMT)$/i.test(timeZone)) return timeZone
  throw new UsageError(`--zone takes an IANA name such as Europe/Warsaw, not '${timeZone}'`)
}
