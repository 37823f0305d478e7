import { spawn } from 'node:child_process'
import { expect, test, vi } from 'vitest'
import { invoke } from '../../terminal/invoke.ts'
import { sandbox } from './support/ask.ts'
import { hangs } from './support/provider.js'

test('live turns of Claude Code and Codex are running, and cut off once they are killed', async () => {
  const box = await sandbox('claude', 'codex')
  box.provider.reply = hangs()
  const options = { env: box.env, cwd: box.home, stdio: 'ignore' } as const
  spawn('claude', ['-p', 'Port the tests'], options)
  spawn('codex', ['exec', '--skip-git-repo-check', 'Port the tests'], options)

  const become = (state, kind) =>
    vi.waitFor(
      async () => {
        const agents = JSON.parse((await invoke(box, ['status', '--json'])).out)
        expect(agents).toMatchObject(
          Array(2).fill({ state, cwd: box.home, task: expect.stringContaining('Port the tests') }),
        )
        for (const { id } of agents)
          expect(JSON.parse((await invoke(box, ['explain', '--json', id])).out)).toEqual({ kind })
      },
      { timeout: 60_000, interval: 500 },
    )
  await become('running', 'running')
  for (const pid of box.processes()) process.kill(pid, 'SIGKILL')
  await become('stopped', 'cut-off')
})
