// Windows has neither signals nor process groups. A program shares our console, so that Ctrl+C
// reaches it, and Node has the system end it if we die.
import { execFile, spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { promisify } from 'node:util'
import type { Start } from './process.ts'
import { spawnCommand } from './program.ts'

const GRACE_MS = 5000
const LISTING_MS = 15_000

/** From 1601, where Windows counts from, to 1970. */
const EPOCH_MS = 11_644_473_600_000

/** The clock that dates a process moves in steps of about 16 ms. */
const TICK_MS = 20

/** `taskkill /T` finds nothing once the program has exited, and cannot spare a shared service. */
const LIST = String.raw`Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { $_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToFileTimeUtc(), ($_.CommandLine -replace '\s', ' ') -join ' ' }`

/** A process, and when it lived, in epoch milliseconds. */
interface Life {
  readonly pid: number
  readonly from: number
  readonly until: number
}

/**
 * The descendants of a process in a listing. An orphan keeps its parent's id, which Windows soon
 * gives to another process, so a child counts only if it was born while the parent lived.
 */
export const descendantsIn = (listing: string, root: Life, spare?: string): readonly number[] => {
  const rows = listing
    .split('\n')
    .filter((line) => !(spare && line.includes(spare)))
    .map((line) => {
      const [pid = NaN, parent = NaN, born = NaN] = line.split(' ', 3).map(Number)
      return { pid, parent, from: born / 10_000 - EPOCH_MS, until: Infinity }
    })
  const family = new Set([root])
  for (const { pid, from, until } of family)
    for (const row of rows)
      if (row.parent === pid && row.from >= from && row.from <= until) family.add(row)
  return [...family].slice(1).map(({ pid }) => pid)
}

/** A line for each process: its id, its parent's, its birth and its command line. */
export const windowsListing = async (): Promise<string> => {
  const { file, args, options: how } = spawnCommand('powershell', ['-NoProfile', '-Command', LIST])
  const options = { ...how, windowsHide: true, timeout: LISTING_MS, maxBuffer: Infinity }
  const listed = promisify(execFile)(file, args, options)
  listed.child.stdin?.end()
  return (await listed).stdout
}

const kill = (pid: number): void => {
  try {
    process.kill(pid)
  } catch {
    // It has ended by itself.
  }
}

const exitOrPatience = (child: ChildProcess): Promise<unknown> =>
  once(child, 'exit', { signal: AbortSignal.timeout(GRACE_MS) }).catch(() => undefined)

export const startOnWindows: Start = (program, words, options, stdio) => {
  const { cwd, env = process.env, signal, spare, stdout } = options
  const { file, args, options: how } = spawnCommand(program, words, options)
  // A hidden program has a console of its own. Only one that nobody watches is hidden.
  const windowsHide = !stdio.includes('inherit') && !stdout?.to && !options.stderr?.to
  const from = Date.now() - TICK_MS
  const child = spawn(file, args, { ...how, cwd, env, stdio, windowsHide })
  let until = Infinity
  child.once('exit', () => (until = Date.now()))

  const endFamily = async (pid: number): Promise<void> => {
    // After Ctrl+C it is already stopping. There is no other way to ask it to.
    if (signal?.reason === 'SIGINT' && !windowsHide && until === Infinity)
      await exitOrPatience(child)
    const listing = await windowsListing().catch(() => '')
    child.kill()
    descendantsIn(listing, { pid, from, until }, spare).forEach(kill)
  }

  // A listing starts PowerShell, which is too slow to follow every program that ends by itself.
  let ended: Promise<void> | undefined
  const stop = (): Promise<void> =>
    signal?.aborted && child.pid ? (ended ??= endFamily(child.pid)) : Promise.resolve()
  return { child, stop, release: stop }
}
