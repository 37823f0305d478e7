import { spawn } from 'node:child_process'
import path from 'node:path'
import { codexAbove } from './processes.ts'

/** Resolves to false, and starts nothing, if the Codex that ran the hook is not an interactive one. */
export const startWatcher = async (files: string): Promise<boolean> => {
  if (!(await codexAbove(process.ppid))) return false
  // In a session of its own, it outlives a restart of Codex's daemon.
  const args = [path.join(__dirname, 'watcher.cjs'), files]
  spawn(process.execPath, args, { detached: true, stdio: 'ignore', windowsHide: true }).unref()
  return true
}
