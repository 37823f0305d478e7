// A held `pi -p` outlasts what goes wrong when its wait falls due. Each takes over half a minute.
import { rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { conversation, test, usageLimit } from './context.ts'
import { disconnects, fails, says } from './provider.js'
import { until } from '../until.js'
import { DEFAULTS } from './sandbox.js'

test.for([
  ['an overload', fails(529, 'Overloaded')],
  ['a dead network', disconnects],
])('a hold outlasts %s, and pi’s own retries of it', async ([, fault], { sandbox }) => {
  const replies = [usageLimit(1), ...Array(4).fill(fault), says('done')]
  const box = await sandbox(replies, { settings: DEFAULTS })
  const { code, stdout, stderr } = await box.run(['-p', 'work']).exited
  expect({ code, stdout }).toEqual({ code: 0, stdout: 'done\n' })
  expect(stderr).toMatch(/limit hit.*provider error/s)
  expect(box.requests.map(conversation)).toEqual(Array(6).fill(['work']))
})

test('a hold outlasts claims that cannot be written for a while', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(4), says('done')], { settings: DEFAULTS })
  const run = box.run(['-p', 'work'])
  await until(() => run.stderr.includes('limit hit'))
  const claims = path.join(box.sessionFile(), '../.turnkeeper-claims')
  writeFileSync(claims, '')
  await until(() => run.stderr.includes('could not resume'))
  rmSync(claims)
  expect(await run.exited).toMatchObject({ code: 0, stdout: 'done\n' })
  expect(box.requests).toHaveLength(2)
})
