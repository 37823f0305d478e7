// What docs/data.md says is deleted.
import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { fileClaims, fileStore } from '../../adapters/node/index.ts'

test.for([
  ['claims', (folder) => fileClaims(folder)('id'), ['a'.repeat(64), 367], ['b'.repeat(64), 401]],
  [
    'drafts',
    (folder) => fileStore(folder).write('key', ''),
    [`${randomUUID()}.draft`, 0.5],
    [`${randomUUID()}.draft`, 2],
  ],
])('old %s are pruned, and nothing else', async ([, use, young, old]) => {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'turnkeeper-prune-'))
  onTestFinished(() => fs.rmSync(folder, { recursive: true }))
  const kept = [young, ['0.json', 999], ['0.aside', 999], ['0.draft', 999]]
  for (const [name, days] of [...kept, old]) {
    const at = new Date(Date.now() - days * 86_400_000)
    fs.writeFileSync(path.join(folder, name), '')
    fs.utimesSync(path.join(folder, name), at, at)
  }
  await use(folder)
  await expect.poll(() => fs.readdirSync(folder), { timeout: 30_000 }).not.toContain(old[0])
  expect(fs.readdirSync(folder)).toEqual(expect.arrayContaining(kept.map(([name]) => name)))
})
