import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { conversation, IDLE, outlast, RESUMING, test, usageLimit } from './context.ts'
import { says } from './provider.js'
import { until } from '../until.js'
import { guards, paidStep, PAUSED, step, unattended } from './spending.js'

test('paid usage pauses after its tool has run, and `now` goes on with it', async ({ sandbox }) => {
  const box = await sandbox(unattended(step(50), paidStep(), paidStep(), says('done')))
  const pi = await box.rpc()
  await pi.prompt('work')
  expect(await pi.noticed(PAUSED)).toMatch(/autoresume\.paidOverage.*\/autoresume now/)
  await outlast(box.requests.at(-1), -1)
  expect(box.requests).toHaveLength(3)
  expect(readFileSync(path.join(box.cwd, 'steps'), 'utf8')).toBe('whole\nwhole\n')
  expect(await pi.command('/autoresume')).toMatch(/waiting.*\nacme · 5-hour 100%, resets /)

  await pi.command('/autoresume now')
  await pi.settled(2)
  expect(box.requests).toHaveLength(5)
  expect(conversation(box.requests[3]).at(-1)).toBe(RESUMING)
})

test('print mode pauses at the reserve, until the reset', async ({ sandbox }) => {
  const box = await sandbox(unattended(step(91, 8), says('done')), guards({ reserve: 10 }))
  const { code, stdout, stderr } = await box.run(['-p', 'work']).exited
  expect([code, stdout.trim()]).toEqual([0, 'done'])
  expect(stderr).toMatch(/paused · the last 10%.*autoresume\.reserve/)
  expect(box.requests[2].at - box.requests[1].at).toBeGreaterThanOrEqual(8000)
})

test('the user’s own turn is warned, and never paused', async ({ sandbox }) => {
  const replies = [step(81), step(82), step(96), paidStep(), says('done')]
  const box = await sandbox(replies, guards({ reserve: 20 }))
  const pi = await box.rpc()
  await pi.prompt('work')
  expect(box.requests).toHaveLength(5)
  await pi.noticed(/96%/)
  expect(pi.notices().map((text) => /^◦ acme 5-hour (\d+)%/.exec(text)?.[1])).toEqual(['81', '96'])
  expect(box.requests.at(-1).text).not.toContain('5-hour')
})

test('a changed branch only offers', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(4), says('done')])
  const git = (...args) => execFileSync('git', args, { cwd: box.cwd, env: box.env })
  git('init', '-q', '-b', 'main')
  const pi = await box.rpc()
  await pi.prompt('work')
  git('checkout', '-q', '-b', 'other')
  await pi.noticed(/not resumed.*branch.*\/autoresume now/)
  expect([box.requests.length, await pi.command('/autoresume')]).toEqual([1, IDLE])
  await pi.command('/autoresume now')
  await pi.settled(2)
})

test('quiet hours hold a wait and say so at once, and `at` names its time', async ({ sandbox }) => {
  const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString().slice(11, 16)
  const [from, soon, to] = [-1, 1, 2].map(inHours)
  const box = await sandbox(unattended(says('done')), guards({ quietHours: `${from}-${to}` }))
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.noticed(new RegExp(`held until .*${to}.*autoresume.quietHours`))
  await outlast(box.requests[0], 1)
  expect(box.requests).toHaveLength(1)

  expect(await pi.command('/autoresume at teatime')).toMatch(/name a time of day/)
  await pi.command(`/autoresume at ${soon}`)
  await until(() => pi.footers().at(-1).includes(soon))
  await pi.noticed(new RegExp(`${soon} · as you asked`))
})
