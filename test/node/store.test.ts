import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { fileStore } from '../../adapters/node/index.ts'

function emptyStore() {
  const root = fs.mkdtempSync(path.join(tmpdir(), 'turnkeeper-test-'))
  onTestFinished(() => fs.rmSync(root, { recursive: true }))
  const folder = path.join(root, 'store')
  const files = () => fs.readdirSync(folder).map((name) => path.join(folder, name))
  return { root, folder, files, store: fileStore(folder) }
}

test('nothing is made before the first write', async () => {
  const { store, root } = emptyStore()
  await store.remove('a')
  await store.setAside('a')
  expect([await store.keys(), await store.read('a'), fs.readdirSync(root)]).toEqual([[], null, []])
})

test('any key reads back, from an owner-only file inside the folder', async () => {
  const { store, root, folder, files } = emptyStore()
  const keys = ['', 'a', 'A', '_0041', '../up', '/abs', 'a.json', '😀\u0000', '\ud800']
  for (const key of keys) await store.write(key, JSON.stringify(key))
  expect((await store.keys()).toSorted()).toEqual(keys.toSorted())
  for (const key of keys) expect(await store.read(key)).toBe(JSON.stringify(key))
  expect(fs.readdirSync(root)).toEqual(['store'])
  expect(fs.statSync(folder).mode & 0o777).toBe(0o700)
  expect(files().map((file) => fs.statSync(file).mode & 0o777)).toEqual(keys.map(() => 0o600))
})

test('a reader sees one whole text while rivals write', async () => {
  const { store, files } = emptyStore()
  const texts = [...'abcdefgh'].map((letter) => letter.repeat(1_000_000))
  await store.write('key', texts[0])
  const race = (text) => store.write('key', text).then(() => store.read('key'))
  for (const seen of await Promise.all(texts.map(race))) expect(texts.includes(seen)).toBe(true)
  expect(files()).toHaveLength(1)
})

test('what is set aside outlives later writes, and is no key', async () => {
  const { store, files } = emptyStore()
  for (const text of ['first', 'second']) {
    await store.write('key', text)
    await store.setAside('key')
  }
  expect(await store.keys()).toEqual([])
  expect(
    files()
      .map((file) => fs.readFileSync(file, 'utf8'))
      .sort(),
  ).toEqual(['first', 'second'])
})

test('a failed write rejects, and leaves no draft', async () => {
  const { store, files } = emptyStore()
  await expect(store.write('x'.repeat(300), 'text')).rejects.toThrow()
  expect(files()).toEqual([])
})

test('what is set aside goes when its key is purged, or when it expires', async () => {
  const { store, files } = emptyStore()
  for (const key of ['a', 'ab']) {
    await store.write(key, key)
    await store.setAside(key)
  }
  await store.write('kept', 'text')
  await store.purge('a')
  await store.expire(60_000)
  expect(files()).toHaveLength(2)
  for (const file of files()) fs.utimesSync(file, 0, 0)
  await store.expire(60_000)
  expect(files().map((file) => fs.readFileSync(file, 'utf8'))).toEqual(['text'])
})
