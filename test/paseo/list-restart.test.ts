// What the list said before the daemon restarted, it says after.
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { AUTOMATIC, DUE, edits, HOUR, LIMIT, MINUTE, says, scene, SECOND } from './scene.ts'

const PERMISSION = { pendingPermissions: [{ id: 'p' }] }
const listed = async (app) => (await app.list()).text()

test.for([
  ['the user stopped', (agent) => agent.interrupt(), 'No agent is stopped'],
  ['finished', (agent) => agent.finish(says('Done.')), 'Finished'],
  ['closed on a question', (agent) => agent.finish(says('Shall I drop it?')), 'Shall I drop it?'],
  ['was refused a login', (agent) => agent.fail('401 Invalid API key'), 'Login refused'],
  ['filled its context', (agent) => agent.fail('prompt is too long: 9 tokens > 8'), 'Needs you'],
  ['failed oddly', (agent) => agent.fail('Something odd happened'), 'Something odd happened'],
  ['met a limit', (agent) => agent.fail(LIMIT), 'Renews at'],
])('a turn that %s', async ([, end, words]) => {
  const { daemon, connect, working } = await scene()
  const agent = await working()
  agent.write(edits('a.ts'))
  end(agent)
  await daemon.pass(MINUTE)
  const before = await listed(await connect())
  expect(before).toContain(words)

  await daemon.restart()
  const app = await connect()
  expect(await listed(app)).toBe(before)
  expect(agent.snapshot.status).toBe('closed')
  agent.open()
  await daemon.pass(SECOND)
  expect(await listed(app)).toBe(before)
})

test('resumed work that finished', async () => {
  const { daemon, connect, limited, until } = await scene(AUTOMATIC)
  const agent = await limited()
  await until(DUE + SECOND)
  agent.finish(says('Done.'))
  await daemon.restart()
  expect(await listed(await connect())).toContain('Resumed and finished')
})

test.for([
  ['in its turn', (agent) => agent.change(PERMISSION)],
  ['with Paseo’s mark', (agent) => agent.change({ ...PERMISSION, attentionReason: 'permission' })],
  ['as its turn ended', (agent) => [agent.change(PERMISSION), agent.finish(says('A plan.'))]],
])('a permission asked %s needs the user until they write', async ([, ask]) => {
  const { daemon, connect, working } = await scene()
  const [asker, ...cutOff] = [await working(), await working(), await working()]
  asker.write(edits('a.ts', 'running'))
  ask(asker)
  await daemon.pass(MINUTE)
  await daemon.restart()
  await connect()
  await daemon.restart()
  const app = await connect()
  await daemon.pass(SECOND)
  await (await app.list()).press('Resume all (2)')
  asker.open()
  await daemon.pass(HOUR)
  expect([asker, ...cutOff].map(({ received }) => received.length)).toEqual([0, 1, 1])
  expect(await listed(app)).toMatch(/Needs you[^]*Waiting for your answer\n.*Write to it/)

  asker.hear('Go ahead')
  await daemon.pass(SECOND)
  expect(await listed(app)).not.toContain('Needs you')
})

test('a turn whose permission was answered is cut off like any other', async () => {
  const { daemon, connect, working } = await scene()
  const [app, agent] = [await connect(), await working()]
  agent.change(PERMISSION)
  await daemon.pass(SECOND)
  agent.change({ pendingPermissions: [] })
  await daemon.restart()
  await daemon.pass(SECOND)
  expect(app.labels(agent)).toEqual(['Continue'])
})

test('an error is stored without its secret, and only in the verdict', async () => {
  const { daemon, connect, limited } = await scene()
  const secret = `sk-ant-api03-${'aB3x'.repeat(12)}`
  const agent = await limited({}, `Something odd happened to ${secret}`)
  await daemon.restart()
  await connect()
  agent.open()
  await daemon.pass(SECOND)
  const stored = (folder) =>
    readFileSync(
      path.join(daemon.home, 'plugin-data/turnkeeper', folder, `${agent.id}.json`),
      'utf8',
    )
  expect(stored('verdicts')).toContain('Something odd')
  expect(stored('verdicts')).not.toContain(secret)
  expect(stored('waits')).not.toContain('Something odd')
})
