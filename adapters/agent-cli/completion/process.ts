import { spawn } from 'node:child_process'
import type { Readable } from 'node:stream'
import * as E from 'fp-ts/lib/Either.js'
import { Abandoned, type Env, type Output } from './recipe.ts'

/** Codex's model catalogue, the largest honest output, is about a megabyte. */
const MOST_BYTES = 8 * 1024 * 1024

/** A CLI asked to end stops its own children. Codex needs up to two seconds. */
const GRACE_MS = 3000

interface Launch {
  readonly cwd: string
  readonly env: Env
  readonly input: string
  readonly signal: AbortSignal
}

/** Runs a program with no shell, and settles only when its whole process group has been ended. */
export const runProcess = (
  command: string,
  args: readonly string[],
  { cwd, env, input, signal }: Launch,
): Promise<Output> =>
  new Promise((resolve, reject) => {
    signal.throwIfAborted()
    const child = spawn(command, args, { cwd, env, detached: true, windowsHide: true })
    let fault: Error | undefined
    let grace: NodeJS.Timeout | undefined

    // The group is usually gone already, and then the signal is refused.
    const killGroup = (): void =>
      void E.tryCatch(() => child.pid && process.kill(-child.pid, 'SIGKILL'), String)

    const fail = (error: Error): void => {
      if (fault) return
      fault = error
      if (child.pid) child.kill()
      grace = setTimeout(() => {
        killGroup()
        for (const stream of child.stdio) stream?.destroy()
      }, GRACE_MS)
    }

    const collect = (stream: Readable): (() => string) => {
      const chunks: Buffer[] = []
      let bytes = 0
      stream.on('data', (chunk: Buffer) => {
        bytes += chunk.length
        if (bytes <= MOST_BYTES) chunks.push(chunk)
        else fail(new Abandoned('unreadable', 'its output had no end'))
      })
      return () => Buffer.concat(chunks).toString()
    }

    const abort = (): void => fail(new Error('aborted'))

    signal.addEventListener('abort', abort)
    process.on('exit', killGroup)
    child.on('exit', killGroup)
    child.on('error', (error: NodeJS.ErrnoException) =>
      fail(error.code === 'ENOENT' ? new Abandoned('not-installed') : error),
    )
    child.on('close', (code) => {
      clearTimeout(grace)
      signal.removeEventListener('abort', abort)
      process.off('exit', killGroup)
      if (fault) reject(fault)
      else resolve({ code, stdout: stdout(), stderr: stderr() })
    })

    const [stdout, stderr] = [collect(child.stdout), collect(child.stderr)]
    // A CLI may exit before it reads. Its output then says why.
    child.stdin.on('error', () => undefined).end(input)
  })
