import { spawn } from 'node:child_process'
import path from 'node:path'
import { codexAt } from './processes.ts'

/** Resolves to false, and starts nothing, if the Codex that ran the hook is not an interactive one. */
export const startWatcher = async (thread: string): Promise<boolean> => {
  if (!(await codexAt(process.ppid))) return false
  // In a session of its own, it outlives a restart of Codex's daemon.
  const args = [path.join(__dirname, 'watcher.cjs'), thread]
  spawn(process.execPath, args, { detached: true, stdio: 'ignore' }).unref()
  return true
}
