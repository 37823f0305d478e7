// In the session file, a turn that another pi is running looks just like one that was cut off.
// So a running pi leaves its process id beside the file.
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { uptime } from 'node:os'
import path from 'node:path'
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
    writeFileSync(marker, String(process.pid), { mode: 0o600 })
  })
}

export const markSettled = (session: SessionManager): void => {
  withMarker(session, rmSync)
}

export const runsElsewhere = (session: SessionManager): boolean =>
  withMarker(session, (marker) => {
    const pid = Number(readFileSync(marker, 'utf8'))
    // Process ids are handed out afresh at each boot.
    const sinceBoot = statSync(marker).mtimeMs > Date.now() - uptime() * 1000
    return pid > 0 && pid !== process.pid && sinceBoot && process.kill(pid, 0)
  })
