import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Readable, Writable } from 'node:stream'
import * as E from 'fp-ts/lib/Either.js'
import pidtree from 'pidtree'
import { codeFor } from '../signals.ts'

/** A CLI asked to end stops its own tools. Codex needs up to two seconds. */
const GRACE_MS = 5000

/** A server that the agent left running may hold a pipe open for ever. */
const LINGER_MS = 1000

/** A CLI names its session within this much of its output. */
export const OPENING_LENGTH = 64 * 1024

/** One launch of a CLI. What is not named here is inherited, and never passes through us. */
export interface Launch {
  readonly program: string
  readonly args: readonly string[]
  readonly env: Readonly<Record<string, string | undefined>>
  readonly stdin?: string | undefined
  /** A stream to copy it to, or a file descriptor to hand over. */
  readonly stdout?: Writable | number | undefined
  readonly stderr?: Writable | undefined
}

export interface Exit {
  /** As a shell would report it. */
  readonly code: number
  /** The start of each stream that passed through us. */
  readonly opening: Readonly<Record<'stdout' | 'stderr', string>>
}

export interface Child {
  readonly exit: Promise<Exit>
  /** Interrupts the CLI. `exit` then waits until the CLI's tools have been ended too. */
  readonly stop: () => void
}

interface Death {
  readonly code: number
  readonly killed: boolean
}

/** Copies at the reader's pace, and resolves to the start of what it copied. */
const relay = async (from: Readable | null, to: Launch['stdout'], exited: Promise<unknown>) => {
  if (!from || typeof to !== 'object') return ''
  let opening = ''
  const closed = new Promise((resolve) => from.once('close', resolve))
  // When our reader leaves, the CLI must find its output closed, as it would without us.
  const hangUp = (): void => void from.destroy()
  from.on('data', (chunk: Buffer) => {
    if (opening.length < OPENING_LENGTH) opening += chunk.toString()
  })
  from.pipe(to.on('error', hangUp), { end: false })

  await exited
  // No more than a pipe's worth is left, and a slow reader must not cost it.
  from
    .unpipe(to)
    .on('data', (chunk: Buffer) => to.write(chunk))
    .resume()
  const lingering = setTimeout(hangUp, LINGER_MS)
  await closed
  clearTimeout(lingering)
  to.off('error', hangUp)
  return opening
}

/** A negative id is a group. It may be gone already, and then the signal is refused. */
const send = (id: number, signal: NodeJS.Signals): void =>
  void E.tryCatch(() => process.kill(id, signal), String)

/**
 * A CLI that exits in order has stopped its tools, and what it leaves is meant to stay, like the
 * service that OpenCode 2.x shares between runs. One that just dies, as 1.x does, has not.
 */
const endTree = async (pid: number, exited: Promise<Death>) => {
  // Listed first, since orphans cannot be traced to it.
  const descendants = await pidtree(pid).catch(() => [])
  // Every CLI takes this one as a request to stop the work.
  send(pid, 'SIGINT')
  const grace = setTimeout(() => send(pid, 'SIGKILL'), GRACE_MS)
  const { killed } = await exited
  clearTimeout(grace)
  for (const id of [-pid, ...(killed ? descendants : [])]) send(id, 'SIGKILL')
}

const wiring = (ours: Launch['stdin' | 'stdout']) => {
  if (ours === undefined) return 'inherit'
  return typeof ours === 'number' ? ours : 'pipe'
}

/** Starts a CLI in a group of its own, so that a signal reaches it once, and through us. */
export const launch = ({ program, args, env, stdin, stdout, stderr }: Launch): Child => {
  const stdio = [stdin, stdout, stderr].map(wiring)
  const child = spawn(program, args, { env, stdio, detached: true })
  // A CLI may exit before it reads. Its output then says why.
  child.stdin?.on('error', () => undefined).end(stdin)

  const exited = new Promise<Death>((resolve) => {
    child.once('exit', (code, signal) =>
      resolve({ code: signal ? codeFor(signal) : (code ?? 1), killed: signal !== null }),
    )
  })
  const relays = Promise.all([
    relay(child.stdout, stdout, exited),
    relay(child.stderr, stderr, exited),
  ])
  const stops: Promise<void>[] = []

  const finish = async (): Promise<Exit> => {
    await once(child, 'spawn')
    const [{ code }, [out, err]] = await Promise.all([exited, relays])
    await Promise.all(stops)
    return { code, opening: { stdout: out, stderr: err } }
  }
  return {
    exit: finish(),
    stop: () => {
      const running = child.exitCode === null && child.signalCode === null
      if (child.pid && running) stops.push(endTree(child.pid, exited))
    },
  }
}
