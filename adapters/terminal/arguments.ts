import { parseArgs, type ParseArgsConfig } from 'node:util'
import { toDate } from 'date-fns-tz/toDate'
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

const TIME_FORMS: readonly (readonly [RegExp, (text: string, timeZone: string) => number])[] = [
  [/^\d{10}$/, (seconds) => Number(seconds) * 1000],
  [/^\d{13}$/, Number],
  [
    /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?$/,
    (iso, timeZone) => toDate(iso, { timeZone }).getTime(),
  ],
]

/** Reads `--at` as epoch milliseconds. A time with no offset is in `zone`. */
export const timeArgument = (text: string, zone: string): number => {
  const at = TIME_FORMS.find(([form]) => form.test(text))?.[1](text, zone)
  if (at !== undefined && Number.isFinite(at)) return at
  throw new UsageError(`--at takes a time such as 2027-01-02T15:44, or an epoch, not '${text}'`)
}
