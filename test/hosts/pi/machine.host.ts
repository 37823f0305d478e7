// What Linux can do to a pi: fill its disk, and start it again in a new container.
import { execFileSync } from 'node:child_process'
import { appendFileSync, statSync } from 'node:fs'
import { expect } from 'vitest'
import { conversation, outlast, RESUMING, test, usageLimit } from './context.ts'
import { hangs, says } from './provider.js'
import { until } from '../until.js'
import { DEFAULTS } from './sandbox.js'

const defaults = { settings: DEFAULTS }

/** As on a full disk, a write past this size is cut short and then fails. */
const limitFiles = ({ pid }, size) => execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${size}:`])

async function history(box) {
  const { messages } = await (await box.rpc(['-c'])).call('get_messages')
  return JSON.stringify(messages)
}

test('a full disk puts the send off, and tears no line', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(4), says('done')], defaults)
  const pi = await box.rpc()
  await pi.prompt('the task')
  limitFiles(pi, statSync(box.sessionFile()).size + 40)
  await pi.noticed(/could not save/)
  await outlast(box.requests[0], 4)
  expect(await pi.command('/autoresume')).toMatch(/waiting/)
  expect(box.requests).toHaveLength(1)

  limitFiles(pi, 'unlimited')
  await pi.settled(2)
  expect(box.requests.map(conversation)).toEqual([['the task'], ['the task', RESUMING]])
  expect(box.entries().at(0).type).toBe('session')
  await pi.stop()
  expect(await history(box)).toMatch(/the task.*done/)
})

test('`now` on a full disk names the cause, and works once there is room', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(600), says('done')], defaults)
  const pi = await box.rpc()
  await pi.prompt('the task')
  limitFiles(pi, statSync(box.sessionFile()).size + 40)
  for (let press = 0; press < 2; press++)
    expect(await pi.command('/autoresume now')).toMatch(/resume: .*file too large/)
  expect(box.requests).toHaveLength(1)

  limitFiles(pi, 'unlimited')
  await pi.prompt('/autoresume now')
  await pi.stop()
  expect(await history(box)).toMatch(/the task.*done/)
})

test('a resume that the disk cut short can be repeated, and costs no history', async ({
  sandbox,
}) => {
  const long = { templates: { resuming: 'Go on. '.repeat(1000) } }
  const box = await sandbox([usageLimit(600), says('done')], {
    settings: { ...DEFAULTS, autoresume: long },
  })
  const pi = await box.rpc()
  await pi.prompt('the task')
  // Room for our state, but not for the message.
  limitFiles(pi, statSync(box.sessionFile()).size + 5000)
  await pi.prompt('/autoresume now')
  expect(box.requests).toHaveLength(1)

  limitFiles(pi, 'unlimited')
  await pi.command('/autoresume now')
  await until(() => box.requests.length === 2)
  await pi.settled(3)
  await pi.stop()
  expect(await history(box)).toMatch(/the task.*done/)
})

test.for(['/autoresume now', 'go on'])(
  'a line that pi itself left torn costs no history at “%s”',
  async (message, { sandbox }) => {
    const box = await sandbox([usageLimit(600), says('done')], defaults)
    const pi = await box.rpc()
    await pi.prompt('the task')
    appendFileSync(box.sessionFile(), '{"type":"message","id":"to')
    await pi.prompt(message)
    await pi.stop()
    expect(await history(box)).toMatch(/the task.*done/)
  },
)

test('a turn that was killed with its container is cut off in the next', async ({ sandbox }) => {
  const box = await sandbox([hangs], defaults)
  const pi = [...box.command]
  const container = (script) => {
    const unshare = ['unshare', '-Urp', '--kill-child', '--mount-proc', 'sh', '-c', script, 'sh']
    box.command.splice(0, Infinity, ...unshare, ...pi)
  }
  container('"$@"; true')
  const first = await box.rpc()
  await first.call('prompt', { message: 'work' })
  await until(() => box.requests.length)
  await first.stop()

  // The sleep takes the process id that pi had.
  container('sleep 600 & "$@"; true')
  expect((await box.rpc(['-c'])).notices()).toEqual([expect.stringMatching(/was cut off/)])
})
