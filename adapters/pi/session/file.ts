// pi appends to the session's file without looking at it, so we look first.
import { appendFileSync, closeSync, existsSync, fdatasyncSync, fstatSync } from 'node:fs'
import { ftruncateSync, openSync, readSync } from 'node:fs'
import type { SessionManager } from '../pi.ts'
import { messageIn } from './messages.ts'

/** pi creates the file at the first message, and would bring a deleted one back with no header. */
export const isDeleted = (session: SessionManager): boolean => {
  const file = session.getSessionFile()
  return file !== undefined && !existsSync(file) && session.getEntries().some(messageIn)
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
  const file = session.getSessionFile()
  if (file === undefined || !existsSync(file)) {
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
