import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { conversation, test } from './context.ts'
import { calls, fails, hangs, limited, says } from './provider.js'
import { until } from '../until.js'

const isRecap = ({ text }) => text.includes('Recap the conversation')
const modelOf = ({ text }) => JSON.parse(text).model

/** The agent's replies in order, and one reply for every recap. */
function script(replies, recap = says('Fixing the parser.\nNext: run the tests')) {
  const left = [...replies]
  return [(request) => (isRecap(request) ? recap : left.length > 1 ? left.shift() : left[0])]
}

const RECAP = /^Recap: Fixing the parser\. Next: run the tests \(by acme\/haiku-4\)$/
const EAGER = { recap: { automatic: true, quietSeconds: 0, startAfter: 1 } }

test('a new session is not recapped as an interrupted one', async ({ sandbox }) => {
  const box = await sandbox([])
  const { stderr } = await box.run(['-p', '/recap local']).exited
  expect(stderr).toBe('Recap (local): Nothing has been asked yet.\n')
})

test('/recap asks the provider’s newest small model, and stays out of the context', async ({
  sandbox,
}) => {
  const key = `sk-ant-api03-${'Ab1'.repeat(20)}`
  const box = await sandbox(
    script([calls('bash', { command: 'echo TOOL$((1+1))' }), says('fixed')]),
  )
  const pi = await box.rpc()
  await pi.prompt(`fix the parser with ${key}`)
  await pi.command('/recap')
  await pi.noticed(RECAP)

  const asked = box.requests.find(isRecap)
  expect(modelOf(asked)).toBe('haiku-4')
  expect(asked.text).toContain('fix the parser')
  expect(asked.text).not.toMatch(/TOOL|sk-ant|"tools"/)
  await pi.prompt('next')
  expect(conversation(box.requests.at(-1)).join()).not.toContain('Fixing the parser')
  expect(box.entries().filter(({ type }) => type === 'usage')).toHaveLength(1)
})

test('a file named on the command line is not sent, and the last recap is, after a restart', async ({
  sandbox,
}) => {
  const box = await sandbox(script([says('read')]))
  writeFileSync(path.join(box.cwd, 'notes.txt'), 'PRIVATE')
  await box.run(['-p', '@notes.txt', 'read this'], {}, 'piped first').exited
  for (let run = 0; run < 2; run++)
    expect((await box.run(['-p', '-c', '/recap']).exited).stderr.trim()).toMatch(RECAP)

  const [turn, first, second] = box.requests.map(({ text }) => text)
  expect(turn).toContain('PRIVATE')
  expect(first).toContain('read this')
  expect(first).not.toMatch(/PRIVATE|Fixing/)
  expect(second).toContain('Fixing the parser')
})

test.for([
  ['has no small model', ['--model', 'other/spare'], undefined, 0, /No model was asked/],
  ['is limited', [], fails(429, 'Usage limit reached'), 1, /haiku-4 has no usage left/],
])(
  'a provider that %s gets the local recap, and no other is asked',
  async ([, args, reply, asked, note], { sandbox }) => {
    const box = await sandbox(
      script([calls('write', { path: 'a', content: '' }), says('done')], reply),
    )
    const pi = await box.rpc(args)
    await pi.prompt('write a')
    await pi.command('/recap')
    await pi.noticed(note)
    expect(pi.notices()[0]).toBe('Recap (local): Write a. Done. 1 file changed.')
    expect(box.requests.filter(isRecap)).toHaveLength(asked)
  },
)

test.for([
  [{ quietSeconds: 0 }, 0],
  [{ quietSeconds: 0, automatic: true }, 1],
])('with %j, three messages bring %i recaps', async ([recap, count], { sandbox }) => {
  const box = await sandbox(script([says('done')]), { settings: { recap } })
  const pi = await box.rpc()
  for (const message of ['one', 'two', 'three']) {
    await pi.prompt(message)
    await sleep(1000)
  }
  if (count > 0) await pi.noticed(RECAP)
  expect(box.requests.filter(isRecap)).toHaveLength(count)
})

test('a new turn discards a recap that is being written', async ({ sandbox }) => {
  const box = await sandbox(script([says('done'), hangs], hangs), { settings: EAGER })
  const pi = await box.rpc()
  await pi.prompt('one')
  await until(() => box.requests.some(isRecap))
  expect(pi.footers()).toEqual(['Writing a recap with acme/haiku-4…'])
  await pi.call('prompt', { message: 'two' })
  await until(() => pi.footers().length === 2)
  expect(pi.notices()).toEqual([])
})

test('a provider at 90% of its usage gets the local recap unasked', async ({ sandbox }) => {
  const headers = { 'anthropic-ratelimit-unified-5h-utilization': '0.93' }
  const box = await sandbox(script([{ ...says('done'), headers }]), { settings: EAGER })
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.noticed(/^Recap \(local\)/)
  expect(box.requests).toHaveLength(1)
})

test('the recap after a resume says what happened meanwhile', async ({ sandbox }) => {
  const box = await sandbox(script([limited(1), says('done')]), { settings: EAGER })
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.noticed(
    /^Recap: While you were away: stopped at .* on a usage limit; resumed at .*\. Fixing/,
  )
})

test('`local` and a mistyped argument ask no model, and `history` lists each writer', async ({
  sandbox,
}) => {
  const box = await sandbox(script([says('done')]), { settings: { recap: { exchanges: 1 } } })
  const pi = await box.rpc()
  expect(await pi.command('/recap history')).toMatch(/^No recaps yet/)
  for (const message of ['Port the billing service to Rust', 'yes', 'go on', 'ok', 'more'])
    await pi.prompt(message)
  expect(await pi.command('/recap locl')).toBe('Usage: /recap [local|history]')
  await pi.command('/recap  Local ')
  await pi.noticed(/^Recap \(local\): Port the billing/)
  expect(box.requests.filter(isRecap)).toEqual([])

  await pi.command('/recap')
  await pi.noticed(RECAP)
  expect(box.requests.find(isRecap).text).toContain('Port the billing service to Rust')
  expect(await pi.command('/recap history')).toMatch(/^.*\(local\).*\n.*by acme\/haiku-4\)$/)
})

test('a bad recap setting is reported by key', async ({ sandbox }) => {
  const box = await sandbox([], { settings: { recap: { exchanges: 0 } } })
  expect((await box.rpc()).notices()).toEqual([
    'turnkeeper · recap.exchanges must be a whole number from 1 to 100',
  ])
})
