import { endingOf, type Turn } from '../../../core/public.ts'
import { jsonIn } from '../../../ports/host.ts'
import { readTranscript, type Transcript, type TranscriptOptions } from '../../agent-cli/index.ts'
import type { Terminal } from '../command.ts'
import { presentOf, type Present } from '../present.ts'
import type { Input } from '../input.ts'

/** How a turn ended, and what that was read from. */
export interface Verdict {
  readonly ending: Present
  readonly turn: Turn
  /** Null for a pasted error. */
  readonly transcript: Transcript | null
}

const LONGEST_ERROR = 2 ** 20

const matches = (pattern: RegExp) => (text: string) => pattern.test(text)

/** Whether JSON has a field that reports an error at its top. Deeper ones may be about anything. */
const reportsError = (json: unknown): boolean =>
  Array.isArray(json)
    ? reportsError(json[0])
    : Object.entries(json ?? {}).some(
        ([key, value]) =>
          (/error|^(detail|code|status|response)/i.test(key) && Boolean(value)) ||
          (/^(message|msg)$/i.test(key) && typeof value === 'string'),
      )

const isData = (text: string): boolean => {
  const json = jsonIn(text)
  return typeof json === 'object' && !reportsError(json)
}

const USER = '(user|human|you|me|q(?=:)|question)'
const AGENT =
  '(assistant|ai|agent|model|bot|claude|chatgpt|gpt|gemini|copilot|github copilot|cursor|a(?=:)|answer)'

/** A speaker's name as a field's value or a tag, or at the head of a line, after any time. */
const speaks = (name: string) =>
  new RegExp(
    [
      String.raw`\b(role|type|sender|author|speaker|from|source)"?[:=] ?"?${name}\b`,
      String.raw`<\|?${name}\|?>`,
      String.raw`^([^a-z\n]|(?<=\d)[TZ]|[ap]m\b){0,40}${name}( said| \([^)\n]{1,40}\))?[*_\]"]{0,3}([:,\t]|\r?$)`,
    ].join('|'),
    'im',
  )

/** An error may quote the request, which holds a chat, but then it says that it is one first. */
const isChat = (text: string): boolean => {
  const [user, agent] = [text.search(speaks(USER)), text.search(speaks(AGENT))]
  return user >= 0 && agent >= 0 && !/error["':]/i.test(text.slice(0, Math.min(user, agent)))
}

/** Text that must not be taken for an error, whatever words it happens to hold. */
const REFUSALS: readonly (readonly [(text: string) => boolean, string])[] = [
  [matches(/^\s*$/), 'is empty'],
  [matches(/\0/), 'is binary, or UTF-16 with no byte order mark'],
  [
    matches(/"session_?id"|\}\s*\n\{/i),
    'holds JSON records, but no turn of an agent that turnkeeper reads, with one record on each line',
  ],
  [isChat, 'is a chat, but not a transcript that Claude Code, Codex, OpenCode or pi wrote'],
]

/** Lines that only a program holds. */
const CODE = [
  /^(#!\/|#include\b|<\?php|<!doctype|\/\/ |\/\*)/im,
  /^[ \t]*(import|export|from \S+ import|package|using|use|const|let|var|def|class|func|fn|function|public|private) [^\n]*[=;:{('"]/m,
  /^[ \t]*(return|throw|raise|echo|printf?|puts|assert|if|[\w.$]+ :?=) [^\n]*["'`]/m,
  /^[ \t]*[\w.]+!?\(["'`]/m,
]

/** A crash quotes the code that it came from. */
const CRASH = /^(Traceback |[ \t]+at \S[^\n]*:\d|[\w.]*(Error|Exception): )/m

/** A document, a program, or data with no error in it, can mention a limit too. */
const isSomethingElse = (text: string): boolean =>
  /^(#{1,6} |```)/m.test(text) ||
  (CODE.some((line) => line.test(text)) && !CRASH.test(text)) ||
  isData(text)

const textOf = async ({ lines }: Input): Promise<string> => {
  let text: string | undefined
  for await (const line of lines) {
    text = text === undefined ? line : `${line}\n${text}`
    if (text.length > LONGEST_ERROR)
      throw new Error("is not an agent's transcript, and is too long for an error")
  }
  return text ?? ''
}

/** Judges a transcript or the text of an error, and rejects anything else. */
export const verdictOn = async (
  input: Input,
  options: TranscriptOptions,
  env: Terminal['env'],
): Promise<Verdict> => {
  const transcript = await readTranscript(input.lines, options)
  if (transcript)
    return { ending: presentOf(transcript, input, env), turn: transcript.turn, transcript }

  const text = await textOf(input)
  const [, refusal] = REFUSALS.find(([applies]) => applies(text)) ?? []
  if (refusal) throw new Error(refusal)
  const { zone, writtenAt: endedAt } = options
  const turn: Turn = { items: [], outcome: { kind: 'failed', failure: { text } }, endedAt, zone }
  const ending = endingOf(turn)
  // Whoever pastes text says that it is an error. A file may simply be the wrong one.
  const isFile = input.writtenAt !== undefined
  const unknown = ending.kind === 'stopped' && ending.stop.rule === 'unrecognised'
  if (isFile && (unknown || isSomethingElse(text)))
    throw new Error("is neither an agent's transcript nor a known error")
  return { ending, turn, transcript }
}
