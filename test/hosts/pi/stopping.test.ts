// Work that the user stopped stays stopped. pi's own settings are its defaults throughout.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { expect } from 'vitest'
import { isTyping } from '../../../adapters/pi/display.ts'
import { conversation, IDLE, outlast, RESUMING, test, usageLimit } from './context.ts'
import { fails, limited, says } from './provider.js'
import { until } from '../until.js'
import { DEFAULTS } from './sandbox.js'

const defaults = { settings: DEFAULTS }

const retrying = (pi, attempt) =>
  until(() =>
    pi.events.find((event) => event.type === 'auto_retry_start' && event.attempt === attempt),
  )

test.for([
  ['the first retry of a limit', limited(1), 1],
  ['the last retry of an overload', fails(529, 'Overloaded', { 'retry-after': '1' }), 3],
])('cancelling %s arms nothing', async ([, failure, attempt], { sandbox }) => {
  const box = await sandbox([failure], defaults)
  const pi = await box.rpc()
  await pi.call('prompt', { message: 'work' })
  await retrying(pi, attempt)
  await pi.call('abort_retry')
  await pi.settled(1)
  expect(await pi.command('/autoresume')).toBe(IDLE)
  expect(pi.notices()).toEqual([IDLE])
})

test('cancelling the retry of a resume ends the wait, and `now` still works', async ({
  sandbox,
}) => {
  const box = await sandbox([usageLimit(1), limited(1), says('done')], defaults)
  const pi = await box.rpc()
  await pi.prompt('work')
  await retrying(pi, 1)
  await pi.call('abort_retry')
  await outlast(box.requests[1], 1)
  expect(box.requests).toHaveLength(2)
  await pi.prompt('/autoresume now')
  expect(box.requests).toHaveLength(3)
})

test('retries that pi used up are no cancel', async ({ sandbox }) => {
  const box = await sandbox([limited(600)], defaults)
  const pi = await box.rpc()
  await pi.prompt('work')
  expect(box.requests).toHaveLength(4)
  expect(await pi.command('/autoresume')).toMatch(/waiting/)
})

test.for(['new_session', 'clone'])(
  'after %s and quitting, the overdue wait that was left behind is only offered',
  async (leave, { sandbox }) => {
    const box = await sandbox([usageLimit(5), says('done')], defaults)
    const first = await box.rpc()
    await first.prompt('work')
    await first.call(leave)
    await first.stop('SIGTERM')
    await outlast(box.requests[0], 5)

    const pi = await box.rpc(['--session', box.sessionFile()])
    await pi.noticed(/the wait ended after you quit/)
    expect(await pi.command('/autoresume')).toBe(IDLE)
  },
)

test('without quitting, the wait that was left behind gets its countdown', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(5), says('done')], defaults)
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.call('new_session')
  await outlast(box.requests[0], 5)
  await pi.call('switch_session', { sessionPath: box.sessionFile() })
  await pi.settled(2)
  expect(conversation(box.requests[1])).toEqual(['work', RESUMING])
})

test('a session whose file was deleted is not resumed, and stays deleted', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(4), says('done')], defaults)
  const pi = await box.rpc()
  await pi.prompt('work')
  const file = box.sessionFile()
  rmSync(file)
  await pi.noticed(/^■ not resumed · the session’s file was deleted$/)
  await pi.stop('SIGTERM')
  expect(box.requests).toHaveLength(1)
  expect(existsSync(file)).toBe(false)
})

test('a session whose file was emptied is not resumed', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(4), says('done')], defaults)
  const pi = await box.rpc()
  await pi.prompt('work')
  writeFileSync(box.sessionFile(), '')
  await pi.noticed(/^■ not resumed/)
  expect(box.requests).toHaveLength(1)
  expect(readFileSync(box.sessionFile(), 'utf8')).toBe('')
})

test.for([
  ['last', []],
  ['before later messages', ['more']],
])('a torn `off`, %s, arms nothing until `on`', async ([, later], { sandbox }) => {
  const answers = ['hello', ...later].map(() => says('done'))
  const box = await sandbox([...answers, usageLimit(600)], defaults)
  const first = await box.rpc()
  await first.prompt('hello')
  await first.command('/autoresume off')
  for (const message of later) await first.prompt(message)
  await first.stop()
  const text = readFileSync(box.sessionFile(), 'utf8')
  writeFileSync(box.sessionFile(), text.replace(/("turnkeeper\.resume".{9}).*/g, '$1'))

  const pi = await box.rpc(['-c'])
  await pi.prompt('work')
  expect(await pi.command('/autoresume')).toMatch(/disabled \(saved state was unreadable\) · idle/)
  await pi.command('/autoresume on')
  await pi.prompt('again')
  await pi.stop()
  expect(await (await box.rpc(['-c'])).command('/autoresume')).toMatch(/enabled · waiting/)
})

test('tells keys from whatever else a terminal sends', () => {
  const keys = ['a', 'é', '\r', '\x1b', '\x1b[27u', '\x1b[27;1:1u', '\x1b[97:65;2u', '\x1b[200~x']
  const others = ['\x1b[13;1:3u', '\x1b[?7u', '\x1b[6;20;10t', '\x1b[I', '\x1b[<64;1;1M', '\x1b[5~']
  expect([...keys, ...others].filter(isTyping)).toEqual(keys)
})
