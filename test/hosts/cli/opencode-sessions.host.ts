import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, test, vi } from 'vitest'
import { invoke } from '../../terminal/invoke.ts'
import { sandbox } from './support/ask.ts'
import { hangs, says } from './support/provider.js'
import { CLIS } from './support/sandbox.js'

test.each([
  ['opencode1', []],
  ['opencode2', ['--standalone']],
])('a session of %s is read from its database, which sets nothing going', async (name, flags) => {
  const box = await sandbox(name)
  const run = (...args) =>
    spawn('opencode', ['run', ...flags, '-m', CLIS[name].model, ...args], {
      env: { ...box.env, PWD: box.home },
      cwd: box.home,
      stdio: 'ignore',
    })
  // An export that is longer than a pipe holds.
  box.provider.reply = says(`Patched. ${'More words. '.repeat(30_000)}`)
  await once(run('--title=Login', 'Fix the login bug.'), 'exit')
  const { out, err } = await invoke(box, ['recap', '--with=local'])
  expect(out).toContain('Fix the login bug')
  const [id] = /ses_\w+/.exec(err)

  box.provider.reply = hangs()
  run(`--session=${id}`, 'Now test it.')
  await vi.waitFor(() => expect(box.provider.requests).toHaveLength(2), 60_000)
  for (const pid of box.processes()) process.kill(pid, 'SIGKILL')
  expect((await invoke(box, ['explain', '--json', id])).out).toBe('{"kind":"cut-off"}\n')
  expect(box.provider.requests).toHaveLength(2)
})
