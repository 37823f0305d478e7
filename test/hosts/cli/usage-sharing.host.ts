// Ten `turnkeeper run` processes wait on one account, with the real Codex under a plan.
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { start } from '../../terminal/invoke.ts'
import { sandbox } from './support/ask.ts'
import { subscribe } from './support/plan.js'
import { limited, says } from './support/provider.js'

const MINUTE = 60_000
const RUN = ['run', '--', 'codex', 'exec', '--skip-git-repo-check', '-m', 'gpt-5.5', 'Fix it.']

const until = (check) => vi.waitUntil(check, { timeout: 240_000, interval: 100 })

test('ten waiting processes make one usage call between them', { timeout: 400_000 }, async () => {
  const box = await sandbox('codex')
  const plan = subscribe(box)
  box.env.NODE_OPTIONS = `--require=${path.resolve('test/terminal/run-clock.cjs')}`
  const resetsAt = Date.now() + 180 * MINUTE
  plan.usage = { percent: 100, resetsAt }
  box.provider.reply = limited(resetsAt)
  const waiters = Array.from({ length: 10 }, () => start(box, RUN))
  await until(() => waiters.every(({ seen }) => seen.err.includes('limit hit')))
  await until(() => box.processes().length === 0)
  const refused = box.provider.requests.length
  expect(plan.calls).toBe(1)

  // The limit lifts, and all ten clocks pass the time of the next call at the same instant.
  plan.usage = { percent: 2, resetsAt }
  box.provider.reply = says('Done.')
  box.write({ skipped: String(16 * MINUTE) })
  for (const { done } of waiters) expect(await done).toMatchObject({ code: 0, out: 'Done.\n' })
  expect(plan.calls).toBe(2)
  expect(box.provider.requests.length - refused).toBe(10)
})
