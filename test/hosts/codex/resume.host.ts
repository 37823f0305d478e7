import { expect, test } from 'vitest'
import { hangs, says } from '../cli/support/provider.js'
import { limitOf, MODES, RESUMING, stopped } from './stories.js'
import { eventually, promptsIn, userOfCodex } from './terminal.js'

/** The delay is printed, and asserted only loosely, as the machine may be busy. */
function expectResumedAt({ at }, limit, what) {
  console.log(`${what}: resumed ${at - limit.at} ms after the reset`)
  expect(at).toBeGreaterThanOrEqual(limit.at)
  expect(at).toBeLessThan(limit.at + 25_000)
}

test.each(MODES)('%s, a limit is resumed once, whoever else quits', async (mode, args) => {
  const limit = limitOf(12)
  const user = await userOfCodex([limit, says('All done.')])
  const neighbour = await user.open(...args)
  const codex = await stopped(user, args)
  await neighbour.quit()
  await codex.type('half a thought')
  await codex.shows('All done.')
  await eventually(user.states).toEqual(['finished'])

  expect(user.requests.map(promptsIn)).toEqual([['work'], ['work', RESUMING]])
  expect(user.requests[1].text).not.toMatch(/limit hit|turnkeeper cancel/)
  expect(await codex.screen()).toContain('half a thought')
  expectResumedAt(user.requests[1], limit, mode)
})

test('a wait outlives a restart of the daemon', async () => {
  const limit = limitOf(15)
  const user = await userOfCodex([limit, says('All done.')])
  const codex = await stopped(user)
  await user.run('codex', 'app-server', 'daemon', 'restart')
  await codex.shows('All done.')

  expect(user.requests.map(promptsIn)).toEqual([['work'], ['work', RESUMING]])
  expectResumedAt(user.requests[1], limit, 'across a restart')
})

test.each(MODES)('%s, a goal goes on', async (mode, args) => {
  const limit = limitOf(6)
  const slowly = (...call) => setTimeout(says('A step.'), 3000, ...call)
  const user = await userOfCodex([limit, slowly, hangs()])
  await stopped(user, args, '/goal tidy the garden')

  // Only an active goal starts the third turn.
  await eventually(() => user.requests.length).toBe(3)
  expect(promptsIn(user.requests[2])).toEqual(args.length > 0 ? [RESUMING] : [])
  expectResumedAt(user.requests[1], limit, `a goal, ${mode}`)
})

test('it shares one queue with `turnkeeper run`, and stays out of that run', async () => {
  const limit = limitOf(20)
  const slowly = (...call) => setTimeout(says('Done.'), 3000, ...call)
  const untilReset = (...call) => (Date.now() < (limit.at ?? Infinity) ? limit : slowly)(...call)
  const user = await userOfCodex([untilReset])
  const codex = await stopped(user)
  await user.turnkeeper('run', '--', 'codex', 'exec', '--skip-git-repo-check', 'chores')
  await codex.shows('Done.')

  const resumes = user.requests.filter((request) => promptsIn(request).includes(RESUMING))
  expect(resumes.map((request) => promptsIn(request)[0]).toSorted()).toEqual(['chores', 'work'])
  // The second goes only once the first has been answered.
  expect(resumes[1].at - resumes[0].at).toBeGreaterThanOrEqual(3000)
  expect(await user.watchers()).toHaveLength(1)
})
