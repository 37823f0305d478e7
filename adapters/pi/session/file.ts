// pi appends to the session's file without looking at it, so we look first.
import { appendFileSync, closeSync, existsSync, fdatasyncSync, fstatSync } from 'node:fs'
import { ftruncateSync, openSync, readSync, statSync } from 'node:fs'
import { jsonIn } from '../../../ports/host.ts'
import { linesFromEnd } from '../../node/index.ts'
import type { SessionManager } from '../pi.ts'
import { piMessageIn } from '../../agent-cli/index.ts'

/** The session's file, if it is there. pi creates it at the first message. */
export const fileOf = (session: SessionManager): string | undefined =>
  [session.getSessionFile()].find((file) => file !== undefined && existsSync(file))

/** pi would bring a deleted or emptied file back with no header. */
export const isDeleted = (session: SessionManager): boolean => {
  const file = session.getSessionFile()
  if (file === undefined || statSync(file, { throwIfNoEntry: false })?.size) return false
  return session.getEntries().some(piMessageIn)
}

/** Whether the newest line of a custom type is not JSON. pi skips such a line in silence. */
export const isGarbled = async (session: SessionManager, type: string): Promise<boolean> => {
  const file = fileOf(session)
  if (!file) return false
  const mark = `"customType":"${type}"`
  // A line that was lost before the last message leaves an entry with no parent.
  const hasGap = session
    .getEntries()
    .some(({ parentId }) => parentId !== null && !session.getEntry(parentId))
  for await (const line of linesFromEnd(file)) {
    if (line.includes(mark)) return jsonIn(line) === undefined
    if (!hasGap && piMessageIn(jsonIn(line))) break
  }
  return false
}

const endsMidLine = (descriptor: number): boolean => {
  const last = Buffer.from('\n')
  readSync(descriptor, last, 0, 1, Math.max(0, fstatSync(descriptor).size - 1))
  return last.toString() !== '\n'
}

/**
 * Has `append` add one whole line to the file, or none. A full disk leaves half a line. The next
 * entry would join it and be unreadable, and the session would reopen with nothing before that.
 */
export const appendWhole = (session: SessionManager, append: () => void): void => {
  const file = fileOf(session)
  if (!file) {
    append()
    return
  }
  const descriptor = openSync(file, 'r+')
  const { size } = fstatSync(descriptor)
  try {
    if (endsMidLine(descriptor)) appendFileSync(file, '\n')
    append()
    fdatasyncSync(descriptor)
  } catch (error) {
    if (endsMidLine(descriptor)) ftruncateSync(descriptor, size)
    throw error
  } finally {
    closeSync(descriptor)
  }
}
