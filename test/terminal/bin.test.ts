import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'

const { bin, version } = JSON.parse(readFileSync('package.json', 'utf8'))

const output = (args: string[], input = '') =>
  execFileSync(process.execPath, [bin.turnkeeper, ...args], { input, stdio: 'pipe' }).toString()

test("the bundle has the package's version", () => {
  expect(output(['--version'])).toBe(`${version}\n`)
})

test('it reads a pipe, and writes no colour to one', () => {
  expect(output(['explain'], '429 Too Many Requests')).toMatch(/^Stopped: a usage/)
})

test('it exits with the code of its command', () => {
  expect(() => output(['explain'])).toThrow(expect.objectContaining({ status: 1 }))
})

test('it ends quietly when its reader has left', async () => {
  const child = spawn(process.execPath, [bin.turnkeeper, 'explain'])
  await once(child.stdout.destroy(), 'close')
  child.stdin.end('429 Too Many Requests')
  const [complaint, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')])
  expect({ complaint, code }).toEqual({ complaint: '', code: 0 })
})

test("`help COMMAND` is that command's help", () => {
  expect(output(['help', 'cancel'])).toContain('Usage: turnkeeper cancel ID')
})
