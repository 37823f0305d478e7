// Claude Code moves a conversation to the background by forking it into another process, under a
// new id. The old process hears of no such event, so its helper watches the transcript, and leaves
// the engine's state in a file for the new one.
import { stat } from 'node:fs/promises'
import path from 'node:path'
import * as t from 'io-ts'
import { createTypedStore, storedFormat, type TypedStore } from '../../../ports/host.ts'
import { transcriptLines } from '../../agent-cli/index.ts'
import * as node from '../../node/index.ts'

const WATCH_MS = 500
const KEPT_MS = 30 * 86_400_000

/** Claude Code may write a little more after the record of a move. */
const LAST_LINES = 10

const Move = t.type({
  /** The old session's id. */
  from: t.string,
  /** The old session's. The new one has none until something is added to it. */
  transcript: t.string,
  task: t.string,
  /** As the engine stores it. Null once it is taken up. */
  state: t.union([t.string, t.null]),
})
export type Move = t.TypeOf<typeof Move>

/** Moves, by the id of the new session. */
export const openMoves = (warn: (problem: string) => void): TypedStore<Move> => {
  const folder = path.join(node.machineFolder('state'), 'claude-moves')
  void node.pruneFiles(folder, KEPT_MS)
  return createTypedStore(node.fileStore(folder), storedFormat(1, Move), (_, why) => warn(why))
}

const ContinuedIn = t.type({ timestamp: t.string, continuedInSessionId: t.string })

/** The session that took this conversation over. A move from before this process does not count. */
export const movedTo = async (transcript: string): Promise<string | null> => {
  let read = 0
  try {
    for await (const line of transcriptLines(transcript)) {
      const record: unknown = line.includes('"continued-in"') && JSON.parse(line)
      if (ContinuedIn.is(record) && Date.parse(record.timestamp) > performance.timeOrigin)
        return record.continuedInSessionId
      if (++read === LAST_LINES) break
    }
  } catch {
    // The file is not there yet, or its last line is half written.
  }
  return null
}

/** Calls back whenever the file has grown. Its name may change, so that is asked for each time. */
export const onGrowth = (file: () => string, grown: () => unknown): void => {
  let known: number | undefined
  const check = async (): Promise<void> => {
    const size = (await stat(file()).catch(() => null))?.size
    if (size !== known) grown()
    known = size
  }
  setInterval(() => void check(), WATCH_MS).unref()
}
