import { execFile } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { startSandbox } from '../cli/support/sandbox.js'
import { piCommand } from '../pi/install.js'

const run = promisify(execFile)

test('from the packed package, setup installs in each real host, once, and removes', async () => {
  const box = await startSandbox('claude', 'codex')
  onTestFinished(() => box.close())
  const pi = `#!/bin/sh\nPI_OFFLINE=1 exec '${piCommand().join("' '")}' "$@"\n`
  writeFileSync(path.join(box.env.PATH.split(':')[0], 'pi'), pi, { mode: 0o755 })
  await run('npm', ['pack', '--ignore-scripts', '--pack-destination', box.home])
  await run('sh', ['-c', 'tar xzf turnkeeper-*.tgz'], { cwd: box.home })

  const bin = path.join(box.home, 'package/adapters/terminal/dist/turnkeeper.cjs')
  const setup = async (...args) => {
    const options = { env: box.env, cwd: box.home }
    const { stdout } = await run(process.execPath, [bin, 'setup', ...args], options)
    return stdout.match(/(?<=^(Claude Code|Codex|pi) [\d.]+: ).*/gm)
  }
  const each = (words) => [words, words, words]

  expect(await setup()).toEqual(each('installed'))
  expect(await setup()).toEqual(each('already installed'))
  expect(await setup('--check', 'claude', 'pi')).toEqual(Array(2).fill('installed and up to date'))
  const untrusted = { code: 1, stdout: expect.stringContaining('not trusted yet') }
  await expect(setup('--check', 'codex')).rejects.toMatchObject(untrusted)
  expect(await setup('--remove')).toEqual(each(expect.stringMatching(/^removed/)))
  expect(await setup('--remove')).toEqual(each('not installed'))
  for (const file of ['.codex/config.toml', '.claude/settings.json', '.pi/agent/settings.json'])
    expect(readFileSync(path.join(box.home, file), 'utf8')).not.toMatch(/turnkeeper|package"/)
  expect(existsSync(path.join(box.home, '.codex/plugins/cache/turnkeeper/turnkeeper'))).toBe(false)
})
