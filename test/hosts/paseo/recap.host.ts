import { spawn } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import {
  AUTOMATIC,
  DUE,
  LIMIT,
  MINUTE,
  QUIET,
  RECAP,
  says,
  scene,
  SECOND,
} from '../../paseo/scene.ts'
import { REPLY, sandbox } from '../cli/support/ask.ts'
import { rejectsKey } from '../cli/support/provider.js'
import { LOOKS, openPage } from './browser.ts'

/** A scene whose plugin starts the real CLIs, which reach only the sandbox's provider. */
async function withRealClis() {
  const box = await sandbox('claude', 'codex')
  const story = await scene()
  await story.daemon.disable()
  Object.assign(story.daemon, { env: box.env, programs: { spawn } })
  await story.daemon.enable()
  return { ...story, provider: box.provider }
}

async function recapped(daemon, agent) {
  await daemon.pass(QUIET)
  await vi.waitFor(() => expect(agent.recaps()).toHaveLength(1), 90_000)
}

test('a third message leads to a recap line, through the real Claude Code', async () => {
  const { daemon, chatted, provider } = await withRealClis()
  const agent = await chatted()
  const page = await openPage(daemon, agent)
  await page.button('Recap').click()
  await recapped(daemon, agent)
  await page.showRows()
  await page.sees(`Recap: ${REPLY.text}`)
  await page.sees('Recap by claude/haiku · just now')
  expect(provider.requests).toMatchObject([
    { api: 'anthropic', tools: [], text: expect.stringContaining('Request 3') },
  ])
})

test('when the real Codex fails, neither its text nor a custom agent’s reaches Claude', async () => {
  const { daemon, chatted, provider } = await withRealClis()
  provider.reply = rejectsKey()
  daemon.config.providers.zai = { extends: 'claude' }
  const custom = await chatted({ provider: 'zai', title: 'A custom agent' })
  const agent = await chatted({ provider: 'codex' })
  await recapped(daemon, agent)
  const page = await openPage(daemon, agent)
  await page.button('Recap · just now').click()
  await page.sees('codex/gpt-6-luna is not logged in')
  await page.sees('Local recap · just now')
  expect(custom.recaps()).toEqual([expect.stringMatching(/^Recap \(local\)/)])
  expect(new Set(provider.requests.map(({ api }) => api))).toEqual(new Set(['openai']))
  expect(provider.requests.map(({ text }) => text).join()).not.toContain('A custom agent')
})

test('with no CLI installed, the pill says so above the local recap', async () => {
  const { daemon, chatted } = await scene()
  for (const entry of daemon.providers.slice(1)) entry.status = 'unavailable'
  const agent = await chatted({ provider: 'gemini' })
  await daemon.pass(QUIET)
  const page = await openPage(daemon, agent, 'dark', 'phone')
  await page.button('Recap · just now').click()
  await page.sees('No CLI that can write recaps is installed')
  await page.sees('Local recap · just now')
  await page.look('no-cli')
})

test('the away note is in the device’s zone and clock format', async () => {
  const { daemon, limited, until } = await scene({ ...AUTOMATIC, recap: { startAfter: 1 } })
  const agent = await limited()
  await until(DUE + MINUTE)
  agent.finish(says('Fixed'))
  await daemon.pass(QUIET)
  const page = await openPage(daemon, agent, 'light', 'phone', 'Asia/Kathmandu')
  await page.button('Recap · just now').click()
  const note = page.getByText(/stopped at 5:45\sPM on a usage limit; resumed at 6:47\sPM/)
  await note.nth(1).waitFor()
  expect(await note.count()).toBe(2)
})

test.for(LOOKS)('recaps are read, allowed, listed and set up (%s, %s)', async (look) => {
  const { daemon, chatted, limited } = await scene()
  await limited({ title: 'Translate the help pages' })
  const agent = await chatted({ provider: 'gemini' })
  await daemon.pass(QUIET + 5 * MINUTE)
  const page = await openPage(daemon, agent, ...look)
  await page.button('Recap · 5m ago').click()
  await page.button('Allow fallback to claude/haiku').waitFor()
  await page.look('local')
  await page.button('Allow fallback to claude/haiku').click()
  await page.button('Earlier (1)').click()
  await page.sees('Local recap · 5m ago')
  await page.showRows()
  await page.sees(RECAP)
  await page.look('recap')

  agent.hear('Go on')
  await daemon.pass(SECOND)
  agent.fail(LIMIT)
  await page.button('Stopped agents (2)').click()
  await page.sees('Next: Open a pull request.')
  await page.button('Regenerate: Fix the checkout').waitFor()
  await page.look('glance')
  daemon.programs.answer = () => ({ reply: '<b>Half</b> of the pages are done.' })
  await page.button('Generate recap: Translate the help pages').click()
  await page.sees('<b>Half</b> of the pages are done.')

  mkdirSync(daemon.machine, { recursive: true })
  writeFileSync(path.join(daemon.machine, 'settings.json'), '{ "recap": { "maxPerDay": 20 } }')
  await page.button('Recaps').click()
  await page.sees('Most in a day: 20')
  await page.sees('codex/gpt-6-luna → claude/haiku → local recap')
  await page.getByLabel('Fall back to other providers').click()
  await page.getByText('codex/gpt-6-luna → local recap', { exact: true }).waitFor()
  await page.button(/^All \d+: Recap model/).click()
  await page.getByRole('radio', { name: 'codex/gpt-mini' }).click()
  await page.sees('codex/gpt-mini → local recap')
  await page.look('recap-settings')

  await daemon.socket.rpc('recap.generate', { agentId: agent.id })
  await daemon.pass(SECOND)
  expect(daemon.programs.asked.at(-1).name).toBe('codex/gpt-mini')
})
