// In the session file, a turn that another pi is running looks just like one that was cut off.
// So a running pi leaves its identity beside the file.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { isProcessAlive, processIdentity } from '../../node/index.ts'
import type { SessionManager } from '../pi.ts'

/** The marker is only a courtesy, so a file that is missing or cannot be written means "no". */
const withMarker = (session: SessionManager, use: (marker: string) => unknown): boolean => {
  const file = session.getSessionFile()
  try {
    return file !== undefined && use(`${file}.running`) === true
  } catch {
    return false
  }
}

export const markRunning = (session: SessionManager): void => {
  withMarker(session, (marker) => {
    mkdirSync(path.dirname(marker), { recursive: true })
    writeFileSync(marker, processIdentity(), { mode: 0o600 })
  })
}

export const markSettled = (session: SessionManager): void => {
  withMarker(session, rmSync)
}

export const runsElsewhere = (session: SessionManager): boolean =>
  withMarker(session, (marker) => {
    const runner = readFileSync(marker, 'utf8')
    return runner !== processIdentity() && isProcessAlive(runner)
  })
