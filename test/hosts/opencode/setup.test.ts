import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { opencode } from '../../../adapters/terminal/setup/opencode.ts'

const SOURCE = '/lib/turnkeeper/adapters/opencode/dist'

const userWith = (text) => {
  const home = mkdtempSync(path.join(tmpdir(), 'turnkeeper-test-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const file = path.join(home, '.config/opencode/opencode.jsonc')
  mkdirSync(path.dirname(file), { recursive: true })
  writeFileSync(file, text)
  const user = { home, env: {} }
  return { user, read: () => readFileSync(file, 'utf8'), take: ([edit]) => edit(user) }
}

test.each([
  '{\n  // Mine.\n  "plugin": ["auto-resume"]\n}\n',
  '\uFEFF{\r\n  // Mine.\r\n  "plugins": ["auto-resume",],\r\n}\r\n',
])('setup adds and removes its entry, and keeps the rest of %j', async (text) => {
  const { user, read, take } = userWith(text)
  expect(await take(opencode.install(SOURCE))).toHaveLength(2)
  expect(await take(opencode.install(SOURCE))).toEqual([])
  const { installs } = await opencode.survey(user)
  expect(installs).toEqual([{ source: SOURCE, state: 'enabled' }])

  await take(opencode.remove(installs[0]))
  expect(await opencode.survey(user)).toMatchObject({ installs: [], neighbours: ['auto-resume'] })
  expect(read()).toContain('// Mine.')
})

test('removal takes out the entry that 2.x copied to cli.json, even if no other is left', async () => {
  const { user, take } = userWith('{}')
  const file = path.join(user.home, '.config/opencode/cli.json')
  writeFileSync(file, JSON.stringify({ plugins: [SOURCE, 'theirs'] }))
  const { installs } = await opencode.survey(user)
  expect(await take(opencode.remove(installs[0]))).toEqual([file])
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ plugins: ['theirs'] })
})

test('settings that cannot be understood are named, and left alone', async () => {
  const { read, take } = userWith('{ "plugin": [')
  await expect(take(opencode.install(SOURCE))).rejects.toThrow('opencode.jsonc is not valid')
  expect(read()).toBe('{ "plugin": [')
})
