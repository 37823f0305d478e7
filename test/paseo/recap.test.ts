import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { DAY, edits, HOUR, MINUTE, QUIET, RECAP, says, scene, SECOND } from './scene.ts'

const PARENT = 'paseo.parent-agent-id'
const folderOf = ({ home }) => path.join(home, 'plugin-data/turnkeeper/recaps')

test('each turn from the third gets a line, and the pill ages without closing', async () => {
  const { daemon, connect, chatted, exchange } = await scene()
  const app = await connect()
  const agent = await chatted({}, 2)
  await daemon.pass(QUIET)
  const pill = Object.assign(app.recapPill(agent), { isOpen: true })
  const popover = await app.popover(agent, 'Recap')
  expect(pill.label).toBe('Recap')
  expect(popover.text()).toContain('the conversation is still short')

  await exchange(agent)
  await daemon.pass(QUIET - 1)
  expect(agent.recaps()).toEqual([])
  await daemon.pass(1)
  expect(agent.recaps()).toEqual([RECAP])
  expect(pill.label).toBe('Recap · just now')

  // The stand-in gives every turn the same id, as Paseo can.
  await exchange(agent)
  await daemon.pass(QUIET + 5.5 * MINUTE)
  expect(agent.recaps()).toHaveLength(2)
  expect(app.recapPill(agent)).toMatchObject({ label: 'Recap · 5m ago', isOpen: true })
  expect(popover.text()).toContain('Recap by claude/haiku · 5m ago')
  expect(agent.received).toEqual([])
  expect(daemon.log).toEqual([])
})

test.for([
  ['a newer turn began', (agent) => agent.hear('One more thing')],
  ['the turn was cancelled', (agent) => (agent.hear('Go'), agent.interrupt())],
  ['the turn did not finish', (agent) => (agent.hear('Go'), agent.fail('401 Invalid API key'))],
  ['waiting for your answer', (agent) => agent.change({ pendingPermissions: [{ id: 'p' }] })],
  ['is compacting', (agent) => agent.write({ type: 'compaction', status: 'loading' })],
  ['another agent started', (agent) => agent.change({ labels: { [PARENT]: 'other' } })],
  ['a background agent', (agent) => agent.change({ background: true })],
  ['this is a background', (agent) => agent.change({ workspaceId: 'background' })],
])('a skip is explained: %s', async ([words, act]) => {
  const { daemon, connect, chatted } = await scene()
  const agent = await chatted()
  await daemon.pass(SECOND)
  act(agent)
  await daemon.pass(MINUTE)
  expect(daemon.programs.asked).toEqual([])
  expect((await (await connect()).popover(agent, 'Recap')).text()).toContain(words)
})

test('a parent waits for its subagent', async () => {
  const { daemon, chatted, working } = await scene({ recap: { waitForSubagents: true } })
  const parent = await chatted()
  const child = await working({ labels: { [PARENT]: parent.id } })
  await daemon.pass(2 * MINUTE)
  expect(parent.recaps()).toEqual([])
  child.finish(says('Done'))
  await daemon.pass(MINUTE)
  expect(parent.recaps()).toEqual([RECAP])
})

test('the command returns at once, and the pill follows a recap that outlasts an RPC', async () => {
  const { daemon, connect, chatted } = await scene({ recap: { automatic: false } })
  const app = await connect()
  const agent = await chatted()
  daemon.programs.answer = () =>
    new Promise((resolve) => daemon.clock.after(45 * SECOND, () => resolve({ reply: 'Slow.' })))
  expect(app.commands.map(({ name }) => name)).toEqual(['paseo-recap'])
  await app.commands[0].onSubmit({ agent })
  await daemon.pass(40 * SECOND)
  const popover = await app.popover(agent, 'Recap · writing…')
  expect(popover.text()).toContain('Writing a recap with claude/haiku')
  expect(popover.find('Generate recap').disabled).toBe(true)
  await daemon.pass(5 * SECOND)
  expect(agent.recaps()).toEqual(['Recap: Slow.'])
})

