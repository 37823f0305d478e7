import { expect } from 'vitest'
import { conversation, IDLE, outlast, RESUMING, test } from './context.ts'
import { limited, says } from './provider.js'

test('answers each subcommand in pi-autoresume’s words', async ({ sandbox }) => {
  const box = await sandbox([limited(600)])
  const pi = await box.rpc()
  expect(await pi.command('/autoresume')).toBe(IDLE)
  expect(await pi.command('/autoresume cancel')).toBe('autoresume · nothing pending')
  expect(await pi.command('/autoresume now')).toBe('autoresume · nothing to resume')
  expect(await pi.command('/autoresume what')).toBe(
    'Usage: /autoresume [status|cancel|off|on|now|at TIME|handover [provider/model]]',
  )

  await pi.prompt('work')
  expect(await pi.command('/autoresume  STATUS ')).toMatch(
    /^autoresume · enabled · waiting · acme · resume .*\d\d:\d\d \(header\) · in (10m|9m)/,
  )
  expect(await pi.command('/autoresume cancel')).toBe('autoresume · wait cancelled')
  expect(pi.footers().at(-1)).toBeUndefined()
  expect(await pi.command('/autoresume')).toBe(IDLE)

  expect(await pi.command('/autoresume off')).toBe('autoresume · disabled for this session')
  await pi.prompt('again')
  expect(await pi.command('/autoresume')).toBe('autoresume · disabled (session) · idle')
  expect(await pi.command('/autoresume on')).toBe('autoresume · enabled for this session')
  await pi.prompt('once more')
  expect(await pi.command('/autoresume')).toMatch(/waiting/)
})

test.for([
  ['/autoresume cancel', 'as you asked', 1],
  ['/autoresume off', 'automatic resume is off', 1],
  ['never mind', 'you sent a message', 2],
  ['/do-turn from another extension', 'the conversation went on', 2],
])('“%s” ends the wait and says so', async ([message, why, requests], { sandbox }) => {
  const box = await sandbox([limited(4), says('done')])
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.command(message)
  await outlast(box.requests[0], 4)
  expect(pi.notices()).toContain(`■ wait cancelled · ${why}`)
  expect(box.requests).toHaveLength(requests)
})

test('a note from another extension, a shell command and a compaction leave the wait', async ({
  sandbox,
}) => {
  const settings = { compaction: { keepRecentTokens: 1 } }
  const box = await sandbox([says('hello'), limited(5), says('done')], { settings })
  const pi = await box.rpc()
  await pi.prompt('first')
  await pi.prompt('work')
  await pi.command('/do-note hello')
  await pi.call('bash', { command: 'true' })
  await pi.call('compact')
  await pi.settled(3)
  expect(conversation(box.requests.at(-1)).at(-1)).toBe(RESUMING)
})

test('a model switch keeps the wait, and `now` continues on the new model, once', async ({
  sandbox,
}) => {
  const box = await sandbox([limited(5), says('done')])
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.call('set_model', { provider: 'other', modelId: 'spare' })
  await pi.noticed(/still waiting · \/autoresume now continues on spare/)
  expect(await pi.command('/autoresume')).toMatch(/waiting · acme/)

  await pi.prompt('/autoresume now')
  await outlast(box.requests[0], 5)
  expect(box.requests.map(({ text }) => JSON.parse(text).model)).toEqual(['large', 'spare'])
})

test('`now` still works after `cancel`', async ({ sandbox }) => {
  const box = await sandbox([limited(600), says('done')])
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.command('/autoresume cancel')
  await pi.prompt('/autoresume now')
  expect(conversation(box.requests[1])).toEqual(['work', RESUMING])
})

test('fills in every placeholder of the user’s templates', async ({ sandbox }) => {
  const all =
    '{provider}|{model}|{when}|{reset_abs}|{reset_rel}|{retry_in}|{attempt}|{max}|{reason}|{x}'
  const templates = {
    waiting: all,
    waiting_backoff: all,
    resuming: 'go on, {model}',
    exhausted: all,
  }
  const settings = { autoresume: { templates, backoff: ['1s'] } }
  const box = await sandbox([limited(1), limited()], { settings })
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.settled(3)
  expect(pi.notices().map((text) => text.replace(/[^|]*\d\d:\d\d/g, 'HH:MM'))).toEqual([
    expect.stringMatching(/^acme\|large\|HH:MM\|HH:MM\|~\ds\|\ds\|0\|1\|header\|\{x}$/),
    'acme|large|HH:MM|||1s|1|1|backoff|{x}',
    'acme|large||||||1||{x} · /autoresume now continues',
  ])
  expect(conversation(box.requests[1])).toEqual(['work', 'go on, large'])
})

test('`on` cannot override the settings', async ({ sandbox }) => {
  const box = await sandbox([limited(600)], { settings: { autoresume: { enabled: false } } })
  const pi = await box.rpc()
  expect(await pi.command('/autoresume on')).toBe(
    'autoresume · settings disabled · autoresume remains off',
  )
  await pi.prompt('work')
  expect(await pi.command('/autoresume')).toBe('autoresume · disabled (settings) · idle')
})

test('reports bad settings once, and a mistyped `enabled` is off', async ({ sandbox }) => {
  const box = await sandbox([limited(600)], {
    settings: { autoresume: { enabled: 'no', maxWait: 7 } },
  })
  const pi = await box.rpc()
  await pi.call('new_session')
  await pi.prompt('work')
  expect(pi.notices()).toEqual([
    expect.stringMatching(/autoresume\.enabled must.*\n.*autoresume\.maxWait must/),
  ])
  expect(await pi.command('/autoresume')).toBe('autoresume · disabled (settings) · idle')
})

test.for([
  [{ PASEO_AGENT_ID: 'agent' }, 'under Paseo'],
  [{ PI_SESSION_ID: 'parent' }, 'started by another pi'],
  [{ TURNKEEPER_PI_PID: '1' }, 'started by another pi'],
])('with %o it arms only after `on`', async ([env, why], { sandbox }) => {
  const box = await sandbox([limited(600)])
  const pi = await box.rpc([], env)
  await pi.prompt('work')
  expect(await pi.command('/autoresume')).toBe(`autoresume · disabled (${why}) · idle`)
  await pi.command('/autoresume on')
  await pi.prompt('again')
  expect(await pi.command('/autoresume')).toMatch(/enabled · waiting/)
})
