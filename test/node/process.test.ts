import { expect, onTestFinished, test, vi } from 'vitest'
import { captureProcess, runProcess } from '../../adapters/node/index.ts'
import { sendByCli } from '../../adapters/paseo/server/daemon/cli.ts'
import { isAlive, userWith } from '../terminal/stand-in.ts'

test('a program gets its input, and its arguments as they are', async () => {
  const script = 'cat; echo "$0" >&2; exit 3'
  const output = await captureProcess('sh', ['-c', script, '$(a) b'], { input: 'in' })
  expect(output).toEqual({ code: 3, stdout: 'in', stderr: '$(a) b\n' })
})

test.each([
  ['/nowhere/program', [], 'ENOENT'],
  ['sh', ['\0'], 'ERR_INVALID_ARG_VALUE'],
])('%s %j cannot be started', async (program, args, code) => {
  await expect(runProcess(program, args)).rejects.toMatchObject({ code })
})

test('stopping a program kills its descendants, but for one that is shared', async () => {
  const tools = 'setsid sleep 601 & echo $! >> pids; setsid sleep 602 & echo $! >> pids'
  const { home, env, lines } = userWith({ tool: `${tools}; sleep 1; echo > ready; wait` })
  const control = new AbortController()
  const options = { cwd: home, env, signal: control.signal, spare: 'sleep 602' }
  const code = runProcess('tool', [], options)
  await vi.waitFor(() => expect(lines('ready')).toHaveLength(1), 60_000)
  const [own, shared] = lines('pids')
  onTestFinished(() => void process.kill(Number(shared)))
  control.abort()
  expect(await code).toBe(130)
  await vi.waitFor(() => expect(isAlive(own)).toBe(false), 60_000)
  expect(isAlive(shared)).toBe(true)
})

test.each([
  ['echo no such agent >&2; exit 1', 'no such agent'],
  ['exit 1', 'the paseo command could not be run'],
])('a paseo command that runs %j fails without quoting the prompt', async (script, message) => {
  const { home, lines } = userWith({ paseo: script })
  vi.stubEnv('HOME', home).stubEnv('PASEO_CLI', `${home}/bin/paseo`)
  onTestFinished(() => void vi.unstubAllEnvs())
  await expect(sendByCli('a', 'Go on.')).rejects.toThrow(new RegExp(`^${message}\\s*$`))
  expect(lines('calls')).toEqual(['send a --prompt=Go on. --no-wait'])
})
