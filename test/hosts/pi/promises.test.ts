// A wait is kept, and what we say of it is true. pi's own settings are its defaults throughout.
import { appendFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { outlast, test, usageLimit } from './context.ts'
import { fails, says } from './provider.js'
import { DEFAULTS } from './sandbox.js'

const defaults = { settings: DEFAULTS }

test.for([
  { autoresume: { maxResumes: 0 } },
  { autoresume: { maxWait: 0 } },
  { turnkeeper: { enabled: false } },
])('%j is reported at start-up, and nothing is armed', async (settings, { sandbox }) => {
  const box = await sandbox([usageLimit(1)], { settings: { ...DEFAULTS, ...settings } })
  const pi = await box.rpc()
  await pi.noticed(/automatic resume is off/)
  await pi.prompt('work')
  expect(await pi.command('/autoresume')).toBe('autoresume · disabled (settings) · idle')
})

test.for([{ version: 1, value: 7 }, undefined])(
  'an entry damaged to %j after `off` arms nothing until `on`',
  async (data, { sandbox }) => {
    const box = await sandbox([usageLimit(600)], defaults)
    const first = await box.rpc()
    await first.prompt('work')
    await first.command('/autoresume off')
    await first.stop()
    const { id: parentId, timestamp } = box.entries().at(-1)
    const entry = {
      type: 'custom',
      customType: 'turnkeeper.resume',
      id: 'bad',
      parentId,
      timestamp,
      data,
    }
    appendFileSync(box.sessionFile(), `${JSON.stringify(entry)}\n`)

    const pi = await box.rpc(['-c'])
    await pi.prompt('again')
    expect(await pi.command('/autoresume')).toMatch(
      /disabled \(saved state was unreadable\) · idle/,
    )
    await pi.command('/autoresume on')
    await pi.prompt('once more')
    expect(await pi.command('/autoresume')).toMatch(/enabled · waiting/)
  },
)

test.for(['cancel', 'off'])('`%s` admits that a rival has the claim', async (word, { sandbox }) => {
  const box = await sandbox([usageLimit(600), says('done')], defaults)
  const first = await box.rpc()
  await first.prompt('work')
  const second = await box.rpc(['-c'])
  await second.prompt('/autoresume now')
  expect(await first.command(`/autoresume ${word}`)).toMatch(/wait not cancelled$/)
  expect(first.notices().join('\n')).toMatch(/could not cancel · another process/)
  expect(first.notices().join('\n')).not.toMatch(/wait cancelled/)
})

test('`cancel` admits that claims are unwritable, and holds once they are', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(6), says('done')], defaults)
  const pi = await box.rpc()
  await pi.prompt('work')
  const claims = path.join(box.sessionFile(), '../.turnkeeper-claims')
  writeFileSync(claims, '')
  expect(await pi.command('/autoresume cancel')).toBe('autoresume · wait not cancelled')
  await pi.noticed(/could not cancel/)
  rmSync(claims)
  await pi.noticed(/■ wait cancelled/)
  await outlast(box.requests[0], 6)
  expect(box.requests).toHaveLength(1)
})

test('print mode gives up on a weekly limit with its reset and the way on', async ({ sandbox }) => {
  const weekly = fails(429, 'You hit your weekly usage limit: quota exceeded. Resets in 3 days.')
  const box = await sandbox([weekly], defaults)
  const { code, stderr } = await box.run(['-p', 'work']).exited
  expect(code).toBe(1)
  expect(stderr).toMatch(
    /weekly limit resets \w{3} \d+.*autoresume\.maxHold.*pi -p -c "\/autoresume now"/,
  )
})
