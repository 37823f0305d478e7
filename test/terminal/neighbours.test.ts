// Real `turnkeeper run` processes with one home. Codex is a shell script, which plays its prompt.
import { randomUUID } from 'node:crypto'
import { describe, test, vi } from 'vitest'
import { start } from './invoke.ts'
import { CODEX } from './run-codex.ts'
import { userWith } from './stand-in.ts'

const limitedUntil = (at) =>
  `refuse 'Usage limit reached. Try again at ${new Date(at).toISOString()}'`
const FOR_AN_HOUR = "refuse 'Usage limit reached. Try again in 1 hour.'"
const soon = (ms) => Math.ceil((Date.now() + ms) / 1000) * 1000

const machine = (onTestFinished) => {
  const user = userWith({ codex: CODEX }, { '.codex/sessions/.keep': '' }, {}, onTestFinished)
  const run = (FIRST, LATER = 'finish', env = {}) => {
    const own = { ...user, env: { ...user.env, ID: randomUUID(), FIRST, LATER, ...env } }
    return start(own, ['run', '--', 'codex', 'exec', 'Go.'], '', onTestFinished)
  }
  return { run, resumes: () => user.lines('resumes').map(Number) }
}

const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 100 })
const waiting = (runs) => until(() => runs.every(({ seen }) => seen.err.includes('limit hit')))
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms))

describe.concurrent('runs on one account', { timeout: 90_000 }, () => {
  test('resume 5 s apart, while the first still works', async ({ expect, onTestFinished }) => {
    const { run, resumes } = machine(onTestFinished)
    const reset = soon(7000)
    for (let count = 0; count < 4; count++) run(limitedUntil(reset), 'reply; exec sleep 60')
    await until(() => resumes().length === 4)
    const [first, ...gaps] = resumes().map((at, index, all) => at - (all[index - 1] ?? reset))
    expect(first).toBeGreaterThanOrEqual(0)
    expect(first).toBeLessThan(4000)
    for (const gap of gaps) expect(Math.abs(gap - 5500)).toBeLessThan(2500)
  })

  test('send only one try if the limit holds', async ({ expect, onTestFinished }) => {
    const { run, resumes } = machine(onTestFinished)
    const reset = soon(7000)
    const runs = [1, 2, 3, 4].map(() => run(limitedUntil(reset), FOR_AN_HOUR))
    await until(() => resumes().length > 0)
    await pause(12_000)
    expect(resumes()).toHaveLength(1)
    expect(runs.map(({ child }) => child.exitCode)).toEqual([null, null, null, null])
  })

  test('lend a reset to one that was told no time', async ({ expect, onTestFinished }) => {
    const { run, resumes } = machine(onTestFinished)
    const reset = soon(10_000)
    const told = run(limitedUntil(reset))
    await waiting([told])
    const untold = run("refuse 'Usage limit reached.'")
    expect([(await told.done).code, (await untold.done).code]).toEqual([0, 0])
    expect(resumes()[0]).toBeGreaterThanOrEqual(reset)
    expect(resumes()[1] - reset).toBeLessThan(12_000)
  })

  test.for(['finish', 'reply; exec sleep 60'])(
    'come forward when a neighbour does "%s", but not another account',
    async (served, { expect, onTestFinished }) => {
      const { run, resumes } = machine(onTestFinished)
      const waiter = run(FOR_AN_HOUR)
      await waiting([waiter])
      await run('finish', '', { CODEX_API_KEY: 'another' }).done
      await pause(6000)
      expect(resumes()).toEqual([])
      const servedAt = Date.now()
      run(served)
      expect((await waiter.done).code).toBe(0)
      expect(resumes()[0] - servedAt).toBeLessThan(15_000)
    },
  )
})
