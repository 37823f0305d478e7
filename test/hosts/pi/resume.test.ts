import { expect } from 'vitest'
import { conversation, IDLE, outlast, RESUMING, test } from './context.ts'
import { breaksOff, calls, fails, limited, says } from './provider.js'

test('resumes after the reset, and only the resuming message reaches the model', async ({
  sandbox,
}) => {
  const box = await sandbox([limited(2), says('done')])
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.settled(2)

  const [refused, resumed] = box.requests
  expect(resumed.at).toBeGreaterThanOrEqual(refused.at + 2000)
  expect(conversation(resumed)).toEqual(['work', RESUMING])
  expect(pi.notices()).toEqual([
    expect.stringMatching(/^◦ limit hit · resume .*\d\d:\d\d · \[autoresume]$/),
  ])
  expect(pi.footers().slice(-2)).toEqual([
    expect.stringMatching(/^⏳ resume .* · in [01]s$/),
    undefined,
  ])
  expect(await pi.command('/autoresume')).toBe(IDLE)
  expect(box.requests).toHaveLength(2)
})

test('acts only once pi has used up its own retries', async ({ sandbox }) => {
  const settings = { retry: { enabled: true, baseDelayMs: 1 } }
  const box = await sandbox([...Array(4).fill(limited(2)), says('done')], { settings })
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.settled(2)

  expect(box.requests.map(conversation)).toEqual([...Array(4).fill(['work']), ['work', RESUMING]])
  expect(box.requests[4].at).toBeGreaterThanOrEqual(box.requests[3].at + 2000)
  expect(pi.notices()).toHaveLength(1)
})

test('stays out of a limit that pi gets past by itself', async ({ sandbox }) => {
  const settings = { retry: { enabled: true, baseDelayMs: 1 } }
  const box = await sandbox([limited(60), says('done')], { settings })
  const pi = await box.rpc()
  await pi.prompt('work')
  expect(await pi.command('/autoresume')).toBe(IDLE)
  expect(box.entries().filter(({ type }) => type === 'custom')).toEqual([])
})

test('does not wait when the user aborts during a retry delay', async ({ sandbox }) => {
  const settings = { retry: { enabled: true, baseDelayMs: 30_000 } }
  const box = await sandbox([limited(1)], { settings })
  const pi = await box.rpc()
  await pi.call('prompt', { message: 'work' })
  await expect
    .poll(() => pi.events.map(({ type }) => type), { timeout: 30_000 })
    .toContain('auto_retry_start')
  await pi.call('abort')
  expect(await pi.command('/autoresume')).toBe(IDLE)
})

test.for([
  ['off', { enabled: false }, 4],
  ['on', { enabled: true, baseDelayMs: 1 }, 16],
])(
  'backs off from an endless "retry in 1 s", with retries %s',
  async ([, retry, most], { sandbox }) => {
    const box = await sandbox([limited(1)], { settings: { retry } })
    const pi = await box.rpc()
    await pi.prompt('work')
    await pi.noticed(/^◦ limit hit · retry in 5m · \[autoresume 1\/5]$/)
    await pi.settled(4)

    expect(box.requests).toHaveLength(most)
    expect(pi.footers().at(-1)).toBe('⏳ retry in 5m · 1/5')
    expect(await pi.command('/autoresume status')).toMatch(
      /^autoresume · enabled · waiting · acme · backoff 1\/5 · retry in (5m|4m \d+s)$/,
    )
  },
)

test('gives up after the last backoff step', async ({ sandbox }) => {
  const box = await sandbox([limited()], { settings: { autoresume: { backoff: ['1s', '1s'] } } })
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.noticed(/^■ autoresume stopped · 2 attempts exhausted · \/autoresume now continues$/)
  expect(box.requests).toHaveLength(3)
})

test('a tool call is progress, which restores the attempts', async ({ sandbox }) => {
  const replies = [limited(), calls('bash', { command: 'true' }), limited(), says('done')]
  const box = await sandbox(replies, { settings: { autoresume: { backoff: ['1s'] } } })
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.settled(3)
  expect(box.requests).toHaveLength(4)
})

test.for([
  ['an overload with a delay', fails(503, 'Service Unavailable', { 'retry-after': '1' })],
  ['a dropped stream', breaksOff],
])('resumes after %s without calling it a limit', async ([, failure], { sandbox }) => {
  const box = await sandbox([failure, says('done')], {
    settings: { autoresume: { backoff: ['1s'] } },
  })
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.settled(2)
  expect(pi.notices()).toEqual([expect.stringMatching(/^◦ provider error · retry in [12]s/)])
  expect(conversation(box.requests[1]).at(-1)).toBe('▶ resuming after a provider error')
})

