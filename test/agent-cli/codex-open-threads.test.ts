import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { presenceOf } from '../../adapters/agent-cli/index.ts'

test("a Codex thread is open only while a process holds that thread's lock", async () => {
  const CODEX_HOME = mkdtempSync(path.join(tmpdir(), 'turnkeeper-locks-'))
  const locks = path.join(CODEX_HOME, 'thread-writer-locks')
  mkdirSync(locks)
  writeFileSync(`${locks}/killed.lock`, '')
  const holder = spawn('flock', [`${locks}/open.lock`, 'sh', '-c', 'echo locked; cat'])
  onTestFinished(async () => {
    holder.stdin.end()
    await once(holder, 'exit')
    rmSync(CODEX_HOME, { recursive: true })
  })
  await once(holder.stdout, 'data')

  const presence = (id) => presenceOf({ cli: 'codex', id, cwd: '/', activeAt: 0 }, { CODEX_HOME })
  expect(['open', 'killed', 'closed'].map(presence)).toEqual(['open', 'gone', 'gone'])
})
