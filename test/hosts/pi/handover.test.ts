import { expect } from 'vitest'
import { conversation, modelsAsked, outlast, test } from './context.ts'
import { calls, fails, limited, says } from './provider.js'
import { until } from '../until.js'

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
