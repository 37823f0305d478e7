// Several real pi processes on one account, which hear of each other through the shared folder.
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { conversation, test, usageLimit } from './context.ts'
import { limited, says } from './provider.js'
import { until } from '../until.js'

/** Starts processes that are refused, by `refusal`, until `limit.lifts`. */
async function stopped(sandbox, count, refusal) {
  const limit = { reset: Infinity, lifts: Infinity }
  const box = await sandbox([
    (request) =>
      request.at >= limit.lifts
        ? says('done')
        : refusal(Math.ceil((limit.reset - request.at) / 1000), conversation(request)[0]),
  ])
  const all = await Promise.all(Array.from({ length: count }, () => box.rpc()))
  limit.reset = limit.lifts = Date.now() + 20_000
  for (const [index, pi] of all.entries()) await pi.prompt(`work ${index}`)
  expect(Date.now()).toBeLessThan(limit.reset)
  return { box, all, limit, resumes: () => box.requests.slice(count) }
}

test('the first of four sends at the reset, and the rest 5 s apart', async ({ sandbox }) => {
  const { all, limit, resumes } = await stopped(sandbox, 4, usageLimit)
  await Promise.all(all.map((pi) => pi.settled(2)))
  const times = resumes().map(({ at }) => at - limit.reset)
  expect(new Set(resumes().map((request) => conversation(request)[0])).size).toBe(4)
  expect(times).toHaveLength(4)
  expect(times[0]).toBeGreaterThanOrEqual(0)
  expect(times[0]).toBeLessThan(4000)
  // A request reaches the provider a little after it is sent, and not always equally late.
  for (const index of [1, 2, 3])
    expect(Math.abs(times[index] - times[index - 1] - 5000)).toBeLessThan(2000)
})

test('if the limit holds, only one of four tries', async ({ sandbox }) => {
  const refusal = (seconds) => usageLimit(seconds > 0 ? seconds : 3600)
  const { limit, resumes } = await stopped(sandbox, 4, refusal)
  limit.lifts = Infinity
  await until(() => resumes().length > 0)
  // Longer than the first has the account to itself.
  await sleep(33_000)
  expect(resumes()).toHaveLength(1)
})

test.for(['work 0', 'work 1'])(
  'one that was told no time (%s) resumes at the reset that the other knows',
  async (blind, { sandbox }) => {
    const refusal = (seconds, task) => limited(task === blind ? undefined : seconds)
    const { all, limit, resumes } = await stopped(sandbox, 2, refusal)
    await Promise.all(all.map((pi) => pi.settled(2)))
    expect(resumes()).toHaveLength(2)
    for (const { at } of resumes()) expect(at).toBeGreaterThanOrEqual(limit.reset)
    for (const { at } of resumes()) expect(at).toBeLessThan(limit.reset + 12_000)
  },
)

test('a one-hour wait ends when its own account is served, and no other', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(3600), says('done')])
  const elsewhere = await sandbox([says('done')])
  const pi = await box.rpc()
  await pi.prompt('work')

  await box.run(['--model', 'acme/large', '--api-key', 'another', '-p', 'other key']).exited
  await elsewhere.run(['-p', 'other endpoint'], { XDG_STATE_HOME: `${box.home}/.local/state` })
    .exited
  await sleep(15_000)
  expect([box.requests.length, elsewhere.requests.length]).toEqual([2, 1])

  await box.run(['-p', 'neighbour']).exited
  await pi.settled(2)
  const [served, resumed] = box.requests.slice(2)
  expect(conversation(resumed)[0]).toBe('work')
  expect(resumed.at - served.at).toBeLessThan(15_000)
})
