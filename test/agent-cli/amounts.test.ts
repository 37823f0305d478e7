import { expect, test } from 'vitest'
import { read } from './records.ts'

const RESULT = { type: 'result', subtype: 'success', is_error: false }

test('a reset that no date can hold is left out of its window', async () => {
  const rate_limit_info = { rateLimitType: 'five_hour', utilization: 0.5, resetsAt: 1e308 }
  const { usage } = await read([{ type: 'rate_limit_event', rate_limit_info }, RESULT])
  expect(usage).toEqual([{ usedPercent: 50, minutes: 300, models: '', resetsAt: null }])
})

test('a retry that no date can hold is not waited for', async () => {
  const { turn } = await read([
    RESULT,
    { type: 'system', subtype: 'api_retry', retry_delay_ms: 1e308 },
  ])
  expect(turn).toMatchObject({ outcome: { kind: 'completed' }, retryAt: undefined })
})
