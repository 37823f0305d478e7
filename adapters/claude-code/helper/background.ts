// Claude Code moves a conversation to the background by forking it into another process, under a
// new id. No event tells either mod of that, so their helpers read Claude Code's own files.
import { stat } from 'node:fs/promises'
import path from 'node:path'
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { transcriptLines } from '../../agent-cli/index.ts'
import { fileStore } from '../../node/index.ts'
import type { Saved, Snapshot } from '../link.ts'

const WATCH_MS = 500

/** Claude Code may write a little more after the record of a move. */
const LAST_LINES = 10

const ContinuedIn = t.type({ type: t.literal('continued-in'), timestamp: t.string })
const Moved = t.type({ sessionId: t.string, movedFromSessionId: t.string })
const Pins = t.array(t.string)

/** Whether another process has taken the conversation over, since this one began. */
export const hasMovedAway = async (transcript: string): Promise<boolean> => {
  let read = 0
  try {
    for await (const line of transcriptLines(transcript)) {
      const record = line.includes('"continued-in"') && jsonIn(line)
      if (ContinuedIn.is(record)) return Date.parse(record.timestamp) > performance.timeOrigin
      if (++read === LAST_LINES) break
    }
  } catch {
    // The file is not there yet.
  }
  return false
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

/** A mere copy of a conversation is given its saved state too, and must not keep its wait. */
export const isOwnState = async (saved: Saved, { id, job }: Snapshot): Promise<boolean> => {
  if (saved.session === id) return saved.job === job
  const text = job && (await fileStore(job).read('state').catch(String))
  const record = text && jsonIn(text)
  return Moved.is(record) && record.sessionId === id && record.movedFromSessionId === saved.session
}

/**
 * Claude Code stops a background session after an idle hour, unless it is pinned, as Ctrl+T does
 * in the list of agents. Resolves to whether it changed anything.
 */
export const setPinned = async (job: string, isPinned: boolean): Promise<boolean> => {
  const [jobs, name] = [fileStore(path.dirname(job)), path.basename(job)]
  const pins = jsonIn((await jobs.read('pins')) ?? '[]')
  if (!Pins.is(pins)) throw new Error('its list of pins has an unknown form')
  if (pins.includes(name) === isPinned) return false
  const others = pins.filter((pin) => pin !== name)
  await jobs.write('pins', JSON.stringify(isPinned ? [...others, name] : others))
  return true
}