test('reads each way in which a provider words its stop', async ({ sandbox }) => {
  const inDays = (days) => new Date(Date.now() + days * 86_400_000 + 600_000)
  const unified = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-reset': String(Math.round(inDays(0.25) / 1000)),
  }
  const cases = [
    [
      fails(429, 'Rate limit reached. Add credits under billing.', { 'retry-after': '600' }),
      /\(header\) · in (10m|9m)/,
    ],
    [
      fails(429, 'Usage limit reached. Try again in 2 hours 30 minutes.'),
      /\(text\) · in 2h 3[01]m$/,
    ],
    [fails(429, 'Usage limit reached. Resets at 3:00 pm (Asia/Tokyo).'), /resume .*06:01 \(text\)/],
    [
      fails(429, 'Weekly usage limit reached. Resets in 3 days.'),
      /resume \w{3} \d+ .*\d\d:\d\d \(text\) · in 3d/,
    ],
    [
      fails(429, `Usage limit reached. Resets at ${inDays(6).toJSON()}`),
      /resume \w{3} \d+ .*\(text\) · in 6d/,
    ],
    [fails(429, 'This request would exceed your rate limit.', unified), /\(header\) · in 6h/],
    [fails(429, 'Usage limit reached. Resets in 20 days.'), /backoff 1\/5/],
    [fails(400, 'Invalid tool schema: found an error in 2 schemas.'), /enabled · idle$/],
    [fails(401, 'Incorrect API key provided.'), /enabled · idle$/],
    [fails(429, 'Insufficient balance. Please recharge.'), /enabled · idle$/],
  ]
  // Within an hour after 06:00 UTC the Tokyo time has just passed, and is resumed at once.
  const timely = cases.filter((_, index) => index !== 2 || new Date().getUTCHours() !== 6)
  const box = await sandbox(timely.map(([reply]) => reply))
  const pi = await box.rpc()
  for (const [, status] of timely) {
    await pi.prompt('work')
    expect(await pi.command('/autoresume')).toMatch(status)
  }
})

test('takes the reset from a stream event', async ({ sandbox }) => {
  const error = { type: 'usage_limit_reached', message: 'The usage limit has been reached' }
  const event = {
    type: 'response.failed',
    response: { error: { ...error, resets_in_seconds: 2520 } },
  }
  const box = await sandbox([{ events: [event] }])
  const pi = await box.rpc(['--model', 'responses/streamer'])
  await pi.prompt('work')
  expect(await pi.command('/autoresume')).toMatch(/waiting · responses · .* \(event\) · in 4[12]m/)
})

test('offers to continue a reply that ran into the output limit', async ({ sandbox }) => {
  const settings = { compaction: { enabled: false } }
  const box = await sandbox([says('half', 'length'), says('rest')], { settings })
  const pi = await box.rpc()
  await pi.prompt('work')
  expect(pi.notices()).toEqual(['◦ the last turn was cut off · /autoresume now continues'])
  await pi.prompt('/autoresume now')
  expect(conversation(box.requests[1]).at(-1)).toMatch(/Review the conversation/)
})

test.for(['rpc', 'print'])(
  'resumes a limit that hit the compaction of an overflow (%s)',
  async (mode, { sandbox }) => {
    const overflow = fails(400, "This model's maximum context length is 8192 tokens.")
    let compacted = false
    let refusals = 1
    const reply = ({ text }) => {
      if (JSON.parse(text).tools) return compacted ? says('done') : overflow
      if (refusals-- > 0) return fails(429, 'Rate limit reached. Please try again in 1s.')
      compacted = true
      return says('summary')
    }
    const box = await sandbox([says('hello'), reply], {
      settings: { compaction: { keepRecentTokens: 1 } },
    })
    if (mode === 'print') {
      expect(await box.run(['-p', 'first', 'second']).exited).toMatchObject({
        code: 0,
        stdout: 'done\n',
      })
    } else {
      const pi = await box.rpc()
      await pi.prompt('first')
      await pi.prompt('second')
      await pi.settled(3)
      expect(await pi.call('get_last_assistant_text')).toEqual({ text: 'done' })
    }
  },
)

test('resumes once when a stopped process continues past the deadline', async ({ sandbox }) => {
  const box = await sandbox([limited(2), says('done')])
  const pi = await box.rpc()
  await pi.prompt('work')
  process.kill(pi.pid, 'SIGSTOP')
  await outlast(box.requests[0], 2)
  process.kill(pi.pid, 'SIGCONT')
  await pi.settled(2)
  expect(box.requests).toHaveLength(2)
})
