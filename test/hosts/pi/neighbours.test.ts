import { expect } from 'vitest'
import { conversation, modelsAsked, outlast, RESUMING, test, usageLimit } from './context.ts'
import { calls, says } from './provider.js'
import { until } from '../until.js'
import { DEFAULTS, EXTENSION, NEIGHBOUR } from './sandbox.js'

const beside = (autoresume = {}) => ({
  settings: { ...DEFAULTS, autoresume },
  extensions: [EXTENSION, NEIGHBOUR],
})
const ROUTED = ['--model', 'router/auto']

test('a wait that falls due behind a dialog goes on once that is answered', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(4), says('done')], beside())
  const pi = await box.rpc()
  await pi.command('/ask')
  const { id } = await until(() => pi.events.find(({ method }) => method === 'confirm'))
  await pi.prompt('work')
  await outlast(box.requests[0], 4)
  expect(box.requests).toHaveLength(1)

  pi.write({ type: 'extension_ui_response', id, confirmed: false })
  await pi.settled(2)
  expect(conversation(box.requests[1])).toEqual(['work', RESUMING])
})

test('an input that another extension handles leaves the wait', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(600)], beside())
  const pi = await box.rpc()
  await pi.prompt('work')
  expect(await pi.command('note: buy milk')).toBeUndefined()
  expect(await pi.command('/autoresume')).toMatch(/waiting/)
})

test('a tool that hands the turn back is not cut off, even after a restart', async ({
  sandbox,
}) => {
  const box = await sandbox([calls('hand_back', {})], beside())
  const first = await box.rpc()
  await first.prompt('work')
  await first.stop()
  const pi = await box.rpc(['-c'])
  await pi.command('/autoresume now')
  expect(pi.notices()).toEqual(['autoresume · nothing to resume'])
})

test('a virtual model is resumed', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(1), says('done')], beside())
  const pi = await box.rpc(ROUTED)
  await pi.prompt('work')
  await pi.settled(2)
  expect(modelsAsked(box)).toEqual(['large', 'large'])
  expect((await pi.call('get_state')).model.id).toBe('auto')
})

test('a virtual model falls back past the model it routed to, and is returned to', async ({
  sandbox,
}) => {
  const fallback = ['acme/large', 'other/spare']
  const box = await sandbox(
    [usageLimit(5), says('done')],
    beside({ fallback, fallbackAfter: '1s' }),
  )
  const pi = await box.rpc(ROUTED)
  await pi.prompt('work')
  await pi.settled(2)
  await outlast(box.requests[0], 5)
  await pi.prompt('more')
  expect(modelsAsked(box)).toEqual(['large', 'spare', 'large'])
  expect((await pi.call('get_state')).model.id).toBe('auto')
})

test('print mode falls back from a virtual model', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(3600), says('done')], beside({ fallback: ['other/spare'] }))
  expect((await box.run(['-p', ...ROUTED, 'work']).exited).stdout).toBe('done\n')
  expect(modelsAsked(box)).toEqual(['large', 'spare'])
})

test('a virtual stand-in that is limited too is passed over', async ({ sandbox }) => {
  const replies = [usageLimit(3600), usageLimit(3600), says('done')]
  const box = await sandbox(replies, beside({ fallback: ['router/auto', 'third/last'] }))
  const pi = await box.rpc(['--model', 'other/spare'])
  await pi.prompt('work')
  await pi.settled(3)
  expect(modelsAsked(box)).toEqual(['spare', 'large', 'last'])
})

test('under a virtual model, the provider that served writes the recap', async ({ sandbox }) => {
  const box = await sandbox([says('done'), says('Fixing the parser.')], beside())
  const pi = await box.rpc(ROUTED)
  await pi.prompt('work')
  await pi.command('/recap')
  await pi.noticed(/^Recap: Fixing the parser/)
  expect(modelsAsked(box)).toEqual(['large', 'haiku-4'])
})
