// How the session's last turn ended.
import { stat } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Turn } from '../../../core/public.ts'
import { readTranscript, transcriptLines, type Transcript } from '../../agent-cli/index.ts'
import { systemClock as clock } from '../../node/index.ts'

const PATIENCE_MS = 5000
const POLL_MS = 50

/** Reads until the result will do, or for a few seconds, and gives the last result. */
export const polled = async <A>(read: () => Promise<A>, willDo: (a: A) => boolean): Promise<A> => {
  for (const deadline = clock.now() + PATIENCE_MS; ;) {
    await sleep(POLL_MS)
    const result = await read()
    if (willDo(result) || clock.now() > deadline) return result
  }
}

/**
 * Claude Code writes its transcript a little late, so the notices that it has just shown are read
 * as if they were in it. Only they say whether it is waiting by itself. Null before the first turn.
 */
export const lastTurn = async (
  file: string,
  notices: readonly string[] = [],
): Promise<Transcript | null> => {
  if (!(await stat(file).catch(() => null))) return null
  async function* lines(): AsyncGenerator<string> {
    yield* notices.toReversed().map((content) => JSON.stringify({ type: 'system', content }))
    yield* transcriptLines(file)
  }
  return readTranscript(lines(), { zone: clock.zone(), writtenAt: clock.now() })
}

/** Waits for the transcript to show how a turn ended. A try that Claude Code repeated is no end. */
export const endOfTurn = async (
  file: string,
  known: { readonly startedAt: number; readonly notices: readonly string[] },
  isOvertaken: () => boolean,
): Promise<Transcript | null> => {
  const read = async (): Promise<Transcript | null> => {
    const last = await lastTurn(file, known.notices)
    return last && last.turn.endedAt >= known.startedAt ? last : null
  }
  const isOver = ({ outcome, retryAt }: Turn): boolean =>
    !['open', 'unknown'].includes(outcome.kind) &&
    (retryAt === undefined || known.notices.some(Boolean))
  return polled(read, (last) => isOvertaken() || (last !== null && isOver(last.turn)))
}
