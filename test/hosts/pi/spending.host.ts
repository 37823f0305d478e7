import { readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { conversation, modelsAsked, outlast, test, usageLimit } from './context.ts'
import { breaksOff, calls, says } from './provider.js'
import { until } from '../until.js'
import { DEFAULTS } from './sandbox.js'
import { guards, paidStep, PAUSED, step, unattended } from './spending.js'
import { openTerminal } from './terminal.js'

async function pausedTerminal({ sandbox }) {
  const box = await sandbox(unattended(paidStep(), says('All done.')))
  const pi = await openTerminal(box)
  await pi.enter('work')
  await pi.shows(PAUSED)
  return { box, pi }
}

test('Escape ends a pause and its wait, and the picker filters as you type', async ({
  sandbox,
}) => {
  const { box, pi } = await pausedTerminal({ sandbox })
  pi.press('Escape')
  await pi.shows(/wait cancelled/)
  expect(box.requests).toHaveLength(2)

  await pi.enter('/autoresume handover')
  await pi.shows(/→ other\/spare \(pay per token\)/)
  pi.type('THIRDx')
  await pi.shows(/0 of 6/)
  pi.press('BSpace')
  await pi.shows(/2 of 6/)
  pi.press('Down')
  pi.press('Enter')
  await pi.shows(/All done\./)
  expect(modelsAsked(box)).toEqual(['large', 'large', 'last'])
})

test('a message typed during a pause is in the next request', async ({ sandbox }) => {
  const { box, pi } = await pausedTerminal({ sandbox })
  await pi.enter('carry on, I will pay')
  await pi.shows(/All done\./)
  expect(box.requests).toHaveLength(3)
  expect(conversation(box.requests[2]).at(-1)).toBe('carry on, I will pay')
  expect(pi.screen()).not.toContain('⏳')
})

test('quitting the terminal during a pause keeps the wait', async ({ sandbox }) => {
  const box = await sandbox(unattended(paidStep(), says('All done.')))
  const first = await openTerminal(box)
  await first.enter('work')
  await first.shows(PAUSED)
  first.press('C-d')
  await until(() => JSON.stringify(box.entries()).includes('"quit":true'))
  const pi = await openTerminal(box, ['-c'])
  await pi.shows(/⏳ resume/)
  expect(box.requests).toHaveLength(2)
})

test.for([
  ['SIGKILL', 'rpc'],
  ['SIGTERM', 'rpc'],
  ['SIGTERM', 'print'],
])('a pause outlasts %s in %s mode', async ([signal, mode], { sandbox }) => {
  const box = await sandbox(unattended(paidStep(), says('done')))
  const first = mode === 'rpc' ? await box.rpc() : box.run(['-p', 'work'])
  if (mode === 'rpc') await first.prompt('work')
  await until(() => PAUSED.test(first.stderr ?? first.notices().join()))
  await first.stop(signal)

  const pi = await box.rpc(['-c'])
  expect(await pi.command('/autoresume')).toMatch(/waiting/)
  expect(box.requests).toHaveLength(2)
  await pi.command('/autoresume now')
  await pi.settled(1)
  expect(box.requests).toHaveLength(3)
})

test('`cancel` ends a paused run, and `now` takes it up', async ({ sandbox }) => {
  const box = await sandbox(unattended(paidStep(), says('done')))
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.noticed(PAUSED)
  await pi.command('/autoresume cancel')
  await pi.settled(2)
  expect(box.requests).toHaveLength(2)
  await pi.command('/autoresume now')
  await pi.settled(3)
  expect(box.requests).toHaveLength(3)
})

/** Unattended work that a paid reply has finished. */
const finishedOnPay = (seconds) =>
  unattended(() => ({ ...says('Fixed.'), headers: paidStep(seconds)().headers }), says('Seen.'))

async function idleOnPay(sandbox, seconds) {
  const box = await sandbox(finishedOnPay(seconds))
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.settled(2)
  return { box, pi }
}

test('another extension’s turn waits for the reset, and then has its message', async ({
  sandbox,
}) => {
  const { box, pi } = await idleOnPay(sandbox, 8)
  await pi.command('/do-turn the build is done')
  await pi.settled(3)
  expect(box.requests).toHaveLength(3)
  expect(box.requests[2].at - box.requests[1].at).toBeGreaterThanOrEqual(8000)
  expect(conversation(box.requests[2])).toContain('the build is done')
})

test.for(['SIGKILL', 'SIGTERM'])(
  'other extensions’ turns end neither a wait, across %s, nor a cancel',
  async (signal, { sandbox }) => {
    const { box, pi: first } = await idleOnPay(sandbox)
    await first.command('/do-prompt next round')
    await first.noticed(PAUSED)
    await first.stop(signal)

    const pi = await box.rpc(['-c'])
    expect(await pi.command('/autoresume')).toMatch(/waiting/)
    await pi.command('/do-turn the build is done')
    await pi.noticed(PAUSED)
    await pi.command('/autoresume cancel')
    await pi.settled(1)
    for (const [index, command] of ['/do-turn again', '/do-prompt and again'].entries()) {
      await pi.command(command)
      await pi.settled(2 + index)
    }
    expect(await pi.command('/autoresume')).not.toMatch(/waiting/)
    expect(box.requests).toHaveLength(2)
    await pi.prompt('I will pay')
    expect(box.requests).toHaveLength(3)
  },
)

test('a turn that the user begins with another extension’s command is their own', async ({
  sandbox,
}) => {
  const pi = await openTerminal(await sandbox(finishedOnPay()))
  await pi.enter('work')
  await pi.shows(/Fixed\./)
  await pi.enter('/do-turn review it')
  await pi.shows(/Seen\./)
})

test('print mode ends at a pause that is longer than it may hold', async ({ sandbox }) => {
  const box = await sandbox(unattended(paidStep(86_400), says('done')))
  const { code, stderr } = await box.run(['-p', 'work']).exited
  expect([code, box.requests.length]).toEqual([1, 2])
  expect(stderr).toMatch(/maxHold.*autoresume now/)
})

test('`paidOverage` lets unattended work be paid for', async ({ sandbox }) => {
  const box = await sandbox(unattended(paidStep(), says('done')), guards({ paidOverage: true }))
  expect((await box.run(['-p', 'work']).exited).code).toBe(0)
  expect(box.requests).toHaveLength(3)
})

// In the other modes our prompt is in the conversation, after which pi 1.11 warms no cache.
test.for([false, true])(
  'print mode warms the cache on paid usage only if allowed: %s',
  async (paidOverage, { sandbox }) => {
    const slow = JSON.stringify(paidStep()()).replace('sleep 0.2', 'sleep 8')
    const large = JSON.parse(slow.replace('"prompt_tokens":10', '"prompt_tokens":90000'))
    const box = await sandbox(unattended(large, says('done')), guards({ paidOverage }))
    const file = path.join(box.home, '.pi/agent/models.json')
    const models = JSON.parse(readFileSync(file, 'utf8'))
    Object.assign(models.providers.acme.models[0], {
      cost: { input: 100, output: 100, cacheRead: 1, cacheWrite: 100 },
      promptCache: { short: 13 },
    })
    writeFileSync(file, JSON.stringify(models))
    const run = box.run(['-p', 'work'])
    await until(() => PAUSED.test(run.stderr) || run.stdout)
    expect(box.requests.some(({ text }) => /"max_\w*tokens":1\b/.test(text))).toBe(paidOverage)
  },
)

const COMPACTING = { settings: { compaction: { keepRecentTokens: 1 } } }

/** The first paid reply, which also fills the context. */
const paidAndFull = (reply) => () => ({
  ...JSON.parse(JSON.stringify(reply).replace('"prompt_tokens":10', '"prompt_tokens":120000')),
  headers: paidStep()().headers,
})

const isCompaction = ({ text }) => !JSON.parse(text).tools

test('after a paid reply that finishes the work, pi compacts only at your next message', async ({
  sandbox,
}) => {
  const box = await sandbox(unattended(paidAndFull(says('done')), says('more')), COMPACTING)
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.settled(2)
  expect(box.requests).toHaveLength(2)
  await pi.prompt('and now?')
  expect(isCompaction(box.requests[2])).toBe(true)
  expect(conversation(box.requests.at(-1)).at(-1)).toBe('and now?')
})

test.for([
  ['calls a tool', calls('bash', { command: 'true' }), COMPACTING],
  ['is cut short', says('half', 'length'), COMPACTING],
  ['breaks off', breaksOff, { settings: DEFAULTS }],
])('pi neither compacts nor retries after a paid reply that %s', async (row, { sandbox }) => {
  const [, reply, options] = row
  const box = await sandbox(unattended(paidAndFull(reply), says('done')), options)
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.noticed(PAUSED)
  await outlast(box.requests[1], 0)
  expect(box.requests).toHaveLength(2)
  await pi.command('/autoresume now')
  await pi.settled(2)
  expect(isCompaction(box.requests[2])).toBe(options === COMPACTING)
  expect(box.requests.slice(2).filter((request) => !isCompaction(request))).toHaveLength(1)
})

test.for([
  ['a full context', calls('bash', { command: 'true' })],
  ['a reply that was cut short', says('half', 'length')],
])(
  'pi pauses after the compaction of %s, if that is the first paid reply',
  async (row, { sandbox }) => {
    const full = () => ({ ...paidAndFull(row[1])(), headers: {} })
    const summary = () => ({ ...says('So far…'), headers: paidStep()().headers })
    const box = await sandbox(
      unattended(full, (asked) => (isCompaction(asked) ? summary() : says('done'))),
      COMPACTING,
    )
    const pi = await box.rpc()
    await pi.prompt('work')
    await pi.noticed(PAUSED)
    await outlast(box.requests.at(-1), 0)
    const steps = () => box.requests.slice(2).filter((request) => !isCompaction(request))
    expect(steps()).toEqual([])
    await pi.command('/autoresume now')
    await pi.settled(2)
    expect(steps()).toHaveLength(1)
  },
)

test('no new wait is armed a day after the last message', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(90_000), step(10), usageLimit(1), says('done')])
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.command('/do-sleep 90100000')
  await pi.noticed(/not resumed.*autoresume\.maxUnattended/)
  await outlast(box.requests.at(-1), 1)
  expect(box.requests).toHaveLength(3)
})

