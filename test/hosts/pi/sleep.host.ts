// A jump of the clock is noticed only at the timer's next look, up to 30 s later.
import { expect } from 'vitest'
import { IDLE, test, usageLimit } from './context.ts'
import { limited, says } from './provider.js'

test('resumes on waking from a sleep that outlasted the wait', async ({ sandbox }) => {
  const box = await sandbox([limited(3600), says('done')])
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.command('/do-sleep 7200000')
  await pi.settled(2)
  expect(box.requests).toHaveLength(2)
})

test('a wait that the machine overslept by 30 days is only offered', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(600), says('done')])
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.command(`/do-sleep ${30 * 86_400_000}`)
  await pi.noticed(/more than a day ago · \/autoresume now continues$/)
  expect(await pi.command('/autoresume')).toBe(IDLE)
  expect(box.requests).toHaveLength(1)
})
