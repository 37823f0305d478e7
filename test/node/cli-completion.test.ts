// What the real CLIs cannot be made to do, shell scripts do in their place.
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { cliCompletion } from '../../adapters/agent-cli/completion/index.ts'

const REPLIES = `echo '{"type":"result","is_error":false,"result":"Done."}'`

function standIn(provider, script, files = {}) {
  const home = fs.mkdtempSync(path.join(tmpdir(), 'turnkeeper-test-'))
  onTestFinished(() => fs.rmSync(home, { recursive: true }))
  const program = script && { [`bin/${provider}`]: `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}` }
  for (const [name, text] of Object.entries({ ...program, ...files })) {
    fs.mkdirSync(path.dirname(path.join(home, name)), { recursive: true })
    fs.writeFileSync(path.join(home, name), text, { mode: 0o755 })
  }
  const ask = (request = {}, more = {}) =>
    cliCompletion({ env: { HOME: home, PATH: path.join(home, 'bin'), ...more } })({
      ...{ provider, model: 'small', system: 'Recap.', prompt: 'x'.repeat(200_000) },
      signal: new AbortController().signal,
      ...request,
    })
  return { home, ask, read: (name) => fs.readFileSync(path.join(home, name), 'utf8') }
}

test.each([
  ['claude', null, 'not-installed'],
  ['codex', null, 'not-installed'],
  ['opencode', null, 'not-installed'],
  ['gemini', REPLIES, 'failed'],
  ['claude', 'echo hello', 'unreadable'],
  ['claude', 'yes', 'unreadable'],
  ['claude', 'kill -9 $$', 'failed'],
  ['claude', `echo "error: unknown option '--safe-mode'" >&2; exit 1`, 'unsafe'],
  ['codex', 'echo codex-cli 0.135.0', 'unsafe'],
  ['codex', 'echo codex-cli 0.200.0', 'unsafe'],
  ['opencode', 'echo opencode v3.0.0', 'unsafe'],
])('%s running %j is %s', async (provider, script, kind) => {
  expect(await standIn(provider, script).ask()).toMatchObject({ kind })
})

test.each([
  ['codex', '0.177.4', '.codex/config.toml'],
  ['opencode', '1.19.5', '.config/opencode/opencode.json'],
])('%s is not run when its config cannot be read', async (provider, version, file) => {
  const { ask } = standIn(provider, `echo ${version}`, { [file]: '{ "key": hunter2' })
  const { kind, detail } = await ask()
  expect(kind).toBe('unsafe')
  expect(detail).toContain(file)
  expect(detail).not.toContain('hunter2')
})

test.each([
  ['claude', '.claude/settings.local.json', '{"env":{"ANTHROPIC_BASE_URL":"x"}}'],
  ['codex', '.codex/config.toml', 'model_provider = "x"'],
  ['opencode', 'opencode.jsonc', '{"provider":{"a":{"options":{"baseURL":"x"}}}}'],
])('%s is not run for a project with an endpoint of its own', async (provider, file, text) => {
  const { ask, home } = standIn(provider, null, { [`app/${file}`]: text, [file]: text })
  expect((await ask({ cwd: path.join(home, 'app/src') })).kind).toBe('other-endpoint')
  expect((await ask({ cwd: path.join(home, 'other') })).kind).toBe('not-installed')
})

test('what a host passes down to its own agents is dropped', async () => {
  const { ask, read } = standIn('claude', `env > "$HOME/env"; ${REPLIES}`)
  const env = { CLAUDECODE: 'x', PASEO_AGENT_ID: 'x', CLAUDE_CODE_RETRY_WATCHDOG: 'x', KEPT: 'x' }
  expect(await ask({}, env)).toEqual({ kind: 'reply', text: 'Done.' })
  expect(read('env').match(/^\w+=x$/gm)).toEqual(['KEPT=x'])
})

test('an empty TMPDIR does not put the CLI inside the project', async () => {
  const { ask, read } = standIn('claude', `pwd > "$HOME/folder"; ${REPLIES}`)
  await ask({}, { TMPDIR: '' })
  expect(path.dirname(read('folder'))).toBe(fs.realpathSync(tmpdir()))
})

test('a CLI and its child that ignore signals are killed', async () => {
  const { ask, read } = standIn(
    'claude',
    `trap '' INT TERM; sleep 100 & echo $$ $! > "$HOME/ids"; wait`,
  )
  const control = new AbortController()
  const result = ask({ signal: control.signal })
  await vi.waitFor(() => expect(read('ids')).toMatch(/\d+ \d+/), 30_000)
  control.abort()
  expect(await result).toEqual({ kind: 'cancelled' })
  for (const pid of read('ids').split(' ').map(Number))
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 30_000)
})

test.each([
  ['.config/opencode/opencode.json', '{ "plugin": ["gateway"] }', 'other-endpoint'],
  ['.config/opencode/plugins/gateway.js', '', 'other-endpoint'],
  ['app/.opencode/plugin/gateway.ts', '', 'other-endpoint'],
  ['app/opencode.json', '{ "plugin": [] }', 'not-installed'],
])(
  'an OpenCode agent with %s holding “%s” gets %s, unless the model is named',
  async (file, text, kind) => {
    const { ask, home } = standIn('opencode', null, { [file]: text })
    expect((await ask({ cwd: path.join(home, 'app/src') })).kind).toBe(kind)
    expect((await ask()).kind).toBe('not-installed')
  },
)
