// Nothing that this file imports may need Node: a Claude Code mod has none.
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { claudeOutput } from '../claude/transcript-output.ts'
import { claudeTranscript } from '../claude/transcript.ts'
import { codexOutput } from '../codex/transcript-output.ts'
import { codexRollout } from '../codex/transcript.ts'
import { exportedRecords, opencodeTranscript } from '../opencode/transcript.ts'
import { piTranscript } from '../pi-agent/transcript.ts'
import { Amount, firstOf, type Translate } from './decode.ts'
import type { Dated, TranscriptCli } from './entry.ts'

/** Lines, last first. */
export type Lines = AsyncIterable<string> | Iterable<string>

/** What one line says, oldest entry first, and which CLI wrote it. */
export interface Translated {
  readonly cli: TranscriptCli
  readonly entries: readonly Dated[]
  /** The record itself. */
  readonly json: unknown
  /** The record's time in epoch milliseconds, if it has one. */
  readonly at: number | undefined
  /** The line's length in characters. */
  readonly length: number
  /** How many of the lines after it began as a record but were not JSON. */
  readonly damaged: number
}

/** Records, last first. */
export type Records = AsyncIterable<Translated>

/** The first that knows a record is taken to have written the file. */
const WRITERS: readonly (readonly [TranscriptCli, Translate])[] = [
  ['codex', firstOf(codexRollout, codexOutput)],
  ['pi', piTranscript],
  ['claude', firstOf(claudeOutput, claudeTranscript)],
  ['opencode', opencodeTranscript],
]

/** After this many lines in a row that no CLI wrote, the rest is taken to be foreign too. */
const MOST_FOREIGN_LINES = 10_000

const timeOf = (record: unknown): number | undefined => {
  if (!t.UnknownRecord.is(record)) return undefined
  const { timestamp, written_at, time, info } = record
  const stamp =
    timestamp ?? written_at ?? (t.UnknownRecord.is(time) && (time.completed ?? time.created))
  if (typeof stamp === 'string') return Date.parse(stamp) || undefined
  return Amount.is(stamp) ? stamp : timeOf(info)
}

const translated = (json: unknown, likely: TranscriptCli | undefined) => {
  const writers = [...WRITERS.filter(([cli]) => cli === likely), ...WRITERS]
  for (const [cli, translate] of writers) {
    const entries = translate(json)
    if (!entries) continue
    const at = timeOf(json)
    return { cli, json, at, entries: entries.map((entry) => ({ ...entry, at })) }
  }
  return undefined
}

const LONGEST_EXPORT = 256 * 2 ** 20

/** OpenCode spreads an export over many lines, of which the last is a lone brace. */
async function* withExportJoined(lines: Lines): AsyncGenerator<string, void> {
  let held: string[] | undefined
  let length = 0
  for await (const line of lines) {
    if (length === 0 && line.trimEnd() === '}') held = []
    length += line.trim().length
    if (!held) yield line
    else if (length > LONGEST_EXPORT) return
    else if (held.push(line) && line.startsWith('{')) {
      yield* /^\s*"info":/.test(held.at(-2) ?? '') ? [held.reverse().join('')] : held
      held = undefined
    }
  }
  yield* held ?? []
}

/** The records among some lines. Damaged and foreign lines are skipped. */
export async function* recordsIn(lines: Lines): AsyncGenerator<Translated, void> {
  let foreign = 0
  let damaged = 0
  let writer: TranscriptCli | undefined
  for await (const raw of withExportJoined(lines)) {
    const line = raw.trim()
    const json = line.startsWith('{') ? jsonIn(line) : null
    if (json === undefined) damaged++
    if (++foreign > MOST_FOREIGN_LINES) return
    const all = json ? (exportedRecords(json) ?? [json]) : []
    for (const each of all) {
      const record = translated(each, writer)
      if (!record) continue
      writer = record.cli
      foreign = 0
      yield { ...record, length: line.length / all.length, damaged }
    }
  }
}
