// The one way to start and stop a process.
import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import type { Readable, Writable } from 'node:stream'
import { isWindows, type Env } from './platform.ts'
import { startGuarded } from './process-posix.ts'
import { startOnWindows } from './process-windows.ts'

/** Where and how a program runs. */
export interface ProcessOptions {
  readonly cwd?: string | undefined
  /** All of its environment. By default, this process's. */
  readonly env?: Env | undefined
  /** All of its standard input. */
  readonly input?: string | undefined
  /** Keeps its input open until its output so far passes this test. For `captureProcess`. */
  readonly until?: ((stdout: string) => boolean) | undefined
  /** Interrupts the program. After at most five seconds, it and its descendants are killed. */
  readonly signal?: AbortSignal | undefined
  /** Text in the command line of a descendant that others share, which is left running. */
  readonly spare?: string | undefined
  /** A program and its arguments, to run afterwards if this process dies while the first runs. Not on Windows. */
  readonly ifOrphaned?: readonly string[] | undefined
}

/** What becomes of one of a program's output streams. */
export interface OutputRoute {
  /** Gets a copy, at its own pace. If it fails, standard output is closed, and errors are dropped. */
  readonly to?: Writable | undefined
  readonly onData?: ((chunk: Buffer) => void) | undefined
  /** An open file that the program itself writes to. `to` and `onData` then get nothing. */
  readonly fd?: number | undefined
}

/** A stream that is not named here, or by `input`, is inherited. */
export interface RunProcessOptions extends ProcessOptions {
  readonly stdout?: OutputRoute | undefined
  readonly stderr?: OutputRoute | undefined
}

/** All that a program printed. */
export interface ProcessOutput {
  /** As a shell would report it. */
  readonly code: number
  readonly stdout: string
  readonly stderr: string
}

/** How one kind of system starts a program, and ends it. */
export type Start = (
  program: string,
  args: readonly string[],
  options: RunProcessOptions,
  stdio: ('inherit' | 'pipe' | number)[],
) => {
  readonly child: ChildProcess
  /** Ends the program, or what is left of its group. */
  readonly stop: () => Promise<void>
  /** Leaves running whatever the program left, unless it is being stopped. */
  readonly release: () => Promise<void>
}

/** The exit code by which a shell reports a signal. */
export const exitCodeFor = (signal: NodeJS.Signals): number => 128 + constants.signals[signal]

/** A server that the program left running may hold a pipe open for ever. */
const LINGER_MS = 1000

/** Codex's model catalogue, the largest output that we ask for, is about a megabyte. */
const MOST_BYTES = 8 * 2 ** 20

const ignore = (): void => undefined

const relay = async (
  from: Readable | null,
  exited: Promise<unknown>,
  ifUnread: 'destroy' | 'resume',
  route: OutputRoute = {},
) => {
  if (!from) return
  const { to, onData = ignore } = route
  const closed = new Promise((resolve) => from.once('close', resolve))
  const hangUp = (): void => void from.destroy()
  const unread = (): void => void from[ifUnread]()
  from.on('data', onData)
  if (to) from.pipe(to.on('error', unread), { end: false })

  await exited
  // No more than a pipe's worth is left, and a slow reader must not cost it.
  if (to) from.unpipe(to).on('data', (chunk: Buffer) => to.write(chunk))
  from.resume()
  const lingering = setTimeout(hangUp, LINGER_MS)
  await closed
  clearTimeout(lingering)
  to?.off('error', unread)
}

const supervise = async (
  program: string,
  args: readonly string[],
  options: RunProcessOptions,
  leftovers: 'stop' | 'release',
  inputEnds = Promise.resolve(),
): Promise<number> => {
  const { input, signal, stdout, stderr } = options
  signal?.throwIfAborted()
  const routes: (OutputRoute | undefined)[] = [input === undefined ? input : {}, stdout, stderr]
  const stdio = routes.map((ours) => (ours ? (ours.fd ?? 'pipe') : 'inherit'))
  const start = isWindows ? startOnWindows : startGuarded
  const { child, ...guard } = start(program, args, options, stdio)
  const stop = (): void => void guard.stop()
  signal?.addEventListener('abort', stop)
  try {
    await once(child, 'spawn')
    // A program may exit before it reads. Its output then says why.
    child.stdin?.on('error', ignore).write(input)
    void inputEnds.then(() => child.stdin?.end())
    const exited = new Promise<number>((resolve) => {
      child.once('exit', (code, killer) => resolve(killer ? exitCodeFor(killer) : (code ?? 1)))
    })
    // Output that nobody reads ends the work, as in any pipeline. Unread messages must not.
    const relays = [
      relay(child.stdout, exited, 'destroy', stdout),
      relay(child.stderr, exited, 'resume', stderr),
    ]
    await Promise.all([exited.then(guard[leftovers]), ...relays])
    return await exited
  } finally {
    signal?.removeEventListener('abort', stop)
    await guard.release()
  }
}

/**
 * Runs a program with no shell, and resolves to its exit code as a shell would report it, even
 * after `signal` has stopped it. It is also stopped if this process dies, by any means. What it
 * leaves running when it ends by itself is left alone. Rejects if it cannot be started.
 */
export const runProcess = (
  program: string,
  args: readonly string[],
  options: RunProcessOptions = {},
): Promise<number> => supervise(program, args, options, 'release')

/**
 * Like `runProcess`, but collects the output, and kills what is left in the program's group.
 * Rejects with the reason of `signal`, or with a `RangeError` after 8 MB on either stream.
 */
export const captureProcess = async (
  program: string,
  args: readonly string[],
  options: ProcessOptions = {},
): Promise<ProcessOutput> => {
  const flood = new AbortController()
  const signal = AbortSignal.any([flood.signal, ...(options.signal ? [options.signal] : [])])
  let endInput = ignore
  const inputEnds = options.until && new Promise<void>((resolve) => (endInput = resolve))
  const collector = () => {
    const chunks: Buffer[] = []
    let bytes = 0
    const onData = (chunk: Buffer): void => {
      bytes += chunk.length
      if (bytes <= MOST_BYTES) chunks.push(chunk)
      else flood.abort(new RangeError('its output had no end'))
      if (options.until?.(stdout.text())) endInput()
    }
    return { onData, text: () => Buffer.concat(chunks).toString() }
  }
  const [stdout, stderr] = [collector(), collector()]
  const wired = { ...options, input: options.input ?? '', signal, stdout, stderr }
  const code = await supervise(program, args, wired, 'stop', inputEnds)
  // Asked by name, since Node 20 may collect a timeout that only `AbortSignal.any` refers to.
  options.signal?.throwIfAborted()
  flood.signal.throwIfAborted()
  return { code, stdout: stdout.text(), stderr: stderr.text() }
}
