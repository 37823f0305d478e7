import { appendFileSync } from 'node:fs'
import { expect } from 'vitest'
import { conversation, IDLE, outlast, RESUMING, test } from './context.ts'
import { calls, hangs, limited, says } from './provider.js'
import { until } from '../until.js'

const CUT_OFF = '◦ the last turn was cut off · /autoresume now continues'

const restart = (signal) => async (box, pi) => {
  await pi.stop(signal)
  return box.rpc(['-c'])
}

const RETURNS = Object.entries({
  'a crash': restart('SIGKILL'),
  'a restart': restart('SIGTERM'),
  'a reload': async (_, pi) => (await pi.command('/do-reload'), pi),
  'switching away and back': async (box, pi) => {
    await pi.call('new_session')
    expect(await pi.command('/autoresume')).toBe(IDLE)
    await pi.call('switch_session', { sessionPath: box.sessionFile() })
    return pi
  },
})

test.for(RETURNS)('a wait and `off` survive %s', async ([, leaveAndReturn], { sandbox }) => {
  const box = await sandbox([limited(600)])
  let pi = await box.rpc()
  await pi.prompt('work')
  const [time] = (await pi.command('/autoresume')).match(/waiting.*\(header\)/)
  pi = await leaveAndReturn(box, pi)
  expect(await pi.command('/autoresume')).toContain(time)
  expect(pi.footers().at(-1)).toMatch(/^⏳ resume/)

  await pi.command('/autoresume off')
  pi = await leaveAndReturn(box, pi)
  expect(await pi.command('/autoresume')).toBe('autoresume · disabled (session) · idle')
})

test('a wait that survived a reload sends once', async ({ sandbox }) => {
  const box = await sandbox([limited(3), says('done')])
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.command('/do-reload')
  await pi.settled(2)
  await outlast(box.requests[0], 3)
  expect(box.requests.map(conversation)).toEqual([['work'], ['work', RESUMING]])
})

test('a wait does not follow the user into a new session', async ({ sandbox }) => {
  const box = await sandbox([limited(3), says('done')])
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.call('new_session')
  await outlast(box.requests[0], 3)
  expect(box.requests).toHaveLength(1)
  expect(await pi.command('/autoresume')).toBe(IDLE)
})

test('a wait that fell due during a crash gets a countdown', async ({ sandbox }) => {
  const box = await sandbox([limited(3), says('done')])
  const first = await box.rpc()
  await first.prompt('work')
  await first.stop()
  await outlast(box.requests[0], 3)

  const startedAt = Date.now()
  const pi = await box.rpc(['-c'])
  await pi.settled(1)
  expect(pi.footers()).toContainEqual(expect.stringMatching(/^⏳ resume .* · in (10|9|8)s$/))
  expect(box.requests[1].at).toBeGreaterThanOrEqual(startedAt + 10_000)
})

test('a wait that fell due after quitting is only offered', async ({ sandbox }) => {
  const box = await sandbox([limited(3), says('done')])
  const first = await box.rpc()
  await first.prompt('work')
  await first.stop('SIGTERM')
  await outlast(box.requests[0], 3)

  const pi = await box.rpc(['-c'])
  await pi.noticed(/^■ not resumed · the wait ended after you quit · \/autoresume now continues$/)
  expect(await pi.command('/autoresume')).toBe(IDLE)
  await pi.prompt('/autoresume now')
  expect(conversation(box.requests[1])).toEqual(['work', RESUMING])
})

test.for(['clone', 'fork'])('a %s is only offered the wait', async (kind, { sandbox }) => {
  const box = await sandbox([limited(600)])
  const pi = await box.rpc()
  await pi.prompt('work')
  if (kind === 'fork') await pi.prompt('again')
  const { messages } = await pi.call('get_fork_messages')
  await pi.call(kind, { entryId: messages.at(-1).entryId })
  expect(await pi.command('/autoresume')).toBe(IDLE)
  if (kind === 'clone') await pi.noticed(/belongs to the original session/)

  await pi.prompt('/autoresume now')
  expect(conversation(box.requests.at(-1))).toEqual(['work', RESUMING])
  await pi.call('switch_session', { sessionPath: box.sessionFile() })
  expect(await pi.command('/autoresume')).toMatch(/waiting/)
})

test('leaving the branch ends the wait, and coming back revives nothing', async ({ sandbox }) => {
  const box = await sandbox([says('hello'), limited(4), says('done')])
  let pi = await box.rpc()
  await pi.prompt('first')
  await pi.prompt('work')
  const waitingLeaf = box.entries().at(-1)
  const hello = box.entries().find(({ message }) => message?.role === 'assistant')

  await pi.command(`/do-tree ${hello.id}`)
  await pi.noticed(/wait cancelled · the conversation is at another point/)
  await pi.command(`/do-tree ${waitingLeaf.id}`)
  pi = await restart('SIGKILL')(box, pi)
  await outlast(box.requests[1], 4)
  expect(await pi.command('/autoresume')).toBe(IDLE)
  expect(box.requests).toHaveLength(2)

  await pi.prompt('/autoresume now')
  expect(conversation(box.requests[2])).toEqual(['first', 'hello', 'work', RESUMING])
})

test.for([
  ['SIGKILL', 'a reply', hangs, 'message_update'],
  ['SIGKILL', 'a tool', calls('bash', { command: 'sleep 5' }), 'tool_execution_start'],
  ['SIGTERM', 'a reply', hangs, 'message_update'],
])(
  'after %s in %s, the session says it was cut off',
  async ([signal, , reply, sign], { sandbox }) => {
    const box = await sandbox([reply, says('done')])
    let pi = await box.rpc()
    await pi.call('prompt', { message: 'work' })
    await until(() => pi.events.some(({ type }) => type === sign))
    pi = await restart(signal)(box, pi)
    expect(pi.notices()).toEqual([CUT_OFF])
    expect(box.requests).toHaveLength(1)

    await pi.prompt('/autoresume now')
    expect(conversation(box.requests[1]).at(-1)).toMatch(/Review the conversation/)
  },
)

test('a turn that the user aborted was not cut off', async ({ sandbox }) => {
  const box = await sandbox([hangs])
  let pi = await box.rpc()
  await pi.call('prompt', { message: 'work' })
  await until(() => box.requests.length)
  await pi.call('abort')
  await outlast({ at: Date.now() }, -1)
  pi = await restart('SIGTERM')(box, pi)
  expect(await pi.command('/autoresume now')).toBe('autoresume · nothing to resume')
})

test('state from a newer release is reported and kept, and `on` resumes', async ({ sandbox }) => {
  const box = await sandbox([says('hello'), limited(600)])
  const first = await box.rpc()
  await first.prompt('first')
  await first.stop()
  const { id: parentId, timestamp } = box.entries().at(-1)
  const data = { version: 99, value: {} }
  const entry = {
    type: 'custom',
    customType: 'turnkeeper.resume',
    data,
    id: 'new',
    parentId,
    timestamp,
  }
  appendFileSync(box.sessionFile(), `${JSON.stringify(entry)}\n`)

  const pi = await box.rpc(['-c'])
  await pi.noticed(/set aside because a newer turnkeeper wrote it/)
  await pi.command('/autoresume on')
  await pi.prompt('work')
  expect(await pi.command('/autoresume')).toMatch(/waiting/)
  expect(box.entries()).toContainEqual(entry)
})
