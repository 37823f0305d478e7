import { expect } from 'vitest'
import { IDLE, outlast, test } from './context.ts'
import { hangs, limited, says } from './provider.js'
import { until } from '../until.js'

const ELSEWHERE = 'autoresume · another pi is working on this session'

test.for([
  ['both wait', undefined, 2],
  ['the user speaks in one', 'never mind', 2],
  ['the user cancels in one', '/autoresume cancel', 1],
])('two processes on one session, when %s', async ([, message, requests], { sandbox }) => {
  const box = await sandbox([limited(15), says('done')])
  const first = await box.rpc()
  await first.prompt('work')
  const second = await box.rpc(['-c'])
  expect(await second.command('/autoresume')).toMatch(/waiting/)
  if (message) await first.command(message)

  await outlast(box.requests[0], 15)
  for (const pi of [first, second])
    await until(async () => (await pi.command('/autoresume')) === IDLE)
  expect(box.requests).toHaveLength(requests)

  // The process that lost must not have left the session pointing at its stale branch.
  await Promise.all([first.stop('SIGTERM'), second.stop('SIGTERM')])
  const reopened = await box.rpc(['-c'])
  const { text } = await reopened.call('get_last_assistant_text')
  expect(text === 'done').toBe(requests === 2)
})

test('a hold and a second process on its session send once', async ({ sandbox }) => {
  const box = await sandbox([limited(15), says('done')])
  const run = box.run(['-p', 'work'])
  await until(() => run.stderr.includes('limit hit'))
  const pi = await box.rpc(['-c'])
  await pi.prompt('/autoresume now')
  expect((await run.exited).code).toBe(1)
  expect(box.requests).toHaveLength(2)

  await pi.stop()
  const reopened = await box.rpc(['-c'])
  expect(await reopened.call('get_last_assistant_text')).toEqual({ text: 'done' })
})

async function bothWaiting(sandbox) {
  const box = await sandbox([limited(600), says('done')])
  const first = await box.rpc()
  await first.prompt('work')
  return { box, first, second: await box.rpc(['-c']) }
}

test('quitting does not hide what another process added', async ({ sandbox }) => {
  const { box, first, second } = await bothWaiting(sandbox)
  await second.call('bash', { command: 'echo kept' })
  await second.stop('SIGTERM')
  await first.stop('SIGTERM')
  const { messages } = await (await box.rpc(['-c'])).call('get_messages')
  expect(messages.at(-1)).toMatchObject({ output: 'kept\n' })
})

test('`off` in one process survives the other’s quitting, and a script can still continue', async ({
  sandbox,
}) => {
  const { box, first, second } = await bothWaiting(sandbox)
  await second.command('/autoresume off')
  await second.stop('SIGTERM')
  await first.stop('SIGTERM')
  expect((await box.run(['-p', '-c', '/autoresume']).exited).stderr).toContain('disabled (session)')
  expect((await box.run(['-p', '-c', '/autoresume now']).exited).stdout).toBe('done\n')
})

test('a process that was overtaken says that it cannot save `off`', async ({ sandbox }) => {
  const { first, second } = await bothWaiting(sandbox)
  await second.prompt('never mind')
  await first.command('/autoresume off')
  await first.noticed(/could not save state: another pi has changed this session/)
})

test('a script continues a stop whose claim another process took and dropped', async ({
  sandbox,
}) => {
  const { box, first, second } = await bothWaiting(sandbox)
  await second.call('bash', { command: 'true' })
  await first.command('/autoresume cancel')
  expect((await box.run(['-p', '-c', '/autoresume now']).exited).stdout).toBe('done\n')
})

test('a turn that another process is running is not cut off', async ({ sandbox }) => {
  const box = await sandbox([hangs])
  await (await box.rpc()).call('prompt', { message: 'work' })
  await until(() => box.requests.length)
  const second = await box.rpc(['-c'])
  await second.command('/autoresume now')
  expect(second.notices()).toEqual([ELSEWHERE])
})

test('a hold that has resumed is not resumed again', async ({ sandbox }) => {
  const box = await sandbox([limited(1), hangs])
  box.run(['-p', 'work'])
  await until(() => box.requests.length === 2)
  const second = await box.rpc(['-c'])
  expect(await second.command('/autoresume now')).toBe(ELSEWHERE)
})

test('the wait passes to a second process when a hold is killed', async ({ sandbox }) => {
  const box = await sandbox([limited(15), says('done')])
  const run = box.run(['-p', 'work'])
  await until(() => run.stderr.includes('limit hit'))
  const pi = await box.rpc(['-c'])
  await run.stop('SIGTERM')
  await pi.settled(1)
  expect(box.requests).toHaveLength(2)
})

test('a pi started by another leaves the owner’s wait alone', async ({ sandbox }) => {
  const box = await sandbox([limited(15), says('done')])
  const pi = await box.rpc()
  await pi.prompt('work')
  await box.run(['-p', '-c', '/autoresume'], { PI_SESSION_ID: 'parent' }).exited
  await pi.settled(2)
  expect(box.requests).toHaveLength(2)
})
