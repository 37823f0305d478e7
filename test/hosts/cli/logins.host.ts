// Isolation must keep the user's login and gateway.
import * as fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { ask, opencode, REPLY, sandbox } from './support/ask.ts'
import { lacksModel, limited, rejectsKey, says } from './support/provider.js'

test.each([
  ['claude', '.claude'],
  ['opencode1', '.config'],
  ['opencode2', '.config'],
])('%s with no login says so', async (name, folder) => {
  const box = await sandbox(name)
  fs.rmSync(path.join(box.home, folder), { recursive: true })
  expect(await ask(box, name)).toMatchObject({ kind: 'not-logged-in' })
})

test('codex with no login says so', async () => {
  const box = await sandbox('codex')
  fs.rmSync(path.join(box.home, '.codex/auth.json'))
  box.provider.reply = rejectsKey()
  expect(await ask(box, 'codex')).toMatchObject({ kind: 'not-logged-in' })
})

test('claude keeps a key helper', async () => {
  const box = await sandbox('claude')
  const settings = { apiKeyHelper: 'echo helped', env: { ANTHROPIC_BASE_URL: box.url } }
  box.write({ '.claude/settings.json': JSON.stringify(settings) })
  expect(await ask(box, 'claude')).toEqual(REPLY)
  expect(box.provider.requests[0].headers['x-api-key']).toBe('helped')
})

test('claude keeps a subscription, and is understood when set to be verbose', async () => {
  const box = await sandbox('claude')
  const claudeAiOauth = {
    accessToken: 'dummy-plan',
    refreshToken: 'dummy',
    expiresAt: Date.now() + 7_200_000,
    scopes: ['user:inference', 'user:profile'],
  }
  const settings = { verbose: true, env: { ANTHROPIC_BASE_URL: box.url } }
  box.write({
    '.claude/settings.json': JSON.stringify(settings),
    '.claude/.credentials.json': JSON.stringify({ claudeAiOauth }),
  })
  expect(await ask(box, 'claude')).toEqual(REPLY)
  expect(box.provider.requests[0].headers.authorization).toBe('Bearer dummy-plan')
})

test('codex keeps a custom provider and model, with no secret in its arguments', async () => {
  const box = await sandbox('codex')
  box.write({
    '.codex/config.toml': `model_provider = "our.gateway"
        [model_providers."our.gateway"]
        name = "Gateway"
        base_url = "${box.url}/gateway"
        experimental_bearer_token = "dummy-token"
        http_headers = { "X-Team" = "dummy-team" }`,
  })
  let commands = ''
  box.provider.reply = (...call) => {
    commands = box
      .processes()
      .map((pid) => fs.readFileSync(`/proc/${pid}/cmdline`))
      .join()
    says(REPLY.text)(...call)
  }
  expect(await ask(box, 'codex', { model: 'house-small' })).toEqual(REPLY)
  expect(box.provider.requests).toMatchObject([
    {
      path: '/gateway/responses',
      headers: { authorization: 'Bearer dummy-token', 'x-team': 'dummy-team' },
      json: { model: 'house-small' },
      tools: [],
    },
  ])
  expect(commands).toContain('our.gateway')
  expect(commands).not.toMatch(/dummy|login bug/)
})

test('codex sends nothing when its config selects a profile', async () => {
  const box = await sandbox('codex')
  box.write({ '.codex/config.toml': `profile = "work"\nopenai_base_url = "${box.url}/v1"` })
  expect((await ask(box, 'codex')).kind).not.toBe('reply')
  expect(box.provider.requests).toEqual([])
})

test.each(['opencode1', 'opencode2'])('%s merges its config files', async (name) => {
  const box = await sandbox(name)
  box.write({
    '.config/opencode/key.txt': 'dummy-from-file',
    '.config/opencode/opencode.jsonc': `// Only the key.
        { "provider": { "anthropic": { "options": { "apiKey": "{file:key.txt}", } } } }`,
  })
  expect(await ask(box, name)).toEqual(REPLY)
  expect(box.provider.requests[0].headers['x-api-key']).toBe('dummy-from-file')
})

test.each(['opencode1', 'opencode2'])('%s keeps a saved login', async (name) => {
  const box = await sandbox(name)
  const provider = { anthropic: { options: { baseURL: `${box.url}/v1` } } }
  box.write({
    '.config/opencode/opencode.json': JSON.stringify({ provider }),
    '.local/share/opencode/auth.json': '{"anthropic":{"type":"api","key":"dummy-saved"}}',
  })
  if (name === 'opencode2') {
    // 2.x keeps logins in its database.
    const value = { type: 'key', key: 'dummy-saved' }
    const login = { id: 'cred_1', integrationID: 'anthropic', label: 'dummy', active: true, value }
    box.write({ 'login.json': JSON.stringify([login]) })
    await opencode(box, 'auth', 'import', 'login.json')
  }

  expect(await ask(box, name)).toEqual(REPLY)
  expect(box.provider.requests[0].headers['x-api-key']).toBe('dummy-saved')
})

test('opencode2 reports a plan’s limit where it does not wait', async () => {
  const box = await sandbox('opencode2')
  const provider = { openai: { options: { baseURL: `${box.url}/v1`, apiKey: 'dummy' } } }
  box.write({ '.config/opencode/opencode.json': JSON.stringify({ provider }) })
  box.provider.reply = limited(Date.now() + 7_200_000)
  expect((await ask(box, 'opencode2', { model: 'openai/gpt-5.4-mini' })).kind).toBe('limited')
})

test.each([
  [{ model: 'opus', availableModels: ['opus'] }],
  [{ fallbackModel: ['opus'] }],
  [{ env: { CLAUDE_CODE_RETRY_WATCHDOG: '1' } }],
])('claude with %j asks no larger model, and does not wait', async ({ env, ...more }) => {
  const box = await sandbox('claude')
  const settings = {
    ...more,
    env: { ...env, ANTHROPIC_BASE_URL: box.url, ANTHROPIC_API_KEY: 'dummy' },
  }
  box.write({ '.claude/settings.json': JSON.stringify(settings) })
  box.provider.reply = env ? limited(Date.now() + 3_600_000) : lacksModel()
  expect(await ask(box, 'claude')).toMatchObject({ kind: env ? 'limited' : 'failed' })
  const models = box.provider.requests.map(({ json }) => json.model)
  expect([...new Set(models)]).toEqual([expect.stringContaining('haiku')])
})
