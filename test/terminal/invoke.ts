import { spawn } from 'node:child_process'
import { once } from 'node:events'
import path from 'node:path'
import { onTestFinished } from 'vitest'

export const BIN = path.resolve('adapters/terminal/dist/turnkeeper.cjs')

/** Starts the bundled command for a user. `seen` grows as it prints; `done` adds its exit code. */
export function start({ env, home }, args: string[], input = '', atEnd = onTestFinished) {
  // In a group of its own, as under a shell or in CI.
  const options = { env: { ...env, PWD: home }, cwd: home, detached: true }
  const child = spawn(process.execPath, [BIN, ...args], options)
  const closed = once(child, 'close')
  // It may write to its home as it ends, so that must not be removed sooner.
  atEnd(async () => void (child.kill() && (await once(child, 'exit'))))
  const seen = { out: '', err: '' }
  child.stdout.setEncoding('utf8').on('data', (text) => (seen.out += text))
  child.stderr.setEncoding('utf8').on('data', (text) => (seen.err += text))
  child.stdin.on('error', () => {}).end(input)
  return { child, seen, done: closed.then(([code]) => ({ ...seen, code })) }
}

export const invoke = (user, args: string[], input = '') => start(user, args, input).done
