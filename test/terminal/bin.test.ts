import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, readdirSync, readFileSync, truncateSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { scratch } from '../agent-cli/scratch.ts'

const { bin, version } = JSON.parse(readFileSync('package.json', 'utf8'))

const output = (args: string[], input = '') =>
  execFileSync(process.execPath, [bin.turnkeeper, ...args], { input, stdio: 'pipe' }).toString()

test("the bundle has the package's version", () => {
  expect(output(['--version'])).toBe(`${version}\n`)
})

test('it reads a pipe, and writes no colour to one', () => {
  expect(output(['explain'], '429 Too Many Requests')).toMatch(/^Stopped \(limit\)/)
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

test('a command runs from its source when its bytecode is torn', () => {
  const copy = scratch({})
  cpSync('adapters/terminal/dist', copy, { recursive: true })
  const bytecode = readdirSync(`${copy}/status`).find((name) => name.includes(process.version))
  truncateSync(`${copy}/status/${bytecode}`, 100_000)
  const args = [`${copy}/turnkeeper.cjs`, '--json']
  expect(execFileSync(process.execPath, args, { env: { HOME: copy } }).toString()).toBe('[]\n')
})

test("`help COMMAND` is that command's help", () => {
  expect(output(['help', 'cancel'])).toContain('Usage: turnkeeper cancel ID')
})
