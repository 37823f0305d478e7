import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { TRANSCRIPTS } from '../clis.ts'
import { decoded, maybe } from './decode.ts'
import type { Dated, TranscriptCli } from './entry.ts'

/** Lines, last first. */
export type Lines = AsyncIterable<string> | Iterable<string>

/** What one line says, oldest entry first, and which CLI wrote it. */
export interface Translated {
  readonly cli: TranscriptCli
  readonly entries: readonly Dated[]
  /** The record itself. */
  readonly json: unknown
  /** The line's length in characters. */
  readonly length: number
  /** How many of the lines after it began as a record but were not JSON. */
  readonly damaged: number
}

/** Claude Code is last, as it takes any record that names a session for its own. */
const WRITERS: readonly TranscriptCli[] = ['codex', 'claude']

/** After this many lines in a row that no CLI wrote, the rest is taken to be foreign too. */
const MOST_FOREIGN_LINES = 10_000

const Stamped = t.type({ timestamp: maybe(t.string), written_at: maybe(t.string) })

const timeOf = (record: unknown): number | undefined => {
  const stamps = decoded(Stamped, record)
  return Date.parse(stamps?.timestamp ?? stamps?.written_at ?? '') || undefined
}

const translated = (record: unknown): Pick<Translated, 'cli' | 'entries'> | undefined => {
  for (const cli of WRITERS) {
    const entries = TRANSCRIPTS[cli]
      .translate(record)
      ?.map((entry) => ({ ...entry, at: timeOf(record) }))
    if (entries) return { cli, entries }
  }
  return undefined
}

/** The records among some lines. Damaged and foreign lines are skipped. */
export async function* recordsIn(lines: Lines): AsyncGenerator<Translated, void> {
  let foreign = 0
  let damaged = 0
  for await (const raw of lines) {
    const line = raw.trim()
    const json = line.startsWith('{') ? jsonIn(line) : null
    if (json === undefined) damaged++
    const record = json ? translated(json) : undefined
    foreign = record ? 0 : foreign + 1
    if (record) yield { ...record, json, length: line.length, damaged }
    else if (foreign > MOST_FOREIGN_LINES) return
  }
}
