// In the session file, a turn that another pi is running looks just like one that was cut off.
// So a running pi leaves its identity beside the file.
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { uptime } from 'node:os'
import path from 'node:path'
import type { SessionManager } from '../pi.ts'

/** Among the fields of /proc/<pid>/stat that follow the state. */
const START_TIME = 18

/**
 * A new container hands out the same process ids again, so on Linux the start time goes with the
 * id. Throws if there is no such process.
 */
const identityOf = (pid: number | 'self'): string => {
  if (process.platform !== 'linux') {
    const id = pid === 'self' ? process.pid : pid
    process.kill(id, 0)
    return String(id)
  }
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
  const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  return state === 'Z' ? 'dead' : `${parseInt(stat)} ${fields[START_TIME] ?? ''}`
}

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
    writeFileSync(marker, identityOf('self'), { mode: 0o600 })
  })
}

export const markSettled = (session: SessionManager): void => {
  withMarker(session, rmSync)
}

export const runsElsewhere = (session: SessionManager): boolean =>
  withMarker(session, (marker) => {
    const runner = readFileSync(marker, 'utf8')
    // Process ids are handed out afresh at each boot.
    const sinceBoot = statSync(marker).mtimeMs > Date.now() - uptime() * 1000
    return sinceBoot && runner !== identityOf('self') && runner === identityOf(parseInt(runner))
  })