test('a job with 25 short throttles finishes', async ({ sandbox }) => {
  const throttles = Array.from({ length: 25 }, () => [usageLimit(1), step(10)])
  const box = await sandbox([...throttles.flat(), says('done')])
  const { code, stdout } = await box.run(['-p', 'work']).exited
  expect([code, stdout.trim(), box.requests.length]).toEqual([0, 'done', 51])
})

test('the picker has subscriptions first, marked', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(600)])
  const login = {
    type: 'oauth',
    access: 'dummy',
    refresh: 'dummy',
    expires: Date.now() + 86_400_000,
  }
  const agentDir = path.join(box.home, '.pi/agent')
  const models = JSON.parse(readFileSync(path.join(agentDir, 'models.json'), 'utf8'))
  models.providers.xai = { baseUrl: models.providers.acme.baseUrl }
  writeFileSync(path.join(agentDir, 'models.json'), JSON.stringify(models))
  writeFileSync(path.join(agentDir, 'auth.json'), JSON.stringify({ xai: login }))
  const pi = await box.rpc()
  await pi.prompt('work')
  pi.write({ type: 'prompt', message: '/autoresume handover' })
  const { options } = await until(() => pi.events.find(({ method }) => method === 'select'))
  expect(options[0]).toMatch(/^xai\/.* \(subscription\)$/)
  expect(options.at(-1)).toMatch(/\(pay per token\)$/)
})
