import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { cliAccount, cliUsage } from '../../../adapters/agent-cli/index.ts'
import { sandbox } from './support/ask.ts'
import { subscribe } from './support/plan.js'

const resetsAt = Math.ceil(Date.now() / 1000) * 1000 + 3_600_000

async function subscriber(name) {
  const box = await sandbox(name)
  const plan = subscribe(box)
  const route = { account: await cliAccount(name, box.env, box.home), provider: name, model: '' }
  return { box, plan, route, ask: (asked = route) => cliUsage(name, box.env)(asked) }
}

test.each(['claude', 'codex'])('%s gives its windows, and asks no model', async (name) => {
  const { box, plan, route, ask } = await subscriber(name)
  plan.usage = { percent: 42, resetsAt }
  const before = Date.now()
  const [fact] = await ask()
  const windows = [{ minutes: 300, models: '', usedPercent: 42, resetsAt }]
  expect(fact).toMatchObject({ kind: 'usage', route, windows, paid: false })
  expect(fact.at).toBeGreaterThanOrEqual(before)
  expect(box.provider.requests).toEqual([])
  expect(plan.paths.join()).not.toContain('consume')
  expect(await ask({ ...route, account: 'another' })).toEqual([])
})

test("Claude Code's old figures keep their date when its call fails", async () => {
  const { box, plan, ask } = await subscriber('claude')
  plan.usage = { percent: 42, resetsAt }
  await ask()
  const state = JSON.parse(readFileSync(`${box.home}/.claude.json`, 'utf8'))
  const at = (state.cachedUsageUtilization.fetchedAtMs -= 600_000)
  box.write({ '.claude.json': JSON.stringify(state) })
  plan.usage = null
  expect(await ask()).toMatchObject([{ at, windows: [{ usedPercent: 42 }] }])
})

test('Codex shows no room while ordinary usage is not allowed', async () => {
  const { plan, ask } = await subscriber('codex')
  plan.usage = { percent: 3, resetsAt, allowed: false }
  expect(await ask()).toEqual([])
  expect(plan.calls).toBeGreaterThan(0)
})