test('a timeline that cannot be read fails in plain words', async () => {
  const { daemon, connect, chatted } = await scene()
  const agent = await chatted()
  daemon.faults.refetch = () => Promise.reject(new Error('out of reach'))
  await daemon.pass(QUIET)
  const popover = await (await connect()).popover(agent, 'Recap · failed')
  expect(popover.text()).toContain('No recap could be written (out of reach). Try again.')
})

test('long turns do not hide earlier messages, and tool data is not sent', async () => {
  const { daemon, chatted } = await scene()
  const agent = await chatted({}, 2)
  agent.hear('Request 3')
  agent.finish(...Array(300).fill(edits('private.ts')), says('Done'))
  await daemon.pass(QUIET)
  const [{ prompt }] = daemon.programs.asked
  expect(prompt).toContain('Request 1')
  expect(prompt).not.toContain('private.ts')
})

test('the pill and five recaps survive a restart, owner-only, and wake no agent', async () => {
  const { daemon, connect, chatted } = await scene({ recap: { automatic: false } })
  const agent = await chatted()
  for (let count = 1; count <= 6; count++) {
    daemon.programs.answer = () => ({ reply: `Number ${count}.` })
    await daemon.socket.rpc('recap.generate', { agentId: agent.id })
    await daemon.pass(SECOND)
  }
  await daemon.restart({ downtime: 2 * HOUR })
  const popover = await (await connect()).popover(agent, 'Recap · 2h ago')
  await popover.press('Earlier (4)')
  expect(popover.text().match(/(?<=Number )\d/g)).toEqual(['6', '5', '4', '3', '2'])
  expect(agent.snapshot.status).toBe('closed')
  const [file] = readdirSync(folderOf(daemon))
  expect(statSync(path.join(folderOf(daemon), file)).mode & 0o777).toBe(0o600)
})

test('recaps go when their agent is archived, even unseen, and after 30 days', async () => {
  const { daemon, connect, chatted } = await scene()
  const [seen, unseen, old] = [await chatted(), await chatted(), await chatted()]
  const app = await connect()
  const stored = () => readdirSync(folderOf(daemon)).length
  await daemon.pass(QUIET)
  seen.archive()
  await daemon.pass(SECOND)
  expect([stored(), app.recapPill(seen)]).toEqual([2, undefined])

  await daemon.disable()
  unseen.archive()
  await daemon.enable()
  await daemon.pass(SECOND)
  expect([stored(), app.recapPill(unseen)]).toEqual([1, undefined])

  daemon.clock.sleep(30 * DAY)
  await daemon.pass(HOUR)
  expect([stored(), app.recapPill(old).label]).toEqual([0, 'Recap'])
})

test.for([
  ['no app is connected', {}, false, 1],
  ['an app is connected', {}, true, 3],
  ['two a day are allowed', { maxPerDay: 2 }, true, 2, { maxPerDay: 50 }],
  ['the machine’s file allows one a day', {}, true, 1, { maxPerDay: 1 }],
  ['that file keeps recaps local', {}, true, 0, { model: 'local' }],
  ['that file turns them off', {}, true, 0, { automatic: false }],
  ['the page names a model', { model: 'claude/haiku' }, true, 3, { model: 'local' }],
])('of three turns in a row when %s, a model recaps some', async (row) => {
  const [, recap, hasApp, count, onMachine = {}] = row
  const { daemon, connect, chatted, exchange } = await scene({ recap })
  mkdirSync(daemon.machine, { recursive: true })
  writeFileSync(path.join(daemon.machine, 'settings.json'), JSON.stringify({ recap: onMachine }))
  if (hasApp) await connect()
  const agent = await chatted({}, 2)
  for (let turn = 0; turn < 3; turn++) {
    await exchange(agent)
    await daemon.pass(MINUTE)
  }
  expect(daemon.programs.asked).toHaveLength(count)
})

test('the first request reaches the model, however long the chat has grown', async () => {
  const { daemon, connect, chatted, exchange } = await scene()
  await connect()
  const agent = await chatted()
  await daemon.pass(MINUTE)
  for (let count = 0; count < 200; count++)
    agent.write(
      { type: 'user_message', text: 'Fix the next test' },
      { type: 'assistant_message', text: 'Fixed.' },
    )
  await exchange(agent)
  await daemon.pass(MINUTE)
  expect(daemon.programs.asked[1].prompt).toContain('Request 1')
})
