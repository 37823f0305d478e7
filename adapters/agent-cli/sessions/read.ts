import { transcriptLines } from '../codex/transcript-files.ts'
import { createClient, opencodeExport } from '../opencode/sessions.ts'
import type { Env } from '../settings.ts'
import { readTranscript, type Transcript, type TranscriptOptions } from '../transcripts/read.ts'
import { startOf, type StoredSession } from './files.ts'

/** A session's lines, last first. They can be read more than once. */
export const sessionLines = async (
  { id, file }: StoredSession,
  env: Env,
  cwd: string,
): Promise<AsyncIterable<string> | readonly string[]> => {
  if (file !== null) return { [Symbol.asyncIterator]: () => transcriptLines(file) }
  const exported = await opencodeExport(createClient(env, cwd), id).catch((cause: unknown) => {
    throw new Error(`OpenCode could not export it (${String(cause)})`, { cause })
  })
  if (!exported.includes('"messages"')) throw new Error('OpenCode has no such session')
  return exported.split('\n').reverse()
}

const OPENING_BYTES = { likely: 64 * 1024, most: 512 * 1024 }

const openingOf = (file: string, bytes: number, options: TranscriptOptions) => {
  const lines = startOf(file, bytes).split('\n').reverse()
  return readTranscript(lines, { ...options, exchanges: lines.length })
}

const firstRequest = (opening: Transcript | null) =>
  opening?.conversation.find((item) => item.kind === 'user')

/** Adds what only the start of a long session's file holds: its first request, and pi's folder. */
export const withOpening = async (
  transcript: Transcript,
  file: string,
  options: TranscriptOptions,
): Promise<Transcript> => {
  if (!transcript.partial) return transcript
  const near = await openingOf(file, OPENING_BYTES.likely, options)
  const opening = firstRequest(near) ? near : await openingOf(file, OPENING_BYTES.most, options)
  const { conversation, title = opening?.title, cwd = opening?.cwd } = transcript
  const first = firstRequest(opening)
  const known = conversation.some(
    (item) => item.kind === 'user' && JSON.stringify(item) === JSON.stringify(first),
  )
  return {
    ...transcript,
    title,
    cwd,
    conversation: first && !known ? [first, ...conversation] : conversation,
  }
}
