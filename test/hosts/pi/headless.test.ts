import { expect } from 'vitest'
import { conversation, RESUMING, test } from './context.ts'
import { breaksOff, fails, limited, says } from './provider.js'
import { until } from '../until.js'

test.for([
  ['off', { enabled: false }, 1],
  ['on', { enabled: true, baseDelayMs: 1 }, 4],
])(
  'print mode waits and resumes with no added text, with retries %s',
  async ([, retry, tries], { sandbox }) => {
    const box = await sandbox([...Array(tries).fill(limited(2)), says('done')], {
      settings: { retry },
    })
    const { code, stdout, stderr } = await box.run(['-p', 'work']).exited
    expect({ code, stdout }).toEqual({ code: 0, stdout: 'done\n' })
    expect(stderr).toMatch(/^◦ limit hit · resume .*\n▶ resumed\n$/)
    expect(box.requests.map(conversation)).toEqual(Array(tries + 1).fill(['work']))
    expect(box.requests.at(-1).at).toBeGreaterThanOrEqual(box.requests.at(-2).at + 2000)
  },
)

test('JSON mode resumes, even with no session file, and its output stays JSON', async ({
  sandbox,
}) => {
  const box = await sandbox([
    fails(503, 'Overloaded', { 'retry-after': '1' }),
    limited(1),
    says('done'),
  ])
  const { code, stdout, stderr } = await box.run(['--mode', 'json', '--no-session', 'work']).exited
  const ends = stdout
    .trim()
    .split('\n')
    .map(JSON.parse)
    .filter(({ type }) => type === 'message_end')
  expect(code).toBe(0)
  expect(ends.at(-1).message.content).toMatchObject([{ text: 'done' }])
  expect(stderr).toMatch(/provider error.*limit hit/s)
})

test.for([
  ['SIGTERM', { code: 143 }],
  ['SIGHUP', { code: 129 }],
  ['SIGINT', { signal: 'SIGINT' }],
])('%s ends a hold with no further request', async ([signal, exit], { sandbox }) => {
  const box = await sandbox([limited(3600), says('done')])
  const run = box.run(['-p', 'work'])
  await until(() => run.stderr.includes('limit hit'))
  expect(await run.stop(signal)).toMatchObject({ ...exit, stdout: '' })
  expect(box.requests).toHaveLength(1)
})

test.for([
  ['a bad key', fails(401, 'Incorrect API key provided'), {}, /^401.*Incorrect API key/, 1],
  ['a fault with no stated delay', breaksOff, {}, /^Stream ended/, 1],
  ['a reset beyond six hours', limited(7 * 3600), {}, /over 6h in all.*\n429/, 1],
  ['a reset beyond the longest wait', limited(9 * 86_400), {}, /over 6h in all.*\n429/, 1],
  ['holds that add up', limited(6), { maxHold: '8s' }, /over 8s in all.*\n429/, 2],
  ['the last attempt', limited(), { backoff: ['1s'] }, /1 attempts exhausted.*\n429/, 2],
  ['being disabled', limited(1), { enabled: false }, /^429/, 1],
])(
  'pi’s own error and exit code stand after %s',
  async ([, reply, autoresume, error, requests], { sandbox }) => {
    const box = await sandbox([reply], { settings: { autoresume } })
    const { code, stdout, stderr } = await box.run(['-p', 'work']).exited
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' })
    expect(stderr).toMatch(error)
    expect(box.requests).toHaveLength(requests)
  },
)

test('a script can continue a saved stop with `/autoresume now`', async ({ sandbox }) => {
  const box = await sandbox([limited(7 * 3600), says('done')])
  await box.run(['-p', 'work']).exited
  expect(await box.run(['-p', '-c', '/autoresume now']).exited).toMatchObject({
    code: 0,
    stdout: 'done\n',
  })
  expect(conversation(box.requests[1])).toEqual(['work', RESUMING])
})

test.for(['SIGTERM', 'SIGINT'])(
  'the wait outlives a hold that %s ended',
  async (signal, { sandbox }) => {
    const box = await sandbox([limited(3600)])
    const run = box.run(['-p', 'work'])
    await until(
      () =>
        run.stderr.includes('limit hit') &&
        box.entries().some(({ type }) => type === 'context_edit'),
    )
    await run.stop(signal)
    const pi = await box.rpc(['-c'])
    expect(await pi.command('/autoresume')).toMatch(/waiting · acme/)
  },
)

test('a model’s own reply is an answer, however much it reads like a limit', async ({
  sandbox,
}) => {
  const banner = "You've hit your usage limit. Try again in 2 hours."
  const box = await sandbox([says(banner)])
  expect(await box.run(['-p', 'Write the banner']).exited).toMatchObject({
    code: 0,
    stdout: `${banner}\n`,
    stderr: '',
  })
})
