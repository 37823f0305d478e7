import { expect, test } from 'vitest'
import { says } from '../cli/support/provider.js'
import { eventually, planSpent, userOf } from './user.js'

const HOUR = 3_600_000

test.each(['opencode1', 'opencode2'])('in the terminal of %s', async (name) => {
  const { requests, script, terminal } = await userOf(name)
  const { screen, shows, press, enter } = await terminal()
  const meetLimit = async (text) => {
    script(planSpent(name, Date.now() + HOUR))
    await enter(text)
    await shows('⏳ resume')
    script(says(`After ${text}`))
  }

  // Escape cancels the wait, and /autoresume now goes on all the same.
  await meetLimit('Fix the tests')
  await press('Escape')
  if (name === 'opencode2') await shows(/again/).then(() => press('Escape'))
  await eventually(screen).not.toMatch('⏳')
  expect(requests).toEqual([])
  await enter('/autoresume now')
  await shows('After Fix the tests')

  // A message cancels it, and is answered.
  await meetLimit('Add a page')
  await enter('Do this instead')
  await shows('After Add a page')
  await eventually(screen).not.toMatch('⏳')
  expect(requests.map(({ text }) => text.includes('Do this instead'))).toEqual([true])

  // Left alone, it resumes by itself.
  const tries = name === 'opencode1' ? 6 : 1
  const reset = Date.now() + 20_000
  script(...Array(tries).fill(planSpent(name, reset)), says('Resumed unasked'))
  await enter('Write the docs')
  await shows('Resumed unasked')
  expect(requests[tries].at).toBeGreaterThanOrEqual(reset)

  await enter('/recap ')
  await shows('Recap: While you were away')
  expect(requests).toHaveLength(tries + 1)
})
