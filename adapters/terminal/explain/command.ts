import * as O from 'fp-ts/lib/Option.js'
import { redact } from '../../../core/public.ts'
import { parsePastTime } from '../../../ports/host.ts'
import { parse, UsageError, type Run } from '../command.ts'
import { withInput } from '../input.ts'
import { say } from '../wording.ts'
import { damageNote, reportOn } from './report.ts'
import { verdictOn } from './verdict.ts'

export const help = `Says how an agent's last turn ended, and what you can do about it.

Usage: turnkeeper explain [FILE | SESSION_ID | -] [OPTIONS]

Reads a session of Claude Code, Codex, OpenCode or pi, a headless run's JSON
output, or the text of an error. The start of an id is enough. With nothing
named or piped in, reads this folder's latest session.

Options:
  --json       Print the ending as JSON, and nothing else
  --at TIME    When text that has no time of its own was printed, such as 8am or
               2027-01-02T15:44 (default: when the file was written, or now)
  --zone ZONE  The IANA zone of times that name none (default: this machine's)

Exits 0 however the turn ended, 1 if the input cannot be read, and 2 on misuse.`

const OPTIONS = {
  json: { type: 'boolean' },
  at: { type: 'string' },
  zone: { type: 'string' },
} as const

/** Checks `--zone`. Abbreviations are refused: to Node, BST is Bangladesh. */
const zoneArgument = (timeZone: string): string => {
  const known = O.isSome(O.tryCatch(() => new Intl.DateTimeFormat('en-US', { timeZone })))
  if (known && /\/|^(UTC|GMT)$/i.test(timeZone)) return timeZone
  throw new UsageError(`--zone takes an IANA name such as Europe/Warsaw, not '${timeZone}'`)
}

/** A window's name can come from the message. */
const redacted = (_: string, value: unknown) => (typeof value === 'string' ? redact(value) : value)

export const run: Run = async (args, terminal) => {
  const { values, positionals } = parse(args, OPTIONS)
  const now = terminal.clock.now()
  const zone = values.zone === undefined ? terminal.clock.zone() : zoneArgument(values.zone)
  const at = values.at === undefined ? undefined : parsePastTime(values.at, now, zone)
  if (at === null)
    throw new UsageError(
      `--at takes a time such as 8am or 2027-01-02T15:44, not '${values.at ?? ''}'`,
    )
  const verdict = await withInput(positionals, terminal, (input) =>
    verdictOn(input, { zone, writtenAt: at ?? input.writtenAt ?? now }, terminal.env),
  )

  const view = { now, zone, bold: terminal.bold }
  terminal.print(values.json ? JSON.stringify(verdict.ending, redacted) : reportOn(verdict, view))
  // An ending has no field for this, and it must not go unsaid.
  const note = values.json && damageNote(verdict)
  if (note) say(terminal, note)
  return 0
}
