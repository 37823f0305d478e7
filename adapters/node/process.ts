// The one way to start and stop a process.
import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import type { Readable, Writable } from 'node:stream'

/** Where and how a program runs. */
export interface ProcessOptions {
  readonly cwd?: string | undefined
  /** All of its environment. Undefined unsets a variable. By default, this process's. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined
  /** All of its standard input. */
  readonly input?: string | undefined
  /** Keeps its input open until its output so far passes this test. For `captureProcess`. */
  readonly until?: ((stdout: string) => boolean) | undefined
  /** Interrupts the program. After at most five seconds, it and its descendants are killed. */
  readonly signal?: AbortSignal | undefined
  /** Text in the command line of a descendant that others share, which is left running. */
  readonly spare?: string | undefined
  /** A program and its arguments, to run afterwards if this process dies while the first runs. */
  readonly ifOrphaned?: readonly string[] | undefined
}

/** What becomes of one of a program's output streams. */
export interface OutputRoute {
  /** Gets a copy, at its own pace. If it fails, the program finds its output closed. */
  readonly to?: Writable | undefined
  readonly onData?: ((chunk: Buffer) => void) | undefined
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

// POSIX

/**
 * A process that gets SIGKILL cannot stop its children, so each program has a guard: a shell in a
 * session of its own, which reads the program's id and then orders. When it is told to, or its
 * input ends because we died, it stops the program. Descendants are listed first, since a tool may have
 * a process group of its own, and an orphan cannot be traced to the program. SIGINT is the signal
 * that every agent CLI takes as a request to stop its work.
 */
const GUARD = `
PATH=$PATH:/usr/bin:/bin family=
tree() {
  ps -A -ww -o pid= -o ppid= -o args= | awk -v root="$pid" '
    function list(id,  each) { print id; for (each in parent) if (parent[each] == id) list(each) }
    !(ENVIRON["SPARE"] && index($0, ENVIRON["SPARE"])) { parent[$1] = $2 }
    END { list(root) }'
}
read -r pid || exit
while read -r order; do
  case $order in
    release) exit ;;
    stop) set --; break ;;
    *) kill -s "$order" -- "-$pid" $(tree) ;;
  esac
done
if kill -0 "$pid"; then
  family=$(tree)
  kill -s INT "$pid"
  kill -s CONT -- "-$pid" $family
  tenths=50
  while [ $((tenths -= 1)) -ge 0 ] && kill -0 "$pid"; do sleep 0.1; done
fi
kill -s KILL -- "-$pid" $family
exec "$@"`

const guards = new Set<Writable>()

/** Starts a program in a group of its own, so that a signal reaches it once, and through us. */
const startGuarded = (program: string, args: readonly string[], options: RunProcessOptions) => {
  const { cwd, env = process.env, input, stdout, stderr, spare, ifOrphaned = [] } = options
  const guard = spawn('/bin/sh', ['-c', GUARD, 'guard', ...ifOrphaned], {
    cwd,
    env: { ...env, SPARE: spare },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  })
  const orders = guard.stdin.on('error', ignore)
  const gone = once(guard, 'close').then(ignore, ignore)
  const stdio = [input, stdout, stderr].map((ours) => (ours === undefined ? 'inherit' : 'pipe'))
  let child: ChildProcess
  try {
    child = spawn(program, args, { cwd, env, stdio, detached: true, windowsHide: true })
  } catch (error) {
    orders.end()
    throw error
  }
  if (child.pid) orders.write(`${child.pid}\n`)
  guards.add(orders)

  const dismiss = (order: string): Promise<void> => {
    if (guards.delete(orders)) orders.end(child.pid ? order : '')
    return gone
  }
  return {
    child,
    /** Ends the program, or what is left of its group. */
    stop: () => (guard.pid ? dismiss('stop\n') : Promise.resolve(void child.kill())),
    /** Leaves running whatever the program left. */
    release: () => dismiss('release\n'),
  }
}

/** Pauses this process and every program that it runs, as Ctrl+Z would. Returns once continued. */
export const suspendProcesses = (): void => {
  for (const orders of guards) orders.write('STOP\n')
  process.kill(process.pid, 'SIGSTOP')
  for (const orders of guards) orders.write('CONT\n')
}

/** The exit code by which a shell reports a signal. */
export const exitCodeFor = (signal: NodeJS.Signals): number => 128 + constants.signals[signal]

// Any system

/** A server that the program left running may hold a pipe open for ever. */
const LINGER_MS = 1000

/** Codex's model catalogue, the largest output that we ask for, is about a megabyte. */
const MOST_BYTES = 8 * 2 ** 20

const ignore = (): void => undefined

const relay = async (from: Readable | null, exited: Promise<unknown>, route: OutputRoute = {}) => {
  if (!from) return
  const { to, onData = ignore } = route
  const closed = new Promise((resolve) => from.once('close', resolve))
  const hangUp = (): void => void from.destroy()
  from.on('data', onData)
  if (to) from.pipe(to.on('error', hangUp), { end: false })

  await exited
  // No more than a pipe's worth is left, and a slow reader must not cost it.
  if (to) from.unpipe(to).on('data', (chunk: Buffer) => to.write(chunk))
  from.resume()
  const lingering = setTimeout(hangUp, LINGER_MS)
  await closed
  clearTimeout(lingering)
  to?.off('error', hangUp)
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
  const { child, ...guard } = startGuarded(program, args, options)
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
    const relays = [relay(child.stdout, exited, stdout), relay(child.stderr, exited, stderr)]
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
