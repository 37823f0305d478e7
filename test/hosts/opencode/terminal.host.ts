import { expect, test } from 'vitest'
import { says } from '../cli/support/provider.js'
import { delegates, eventually, limitFor, outage, planSpent, userOf, windowSpent } from './user.js'

const HOUR = 3_600_000
const SLOW = { timeout: 300_000 }

test.for(['opencode1', 'opencode2'])('in the terminal of %s', SLOW, async (name) => {
  // `maxHold` is for scripts alone.
  const autoresume = { backoff: ['3s'], maxHold: '1s' }
  const { requests, script, status, terminal, kill, write } = await userOf(name, { autoresume })
  const { screen, shows, press, enter } = await terminal()
  const meetLimit = async (text, refusal) => {
    const reset = Date.now() + HOUR
    script(refusal(name, reset))
    await enter(text)
    await shows('⏳ resume')
    const resumeAt = async () => JSON.parse(await status())[0].resumeAt
    await eventually(resumeAt).toSatisfy((at) => at >= reset && at < reset + 120_000)
    script(says(`After ${text}`))
  }

  // An Escape that closes a menu leaves the wait alone.
  await meetLimit('Fix the tests', planSpent)
  await press('/')
  await shows('/compact')
  await press('Escape')
  await eventually(screen).not.toMatch('/compact')
  await press('C-u')
  await enter('/recap local')
  await shows('Stopped on a usage limit until')
  expect(await status()).toMatch('"waiting"')

  // Any other cancels it, and /autoresume now goes on all the same.
  await press('Escape')
  if (name === 'opencode2') await shows(/again/).then(() => press('Escape'))
  await eventually(screen).not.toMatch('⏳')
  expect(requests).toEqual([])
  await enter('/autoresume now')
  await shows('After Fix the tests')

  // A message cancels it, and is answered.
  await meetLimit('Add a page', windowSpent)
  await enter('Do this instead')
  await shows('After Add a page')
  await eventually(screen).not.toMatch('⏳')
  expect(requests.map(({ text }) => text.includes('Do this instead'))).toEqual([true])

  // Left alone, it waits for a subagent's limit.
  const window = limitFor(name, 15_000, 'After the window')
  script(delegates, window)
  await enter('Ask a subagent')
  await shows('After the window')
  await eventually(status).toMatch('"finished"')
  // In 2.x the subagent itself goes on, and then its parent.
  const isParent = window.answered.map(({ text }) => text.includes('Ask a subagent'))
  expect(isParent).toEqual(name === 'opencode1' ? [true] : [false, true])
  expect(window.refused).toBeLessThanOrEqual(name === 'opencode1' ? 12 : 1)

  await enter('/recap ')
  await shows('Recap: While you were away')

  // An outage that outlasts OpenCode's own tries.
  script(...Array(6).fill(outage()), says('After the outage'))
  await enter('Write the docs')
  await shows('After the outage')
  expect(requests).toHaveLength(7)
  expect(requests[6].at - requests[5].at).toBeGreaterThanOrEqual(3000)

  // A wait survives kill -9.
  const limit = limitFor(name, 20_000, 'After the crash')
  script(limit)
  await enter('Tidy up')
  await shows('⏳ resume')
  await kill()
  const reopened = await terminal('--continue')
  await reopened.shows('After the crash')
  await eventually(status).toMatch('"finished"')
  expect(limit.answered).toHaveLength(1)

  write({ '.config/turnkeeper/settings.json': '{ "autoresume": { "maxWait": "soon" } }' })
  await reopened.enter('/autoresume ')
  await reopened.shows('autoresume.maxWait')
})
