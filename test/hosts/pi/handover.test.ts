import { expect } from 'vitest'
import { conversation, IDLE, modelsAsked, outlast, test } from './context.ts'
import { calls, fails, limited, says } from './provider.js'
import { until } from './rpc.js'

const switches = (lines) => lines.filter((line) => line.startsWith('⇄'))
const THERE = '⇄ switched from acme/large to other/spare'
const BACK = '⇄ switched from other/spare to acme/large'

const fallback = (models, more) => ({ settings: { autoresume: { fallback: models, ...more } } })
const SOON = fallback(['other/spare'], { fallbackAfter: '1s' })

test('`handover` continues on a named model, with the conversation, and ends the wait', async ({
  sandbox,
}) => {
  const box = await sandbox([limited(4), says('done')])
  const pi = await box.rpc()
  expect(await pi.command('/autoresume handover other/spare')).toBe(
    'autoresume · nothing to resume',
  )
  await pi.prompt('work')
  expect(await pi.command('/autoresume handover other/nope')).toMatch(
    /other\/nope is not a provider\/model/,
  )
  await pi.prompt('/autoresume handover Other/Spare')
  await outlast(box.requests[0], 4)
  await pi.prompt('more')
  expect(modelsAsked(box)).toEqual(['large', 'spare', 'spare'])
  expect(conversation(box.requests[1])[0]).toBe('work')
  expect(switches(pi.notices())).toEqual([THERE])
})

test('`handover` alone opens a picker of other providers, which can be dismissed', async ({
  sandbox,
}) => {
  const box = await sandbox([fails(402, 'Insufficient balance'), says('done')])
  const pi = await box.rpc()
  await pi.prompt('work')
  for (const [turn, answer] of [
    { cancelled: true },
    { value: 'third/last (pay per token)' },
  ].entries()) {
    const command = pi.command('/autoresume handover')
    const { id, options } = await until(
      () => pi.events.filter(({ method }) => method === 'select')[turn],
    )
    expect(options).toContain('other/spare (pay per token)')
    expect(options.join()).not.toContain('acme')
    pi.write({ type: 'extension_ui_response', id, ...answer })
    await command
  }
  await pi.settled(2)
  expect(modelsAsked(box)).toEqual(['large', 'last'])
})

test.for([
  ['no fallback is set', {}, 3600],
  ['the wait is short', fallback(['other/spare']), 590],
  ['automatic resume is off', fallback(['other/spare'], { enabled: false }), 3600],
])('no other provider gets a request when %s', async ([, options, seconds], { sandbox }) => {
  const box = await sandbox([limited(seconds)], options)
  await (await box.rpc()).prompt('work')
  await outlast(box.requests[0], 0)
  expect(modelsAsked(box)).toEqual(['large'])
})

test('falls back to the first model that has credentials and fits', async ({ sandbox }) => {
  const models = ['nobody/home', 'tiny/cramped', 'other/spare', 'third/last']
  const box = await sandbox([limited(3600), says('done')], fallback(models))
  const pi = await box.rpc()
  await pi.prompt('work on something that takes more than a few tokens to say')
  await pi.settled(2)
  expect(modelsAsked(box)).toEqual(['large', 'spare'])
  expect(pi.notices()).toEqual([
    'turnkeeper · autoresume.fallback: nobody/home is not a model with credentials',
    '◦ limit hit · continuing on other/spare · [autoresume]',
    THERE,
  ])
})

test('print mode goes from A to B and back to A within one run', async ({ sandbox }) => {
  const box = await sandbox([limited(3), calls('bash', { command: 'sleep 5' }), says('done')], SOON)
  const { code, stdout, stderr } = await box.run(['-p', 'work']).exited
  expect({ code, stdout }).toEqual({ code: 0, stdout: 'done\n' })
  expect(modelsAsked(box)).toEqual(['large', 'spare', 'large'])
  expect(switches(stderr.split('\n'))).toEqual([THERE, BACK])
})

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
