import { once } from 'node:events'
import { cpSync, existsSync, readdirSync } from 'node:fs'
import path from 'node:path'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { BIN, onDrive, openWindows } from './wine.js'

let windows
beforeAll(async () => void (windows = await openWindows()))
afterAll(() => windows?.close())

const RUN = [BIN, 'run', '--', 'codex', 'exec']
const PROMPT = String.raw`Say "hi" & echo %PATH% | more > 'x' ^ !OS! żółć \" C:\dir\ `.trim()

test('a prompt reaches a shimmed CLI unchanged', async () => {
  const { node, calls } = windows.project({ script: 'finish' })
  const prompt = `${PROMPT}\nand a second line`
  expect(await node(...RUN, prompt)).toMatchObject({ code: 0, out: 'Done.\n' })
  expect(calls().map(({ args }) => args)).toEqual([['exec', prompt]])
})

test('a limit is resumed once, and not early', async () => {
  const { node, calls } = windows.project({ script: 'limit' })
  expect(await node(...RUN, 'Fix it.')).toMatchObject({ code: 0, out: 'Done.\n' })
  const [first, second, ...more] = calls()
  expect(second.args).toEqual(['exec', 'resume', expect.stringMatching(/^[\da-f-]{36}$/), '-'])
  expect(second.input).toContain('limit reset')
  expect(second.at - first.at).toBeGreaterThan(2000)
  expect(more).toEqual([])
})

test.for(['obeys Ctrl+C', 'ignores Ctrl+C'])('a CLI that %s leaves no process', async (script) => {
  const { node, inConsole, read } = windows.project({ script })
  const living = async () => {
    const isAlive = '(pid) => { try { return process.kill(+pid, 0) } catch {} }'
    const pids = read('pids').split(' ')
    return (await node('-p', `process.argv.slice(1).filter(${isAlive}).length`, ...pids)).out
  }
  const terminal = inConsole(...RUN, 'Fix it.')
  await vi.waitFor(() => expect(read('pids')).not.toBe(''), 60_000)
  expect(await living()).toBe('2\n')
  terminal.stdin.write('\x03')
  expect(await once(terminal, 'exit')).toEqual([130, null])
  expect(read('interrupted')).toBe('yes')
  expect(await living()).toBe('0\n')
  expect(read('screen')).toContain('resume')
})

test('two processes share the folder without an error', async () => {
  const { node } = windows.project()
  const sharer = windows.program('sharer')
  const both = await Promise.all([node(sharer, 'a', 'b'), node(sharer, 'b', 'a')])
  expect(both).toMatchObject(Array(2).fill({ code: 0, err: '' }))
  const won = both.flatMap(({ out }) => JSON.parse(out)).sort((a, b) => a - b)
  expect(won).toEqual([...Array(100).keys()])
  const file = 'AppData/Local/turnkeeper/processes/both.json'
  expect(existsSync(path.join(windows.profile, file))).toBe(true)
})

test('a killed process is not taken for the next one with its id', async () => {
  const { node, read } = windows.project()
  const owner = windows.program('owner')
  const killed = node(owner)
  await vi.waitFor(() => expect(read('identity')).not.toBe(''), 60_000)
  expect((await node(owner, 'ask')).out).toBe('true\n')
  await node('-e', `process.kill(${parseInt(read('identity'))})`)
  await killed
  expect((await node(owner, 'ask')).out).toBe('false\n')
})

const wrapper = () => `@echo off\r\nnode "${windows.program('codex')}" %*\r\n`

test('another batch file gets its arguments quoted, or none if cmd.exe would change one', async () => {
  const { node, calls } = windows.project({ script: 'finish', 'codex.cmd': wrapper() })
  const run = (prompt) => node(BIN, 'run', '--', '.\\codex', 'exec', prompt)
  const plain = PROMPT.replaceAll('%', '')
  expect(await run(plain)).toMatchObject({ code: 0 })
  expect(await run(PROMPT)).toMatchObject({ code: 1, err: expect.stringContaining('batch file') })
  expect(calls().map(({ args }) => args)).toEqual([['exec', plain]])
})

test('a program is not looked for in the working folder', async () => {
  const { node } = windows.project({ 'opencode.cmd': wrapper() })
  const ran = await node(BIN, 'run', '--', 'opencode', 'run', 'Fix it.')
  expect(ran).toMatchObject({ code: 127, err: expect.stringContaining('command not found') })
})

test('a fallback keeps the backslashes of its path', async () => {
  const { node, cwd } = windows.project({ script: 'finish', 'codex.cmd': wrapper() })
  const fallbacks = [`"${onDrive(cwd)}\\codex.cmd" exec`, '.\\codex exec']
  const options = fallbacks.map((each) => `--fallback=${each}`)
  expect(await node(BIN, 'run', ...options, ...RUN.slice(2), 'Fix it.')).toMatchObject({ code: 0 })
})

test('a shimmed CLI writes a recap, and a resume is printed for PowerShell', async () => {
  const { node, cwd } = windows.project({ script: 'finish' })
  const [, id] = /session id: (\S+)/.exec((await node(...RUN, 'Fix it.')).err)
  const recap = await node(BIN, 'recap', id, '--with=claude')
  expect(recap).toMatchObject({ code: 0, out: expect.stringContaining('haiku says') })
  expect((await node(BIN, 'resume', id)).err).toContain(`cd '${onDrive(cwd)}'; codex resume`)
  expect(await node(BIN, 'status')).toMatchObject({
    code: 0,
    out: expect.stringContaining(id.slice(0, 4)),
  })
})

test('the guards between tool calls are served on a named pipe', async () => {
  const ran = await windows.project().node(BIN, 'run', '--', 'claude', '-p', 'Fix it.')
  expect(ran).toMatchObject({ code: 0, out: 'the gate answered 200\n' })
})

test('setup installs through a shim', async () => {
  const { node } = windows.project()
  expect(await node(BIN, 'setup', 'pi', 'codex')).toMatchObject({ code: 0 })
  expect((await node(BIN, 'setup', 'pi', '--check')).out).toContain('installed and up to date')
})

test.for([
  ['in the daemon', ['app-server', '--listen', 'unix://'], ''],
  ['in a terminal', ['--no-daemon'], '{}'],
])("Codex's plugin resumes a thread %s, and leaves with it", async ([where, args, verdict]) => {
  const CODEX_HOME = onDrive(path.join(windows.profile, where))
  const { node, cwd } = windows.project({ script: 'interface' }, { CODEX_HOME })
  cpSync('adapters/codex/dist/marketplace/turnkeeper', `${cwd}/plugin/1`, { recursive: true })
  const ran = await node(windows.program('codex'), ...args)
  expect(ran).toMatchObject({ code: 0 })
  const { line, waited, ...sent } = JSON.parse(ran.out)
  expect(line).toContain('to cancel: turnkeeper cancel')
  expect(sent).toEqual({ prompt: '▶ resuming after limit reset', verdict })
  expect(waited).toBeGreaterThanOrEqual(20_000)
  await vi.waitFor(() => expect(readdirSync(`${cwd}/data`)).toEqual([]), 60_000)
})
