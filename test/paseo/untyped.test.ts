// Paseo starts turns that nobody typed, such as when a subagent reports to its parent.
import { expect, test } from 'vitest'
import { AUTOMATIC, DUE, HOUR, LIMIT, MINUTE, scene, SECOND } from './scene.ts'

const KILLED = 'Claude Code process terminated by signal SIGKILL'

async function untyped(daemon, agent, end = () => agent.fail(LIMIT)) {
  agent.start()
  await daemon.pass(SECOND)
  end()
  await daemon.pass(MINUTE)
}

test('after Cancel, an untyped turn that meets the same limit arms nothing', async () => {
  const { daemon, connect, limited, until } = await scene(AUTOMATIC)
  const [app, agent] = [await connect(), await limited()]
  await app.press(agent, 'Waiting', 'Cancel')
  await untyped(daemon, agent)
  expect(app.labels(agent)).toEqual(['Resume', 'Handover'])
  await until(DUE + HOUR)
  expect(agent.received).toEqual([])
})

test.for([
  ['ends empty', (daemon, agent) => untyped(daemon, agent, () => agent.finish())],
  ['dies', (daemon, agent) => untyped(daemon, agent, () => agent.fail(KILLED))],
  ['is only the death of an idle process', (daemon, agent) => agent.fail(KILLED)],
])('a wait outlasts an untyped turn that %s', async ([, happen]) => {
  const { daemon, connect, limited, until } = await scene()
  const [app, agent] = [await connect(), await limited()]
  await app.press(agent, 'Resume')
  await daemon.pass(MINUTE)
  await happen(daemon, agent)
  await until(DUE + HOUR)
  expect(agent.received).toMatchObject([{ at: DUE }])
})

test('a wait adds a row when it is armed or its time changes, and no other', async () => {
  const { daemon, connect, limited } = await scene()
  const [app, agent] = [await connect(), await limited()]
  const rows = () => agent.notices().filter((text) => text.endsWith('resuming at')).length
  await app.press(agent, 'Resume')
  for (let notice = 0; notice < 12; notice++) await untyped(daemon, agent)
  expect(rows()).toBe(1)
  await app.press(agent, 'Waiting', 'Cancel')
  await app.press(agent, 'Resume')
  expect(rows()).toBe(2)
  await untyped(daemon, agent, () => agent.fail(LIMIT.replace('1pm', '6pm')))
  expect(rows()).toBe(3)
})

test('an agent that stops again after a handover says so, until the user writes', async () => {
  const { daemon, connect, limited, until } = await scene()
  const [app, agent] = [await connect(), await limited()]
  await (await app.popover(agent, 'Handover')).press('Send')
  await daemon.pass(MINUTE)
  await untyped(daemon, agent)
  expect(app.labels(agent)).toEqual(['Handed over', 'Handover'])
  expect((await app.list()).text()).toContain('handed over, so another agent may have this work')
  await until(DUE + HOUR)
  expect(agent.received).toEqual([])

  agent.hear('Go on yourself')
  await daemon.pass(SECOND)
  agent.fail(LIMIT.replace('1pm', '6pm'))
  await daemon.pass(SECOND)
  expect(app.labels(agent)).toEqual(['Resume', 'Handover'])
})

test.for([
  ['ends empty', (agent) => agent.finish()],
  ['dies', (agent) => agent.fail(KILLED)],
])('a cancel outlasts an untyped turn that %s', async ([, end]) => {
  const { daemon, connect, limited, until } = await scene(AUTOMATIC)
  const [app, agent] = [await connect(), await limited()]
  await app.press(agent, 'Waiting', 'Cancel')
  await untyped(daemon, agent, () => end(agent))
  await untyped(daemon, agent)
  await until(DUE + HOUR)
  expect(agent.received).toEqual([])
})
