import { truncateSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { linesFromEnd } from '../../adapters/node/index.ts'
import { scratch } from '../agent-cli/scratch.ts'

const CHUNK = 64 * 1024
const fileWith = (text: string | Buffer) => path.join(scratch({ file: text }), 'file')

const all = async (file: string) => {
  const lines = []
  for await (const line of linesFromEnd(file)) lines.push(line)
  return lines
}

test.for([
  ['nothing', ''],
  ['no last line break', 'a\nb'],
  ['letters whose UTF-16 bytes resemble a line break', '\u0a41\u4100\u010a\nb'],
  ['blank lines', '\n\na\n\n'],
  ['characters that straddle chunks', `a\n${'€'.repeat(CHUNK)}\nb`],
  ['a line break that starts a chunk', `a\n${'x'.repeat(CHUNK - 1)}`],
  ['a line break that ends a chunk', `a\n${'x'.repeat(CHUNK)}`],
] as const)('a file with %s comes back in reverse', async ([, text]) => {
  expect(await all(fileWith(text))).toEqual(text.split('\n').reverse())
  const wide = Buffer.from(`\ufeff${text}`, 'utf16le')
  expect(await all(fileWith(wide))).toEqual(text.split('\n').reverse())
})

test('a line too long to hold is refused', async () => {
  const file = fileWith('')
  truncateSync(file, 129 * 2 ** 20)
  await expect(all(file)).rejects.toThrow('a line is over 128 MB')
})
