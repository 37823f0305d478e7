import { describe, expect, test } from 'vitest'
import { using } from '../cli/support/plan.js'
import { runs, says, throttled } from '../cli/support/provider.js'
import { delegates, eventually, limitFor, outage, planSpent, sleep, until, userOf } from './user.js'

describe.each(['opencode1', 'opencode2'])('under `serve` of %s', (name) => {
  test('an outage and a subagent’s limit are each resumed once', async () => {
    const { requests, script, serve, status } = await userOf(name, {
      autoresume: { backoff: ['3s'] },
    })
    const { start } = await serve()
    const finished = async () => (await status()).match(/"finished"/g)?.length

    script(...Array(6).fill(outage()), says('Done.'))
    await start('Fix the tests')
    await eventually(status).toMatch('"finished"')
    expect(requests).toHaveLength(7)
    expect(requests[6].at - requests[5].at).toBeGreaterThanOrEqual(3000)

    const limit = limitFor(name, 10_000)
    script(delegates, limit)
    await start('Ask a subagent')
    await eventually(finished).toBe(2)
    // In 2.x the subagent itself goes on, and then its parent.
    const isParent = limit.answered.map(({ text }) => text.includes('Ask a subagent'))
    expect(isParent).toEqual(name === 'opencode1' ? [true] : [false, true])
  })

  test('with no shared folder a limit is resumed once', async () => {
    const { script, serve, write } = await userOf(name)
    write({ '.local/state/turnkeeper': 'not a folder' })
    const limit = limitFor(name, 3000)
    script(limit)
    await (await serve()).start('Fix the tests')
    await eventually(() => limit.answered).toHaveLength(1)
  })

  test('a long throttle goes to the fallback model', async () => {
    const autoresume = { fallback: ['other/large'] }
    const { requests, script, serve, status } = await userOf(name, { autoresume })
    script(throttled(3600), says('Done.'))
    await (await serve()).start('Fix the tests')
    await eventually(status).toMatch('"finished"')
    expect(requests.map(({ json }) => json.model)).toEqual(['claude-sonnet-4-5', 'large'])
  })
})

// OpenCode looks for idle directories once a minute, so a shorter wait would show nothing.
test.concurrent.for(['held', 'taken up after kill -9'])(
  'in 2.x a wait that is %s outlasts the idle unload',
  { timeout: 300_000 },
  async (how, { expect, onTestFinished: atEnd }) => {
    const config = { experimental: { location_idle_timeout: '40 seconds' } }
    const { script, serve, status, kill } = await userOf('opencode2', { config, atEnd })
    const reaches = (state) => until(async () => (await status()).includes(`"${state}"`))
    const limit = limitFor('opencode2', 80_000)
    script(limit)
    await (await serve()).start('Fix the tests')
    await reaches('waiting')
    // The idle time runs from a session's event, or else only from the first of those looks.
    if (how !== 'held') await (await kill().then(serve)).create()
    await sleep(limit.reset - Date.now())
    await reaches('finished')
    expect(limit.answered).toHaveLength(1)
  },
)

test.for([
  ['unattended work', []],
  ['an unattended subagent', [delegates]],
])('in 2.x, %s pauses before it spends more paid usage', async ([, first]) => {
  const { requests, script, serve, status } = await userOf('opencode2')
  const paid = using({ percent: 100, resetsAt: Date.now() + 3_600_000, paid: true }, runs('true'))
  const limit = (...asked) => planSpent('opencode2', Date.now() + 2000)(...asked)
  script(limit, ...first, paid, says('Done.'))
  await (await serve()).start('Fix the tests')
  await eventually(() => requests).toHaveLength(2 + first.length)
  await eventually(async () => JSON.parse(await status())[0].resumeAt).toBeGreaterThan(
    Date.now() + 1_800_000,
  )
  expect(requests).toHaveLength(2 + first.length)
})

test('in 1.x, a turn that nobody typed does not lift a cancel', async () => {
  const { requests, script, serve, status } = await userOf('opencode1')
  script(planSpent('opencode1', Date.now() + 3_600_000))
  const { start, escape, wake } = await serve()
  const session = await start('Fix the tests')
  await eventually(status).toMatch('"waiting"')
  await escape(session)
  await eventually(status).toMatch('"stopped"')
  const cancelled = await status()
  await wake(session, 'The build is done')
  await eventually(() => requests).toHaveLength(12)
  await eventually(status).not.toBe(cancelled)
  await eventually(status).toMatch('"stopped"')
})

test('a turn that 1.x is killed in, while it retries by itself, can be resumed', async () => {
  const { requests, script, serve, status, kill, turnkeeper } = await userOf('opencode1')
  script(throttled(50), says('Done.'))
  const session = await (await serve()).start('Fix the tests')
  await eventually(() => requests).toHaveLength(1)
  await eventually(status).toMatch('"running"')
  await kill().then(serve)
  await eventually(() => turnkeeper('resume', session).then(Boolean, String)).toBe(true)
  await eventually(status).toMatch('"finished"')
  expect(requests).toHaveLength(2)
})

test('`opencode run` of 1.x is left to its own sleep', async () => {
  const { requests, script, run } = await userOf('opencode1')
  script(throttled(3600))
  const ended = run('opencode', 'run', 'Work').catch(() => '')
  await eventually(() => requests).toHaveLength(1)
  expect(await Promise.race([ended, sleep(5000).then(() => 'asleep')])).toBe('asleep')
})

test('the plugin of 2.x leaves the waiting to `turnkeeper run`, and bounds a plain run’s', async () => {
  const autoresume = { maxHold: '1m' }
  const { run, script, status, turnkeeper } = await userOf('opencode2', { autoresume })
  const job = (...args) => turnkeeper('run', '--max-wait=10m', '--', 'opencode', 'run', ...args)
  const limit = limitFor('opencode2', 12_000)
  script(limit)
  expect(await job('Fix the tests')).toMatch('Done.')
  expect(limit.answered.map(({ text }) => text.includes('▶ resuming'))).toEqual([true])

  // The job's bound holds, also where the session is not known beforehand.
  script(planSpent('opencode2', Date.now() + 3_600_000))
  await expect(job('-c', '--format=json', 'Go on')).rejects.toMatchObject({ code: 75 })
  expect(JSON.parse(await status())).toMatchObject([{ host: 'run', state: 'stopped' }])

  script(limitFor('opencode2', 3000))
  expect(await run('opencode', 'run', 'Add a page')).toMatch('Done.')
  // OpenCode alone would sleep for this one.
  script(throttled(3600))
  await expect(run('opencode', 'run', 'Tidy up')).rejects.toMatchObject({ code: 1 })
  expect(await status()).not.toMatch('"waiting"')
})
