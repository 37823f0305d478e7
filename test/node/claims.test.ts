import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { fileClaims } from '../../adapters/node/index.ts'

function newFolder() {
  const parent = mkdtempSync(path.join(tmpdir(), 'turnkeeper-claims-'))
  onTestFinished(() => rmSync(parent, { recursive: true }))
  return path.join(parent, 'claims')
}

test('of many who claim one id at once, one wins, in an owner-only file inside the folder', async () => {
  const folder = newFolder()
  const wins = await Promise.all(Array.from({ length: 20 }, () => fileClaims(folder)('../../id')))
  expect(wins.filter(Boolean)).toHaveLength(1)
  expect(await fileClaims(folder)('another')).toBe(true)
  const modes = readdirSync(folder).map((file) => statSync(path.join(folder, file)).mode & 0o777)
  expect(modes).toEqual([0o600, 0o600])
})

test('a claim that cannot be recorded is neither won nor lost', async () => {
  const folder = newFolder()
  writeFileSync(folder, '')
  await expect(fileClaims(folder)('id')).rejects.toThrow(/EEXIST/)
})
