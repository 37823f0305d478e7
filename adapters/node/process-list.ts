import { isWindows } from './platform.ts'
import { windowsListing } from './process-windows.ts'
import { captureProcess } from './process.ts'

/** A running process. */
export interface ListedProcess {
  readonly pid: number
  readonly parent: number
  /** Always true on Windows, which does not say. */
  readonly hasTerminal: boolean
  /** Its command line, split at every space. */
  readonly words: readonly string[]
}

const posixListing = async (): Promise<string> => {
  const columns = ['pid=', 'ppid=', 'tty=', 'args='].flatMap((column) => ['-o', column])
  const user = String(process.getuid?.())
  return (await captureProcess('ps', ['-ww', '-U', user, ...columns])).stdout
}

/** This user's processes, by `ps`. On Windows, everyone's, by PowerShell. */
export const listProcesses = async (): Promise<readonly ListedProcess[]> =>
  (await (isWindows ? windowsListing() : posixListing()))
    .trim()
    .split('\n')
    .map((line) => {
      const [pid, parent, tty = '', ...words] = line.trim().split(/\s+/)
      const hasTerminal = isWindows || /\w/.test(tty)
      return { pid: Number(pid), parent: Number(parent), hasTerminal, words }
    })
