import { writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { cliAccount } from '../../adapters/agent-cli/index.ts'
import { scratch } from './scratch.ts'

const login = (accountUuid, more = {}) => JSON.stringify({ oauthAccount: { accountUuid }, ...more })

test.each(['claude', 'codex', 'opencode'])('%s has one account in any project', async (cli) => {
  const HOME = scratch()
  const account = await cliAccount(cli, { HOME }, `${HOME}/a`)
  expect(account).toMatch(/^[\da-f]{24}$/)
  expect(await cliAccount(cli, { HOME, TERM: 'x' }, `${HOME}/b`, ['--model', 'm'])).toBe(account)
  expect(await cliAccount(cli, { HOME: scratch() }, `${HOME}/a`)).not.toBe(account)
})

test.each([
  ['claude', { ANTHROPIC_API_KEY: 'k' }, []],
  ['claude', { CLAUDE_CODE_USE_BEDROCK: '1' }, []],
  ['claude', { CLAUDE_CONFIG_DIR: '/nowhere' }, []],
  ['claude', {}, ['--settings', 'other.json']],
  ['codex', { CODEX_API_KEY: 'k' }, []],
  ['codex', { TEAM_KEY: 'k' }, []],
  ['codex', {}, ['exec', '-c', 'openai_base_url="http://127.0.0.1:1"']],
  ['codex', {}, ['exec', '-p', 'work']],
  ['opencode', { ANTHROPIC_API_KEY: 'k' }, []],
])('%s with %j %j is another account', async (cli, env, args) => {
  const config = 'model_provider = "team"\n[model_providers.team]\nenv_key = "TEAM_KEY"'
  const HOME = scratch({ '.codex/config.toml': config })
  const usual = await cliAccount(cli, { HOME }, HOME)
  expect([usual, '']).not.toContain(await cliAccount(cli, { HOME, ...env }, HOME, args))
})

test("Claude Code's account follows its login and its project's endpoint", async () => {
  const project = '{"env":{"ANTHROPIC_BASE_URL":"http://127.0.0.1:1"}}'
  const HOME = scratch({ '.claude.json': login('a'), 'own/.claude/settings.json': project })
  const after = (state, cwd = HOME) => {
    writeFileSync(`${HOME}/.claude.json`, state)
    return cliAccount('claude', { HOME }, cwd)
  }
  const first = await after(login('a'))
  expect(await after(login('a', { numStartups: 2 }))).toBe(first)
  expect(await after(login('a'), `${HOME}/own/src`)).not.toBe(first)
  expect(await after(login('b'))).not.toBe(first)
  expect(await after('{')).toBe('')
})

test("Claude Code's children, which inherit its settings' variables, name the same account", async () => {
  const env = { ANTHROPIC_BASE_URL: 'http://127.0.0.1:1', EDITOR: 'vi' }
  const HOME = scratch({ '.claude/settings.json': JSON.stringify({ env }) })
  const outside = await cliAccount('claude', { HOME }, HOME)
  expect(await cliAccount('claude', { HOME, ...env }, HOME)).toBe(outside)
})

test.each([
  ['claude', '.claude/settings.json', '{ "env": { "ANTHROPIC_BASE_URL": "x" } }'],
  ['codex', '.codex/config.toml', 'model_provider = "team"'],
])('%s has the same account when %s has a byte order mark', async (cli, file, text) => {
  const HOME = scratch({ [file]: text })
  const account = await cliAccount(cli, { HOME }, HOME)
  writeFileSync(`${HOME}/${file}`, `\ufeff${text}`)
  expect([await cliAccount(cli, { HOME }, HOME), account.length]).toEqual([account, 24])
})
