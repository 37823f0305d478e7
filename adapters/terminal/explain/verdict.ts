import { endingOf, type Ending, type Turn } from '../../../core/index.ts'
import { readTranscript, type Transcript, type TranscriptOptions } from '../../agent-cli/index.ts'
import type { Input } from '../input.ts'

/** How a turn ended, and what that was read from. */
export interface Verdict {
  readonly ending: Ending
  readonly turn: Turn
  /** Null for a pasted error. */
  readonly transcript: Transcript | null
}

/** Text that must not be taken for an error, whatever words it happens to hold. */
const REFUSALS: readonly (readonly [RegExp, string])[] = [
  [/^\s*$/, 'is empty'],
  [/\0/, 'is binary or UTF-16, not UTF-8 text'],
  [
    /"session_?id"|\}\s*\n\{/i,
    'holds JSON records, but no turn of Claude Code or Codex with one record on each line',
  ],
]

/** A document, or data with no error in it, can mention a limit too. */
const isSomethingElse = (text: string): boolean =>
  /^(#{1,6} |```)/m.test(text) ||
  (/^\s*\{/.test(text) && !/["'](errors?|message|msg|detail|code|status\w*)["']/i.test(text))

const pasted = async (input: Input, { zone, writtenAt }: TranscriptOptions): Promise<Turn> => {
  const text = await input.text()
  if (text === undefined)
    throw new Error('is not a Claude Code or Codex transcript, and is too long for an error')
  const [, refusal] = REFUSALS.find(([pattern]) => pattern.test(text)) ?? []
  if (refusal) throw new Error(refusal)
  return { items: [], outcome: { kind: 'failed', failure: { text } }, endedAt: writtenAt, zone }
}

/** Judges a transcript or the text of an error, and rejects anything else. */
export const verdictOn = async (input: Input, options: TranscriptOptions): Promise<Verdict> => {
  const transcript = await readTranscript(input.lines, options)
  const turn = transcript?.turn ?? (await pasted(input, options))
  const ending = endingOf(turn)

  // Whoever pastes text says that it is an error. A file may simply be the wrong one.
  const isFile = input.writtenAt !== undefined
  const text = turn.outcome.kind === 'failed' ? turn.outcome.failure.text : ''
  const unknown = ending.kind === 'stopped' && ending.stop.rule === 'unrecognised'
  if (!transcript && isFile && (unknown || isSomethingElse(text)))
    throw new Error('is neither a Claude Code or Codex transcript nor a known error')
  return { ending, turn, transcript }
}
