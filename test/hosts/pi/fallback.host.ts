import { expect } from 'vitest'
import { IDLE, modelsAsked, outlast, test } from './context.ts'
import { fails, limited, says } from './provider.js'

const fallback = (models, more) => ({ settings: { autoresume: { fallback: models, ...more } } })
const SOON = fallback(['other/spare'], { fallbackAfter: '1s' })

test('print mode falls back from a limit that it could not hold for', async ({ sandbox }) => {
  const box = await sandbox([limited(9 * 86_400), says('done')], SOON)
  expect((await box.run(['-p', 'work']).exited).stdout).toBe('done\n')
})

test.for([
  ['goes back after the reset', undefined, 'large'],
  ['keeps a model that the user chose', { provider: 'third', modelId: 'last' }, 'last'],
])('across a restart, it %s', async ([, choice, model], { sandbox }) => {
  const box = await sandbox([limited(3600), says('done')], SOON)
  const first = await box.rpc()
  await first.prompt('work')
  await first.settled(2)
  await first.prompt('before the reset')
  if (choice) await first.call('set_model', choice)
  await first.stop('SIGTERM')

  const pi = await box.rpc(['-c'])
  await pi.command('/do-sleep 3700000')
  await pi.prompt('after the reset')
  expect(modelsAsked(box)).toEqual(['large', 'spare', 'spare', model])
})

test.for([
  ['limited for longer', limited(3600)],
  ['silent', says('')],
  ['out of credit', fails(402, 'Insufficient balance')],
])('when the fallback is %s, it waits for the first model', async ([, refusal], { sandbox }) => {
  const box = await sandbox([limited(4), refusal, says('done')], SOON)
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.settled(3)
  expect(modelsAsked(box)).toEqual(['large', 'spare', 'large'])
  expect(box.requests[2].at).toBeGreaterThanOrEqual(box.requests[0].at + 4000)
})

test('two providers that keep failing do not loop', async ({ sandbox }) => {
  const options = fallback(['other/spare'], { fallbackAfter: '0s', backoff: ['2s'] })
  const box = await sandbox([limited(1)], options)
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.noticed(/attempts exhausted/)
  await outlast(box.requests.at(-1), 2)
  expect(box.requests).toHaveLength(5)
  expect(await pi.command('/autoresume')).toBe(IDLE)
})

test('a second handover gets past a model that turned out to be broken', async ({ sandbox }) => {
  const box = await sandbox([limited(3600), fails(401, 'Incorrect API key provided'), says('done')])
  const pi = await box.rpc()
  for (const message of [
    'work',
    '/autoresume handover other/spare',
    '/autoresume handover third/last',
  ])
    await pi.prompt(message)
  expect(modelsAsked(box)).toEqual(['large', 'spare', 'last'])
})

test('a stand-in that is overloaded gives way to the next', async ({ sandbox }) => {
  const replies = [limited(3600), fails(503, 'Service Unavailable'), says('done')]
  const box = await sandbox(replies, fallback(['other/spare', 'third/last']))
  expect((await box.run(['-p', 'work']).exited).stdout).toBe('done\n')
  expect(modelsAsked(box)).toEqual(['large', 'spare', 'last'])
})

test('`--model` is the user’s choice, even when it names the stand-in', async ({ sandbox }) => {
  const box = await sandbox([limited(2), says('done')], SOON)
  await box.run(['-p', 'work']).exited
  await outlast(box.requests[0], 2)
  await box.run(['-p', '-c', '--model', 'other/spare', 'more']).exited
  expect(modelsAsked(box)).toEqual(['large', 'spare', 'spare'])
})

test('the thinking level comes back with the model', async ({ sandbox }) => {
  const box = await sandbox([limited(3600), says('done')], SOON)
  const pi = await box.rpc(['--model', 'deep/thinker', '--thinking', 'high'])
  await pi.prompt('work')
  await pi.settled(2)
  await pi.command('/do-sleep 3700000')
  await pi.prompt('more')
  expect(JSON.parse(box.requests[2].text)).toMatchObject({
    model: 'thinker',
    reasoning_effort: 'high',
  })
})

test('a limit of unknown length that is still there costs no second wait', async ({ sandbox }) => {
  const reply = ({ text }) => (JSON.parse(text).model === 'large' ? limited() : says('done'))
  const box = await sandbox([reply], fallback(['other/spare'], { backoff: ['1s', '1h'] }))
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.settled(3)
  await pi.command('/do-sleep 3700000')
  await pi.prompt('more')
  await pi.settled(5)
  expect(modelsAsked(box)).toEqual(['large', 'large', 'spare', 'large', 'spare'])
})
