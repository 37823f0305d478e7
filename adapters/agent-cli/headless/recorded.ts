import type { TranscriptCli } from '../transcripts/entry.ts'
import { findTranscript, transcriptLines } from '../transcripts/find.ts'
import { readTranscript } from '../transcripts/read.ts'
import type { ResumableRun, RunContext } from './driver.ts'

/** Reads a session's end from its transcript, which has the exact reset that the output may lack. */
export const recordedEnd =
  (cli: TranscriptCli, { env, zone }: RunContext): ResumableRun['endOf'] =>
  async (session) => {
    const file = await findTranscript(cli, session, env)
    const transcript = file && (await readTranscript(transcriptLines(file), { zone, writtenAt: 0 }))
    if (!transcript) return undefined
    const { turn } = transcript
    const last = turn.items.findLast(({ kind }) => ['user', 'assistant', 'tool'].includes(kind))
    return { turn, progressed: last !== undefined && last.kind !== 'user' }
  }
