import { readdirSync, readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { capture } from '../agent-cli/records.ts'
import { invoke, start } from './invoke.ts'
import { isAlive, userWith } from './stand-in.ts'

const CLAUDE = readFileSync(capture('claude/normal'), 'utf8')
const CODEX = readFileSync(capture('codex/normal'), 'utf8')
const routed = (provider: string) =>
  `${CLAUDE}${JSON.stringify({ type: 'api-request-route', provider })}\n`

const answers = (result: string, is_error = false) => ({
  claude: `echo '${JSON.stringify({ type: 'result', is_error, result })}'`,
})
const GATEWAY = { ANTHROPIC_BASE_URL: 'http://gateway.invalid' }

test('the local recap runs nothing', async () => {
  const user = userWith(answers('Fixed.'))
  const { out, err, code } = await invoke(user, ['recap', '--with', 'local'], routed('anthropic'))
  expect(out).toMatch(/^Recap \(local\): Fix the login bug\. .*tests pass\./)
  expect({ err, code, calls: user.lines('calls') }).toEqual({ err: '', code: 0, calls: [] })
})

test.each([
  ['anthropic', {}, true],
  ['anthropic', GATEWAY, false],
  ['customEndpoint', GATEWAY, true],
  ['customEndpoint', {}, false],
  ['bedrock', { CLAUDE_CODE_USE_BEDROCK: '1' }, true],
  ['bedrock', { CLAUDE_CODE_USE_BEDROCK: '0' }, false],
])('a Claude session on %s, with %o, is sent: %s', async (provider, env, sent) => {
  const user = userWith(answers('Fixed.'), {}, env)
  const { out, err, code } = await invoke(user, ['recap', '--json'], routed(provider))
  expect(code).toBe(0)
  expect(JSON.parse(out).writer).toEqual(sent ? { provider: 'claude', model: 'haiku' } : null)
  expect(user.lines('calls').length > 0).toBe(sent)
  expect(err).toMatch(sent ? /^$/ : /--with claude allows it/)
})

test.each([
  ['own', '', false],
  ['own', 'model_provider = "own"', true],
  ['openai', 'model_provider = "own"', false],
  ['openai', 'not toml', false],
])('a long rollout on %s, with config %j, runs Codex: %s', async (provider, config, runs) => {
  const later = CODEX.replace(/^.*model_provider.*\n/gm, '').repeat(20)
  const rollout = CODEX.replaceAll('"openai"', `"${provider}"`) + later
  const user = userWith({ codex: '' }, { '.codex/config.toml': config, rollout })
  expect((await invoke(user, ['recap', 'rollout'])).out).toMatch(/^Recap \(local\)/)
  expect(user.lines('calls').length > 0).toBe(runs)
})

test('a model alone does not lift the rule on endpoints, but --with does', async () => {
  const user = userWith(answers('Fixed.'))
  const args = ['recap', '--model', 'sonnet']
  expect(await invoke(user, args, routed('vertex'))).toMatchObject({ code: 1, out: '' })
  expect(user.lines('calls')).toEqual([])
  expect((await invoke(user, [...args, '--with=claude'], routed('vertex'))).out).toMatch(/Fixed/)
  expect(user.lines('calls').join()).toContain('--model=sonnet')
})

test('a failure gives the local recap, unless the writer was named', async () => {
  const user = userWith(answers('Not logged in · Please run /login', true))
  const err = expect.stringMatching(/^turnkeeper: claude\/haiku is not logged in.*\n$/)
  const ask = (...args: string[]) => invoke(user, ['recap', ...args], routed('anthropic'))
  expect(await ask()).toEqual({ code: 0, err, out: expect.stringContaining('(local)') })
  expect(await ask('--with', 'claude')).toEqual({ code: 1, err, out: '' })
})

test('the free models that OpenCode lists for everyone are not chosen', async () => {
  const user = userWith({ opencode: 'echo 1.19.5; echo opencode/nemotron-3-super-free' })
  const { code, err } = await invoke(user, ['recap', '--with', 'opencode'], CODEX)
  expect({ code, err }).toEqual({ code: 1, err: expect.stringContaining('pass --model') })
  expect(user.lines('calls')).toEqual(['--version', 'models --pure'])
})

test('a signal ends the CLI and removes its folder', async () => {
  const user = userWith({ claude: 'echo $$ > "$HOME/pid"; exec sleep 600' })
  const { child, done } = start(user, ['recap', '--with', 'claude'], CODEX)
  await vi.waitFor(() => expect(user.lines('pid')[0]).toMatch(/\d/), 60_000)
  child.kill('SIGINT')
  expect(await done).toEqual({ code: 130, out: '', err: '' })
  expect(user.lines('pid').filter(isAlive)).toEqual([])
  expect(readdirSync(user.home).sort()).toEqual(['bin', 'calls', 'pid'])
})

test('so does SIGKILL', async () => {
  const user = userWith({ claude: 'echo $$ > "$HOME/pid"; exec sleep 600' })
  const { child } = start(user, ['recap', '--with', 'claude'], CODEX)
  await vi.waitFor(() => expect(user.lines('pid')[0]).toMatch(/\d/), 60_000)
  process.kill(-child.pid, 'SIGKILL')
  const left = () => readdirSync(user.home).sort()
  await vi.waitFor(() => expect(left()).toEqual(['bin', 'calls', 'pid']), 60_000)
  expect(user.lines('pid').filter(isAlive)).toEqual([])
})

test.each([
  [['--with', 'pi'], 2, "--with takes claude, codex, opencode or local, not 'pi'"],
  [['--with', 'local', '--model', 'x'], 2, '--with local uses no model'],
  [['--model=--tools'], 2, "--model takes a model's name"],
  [['missing'], 1, 'missing: no such file or session'],
  [[], 1, 'standard input: is not a session of Claude Code, Codex'],
])('%j is refused in one line', async (args, code, cause) => {
  const result = await invoke(userWith({}), ['recap', ...args], 'Hello')
  expect(result).toEqual({ code, out: '', err: expect.stringContaining(cause) })
  expect(result.err.trimEnd()).not.toContain('\n')
})
