// What reaches a user who was away: the list, the pushes, and the rest of the machine.
import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { sharedFolder } from '../../adapters/node/index.ts'
import { listAgents } from '../../ports/public.ts'
import {
  AUTOMATIC,
  DAY,
  DUE,
  edits,
  HOUR,
  LIMIT,
  MINUTE,
  NOON,
  says,
  scene,
  SECOND,
} from './scene.ts'

const KILLED = 'Claude Code process terminated by signal SIGKILL\nsome stderr'

test('the list says what needs the user, what stopped and why, and what finished', async () => {
  const { daemon, connect, working, limited } = await scene()
  const [done, seen, asker] = [
    await working({ title: 'Done' }),
    await working({ title: 'Seen' }),
    await working({ title: 'Asker' }),
  ]
  done.finish(says('All green.'))
  seen.finish(says('All green.'))
  seen.change({ attentionReason: null })
  asker.finish(says('Shall I drop the old table?'))
  await limited({ title: 'Killed' }, KILLED)
  await limited({ title: 'Locked out' }, '401 Invalid API key')
  await limited({ title: 'Limited' })
  await daemon.pass(SECOND)

  const text = (await (await connect()).list()).text()
  const order = [
    'Needs you',
    'Locked out',
    'Login refused',
    'Asker',
    'drop the old table',
    'Stopped or waiting',
    'Limited',
    'Renews at',
    'Handover',
    'Killed',
    'SIGKILL',
    'Finished while you were away',
    'Done',
  ]
  expect(text).toMatch(new RegExp(order.join('[^]*')))
  expect(text).not.toMatch(/Seen|stderr/)
})

test('a time gains its date overnight', async () => {
  const { daemon, connect, limited } = await scene()
  await limited({}, KILLED)
  const list = await (await connect()).list()
  const line = () => list.text().match(/^claude · .*/m)[0]
  const before = line()
  await daemon.pass(DAY)
  expect(line().length).toBeGreaterThan(before.length)
})

test('Resume all goes through the queue, and leaves what waiting cannot mend', async () => {
  const { daemon, connect, limited } = await scene()
  const due = [await limited(), await limited(), await limited()]
  const later = await limited({ provider: 'codex' }, LIMIT.replace('1pm', '6pm'))
  const broke = await limited({ provider: 'gemini' }, 'Credit balance is too low')
  await daemon.pass(2 * HOUR)
  const pressedAt = daemon.clock.now()
  await (await (await connect()).list()).press('Resume all (4)')
  await daemon.pass(5 * HOUR)
  const delays = due.map(({ received }) => received[0].at - pressedAt)
  expect(delays.toSorted((a, b) => a - b)).toEqual([0, 30 * SECOND, 35 * SECOND])
  expect(later.received).toMatchObject([{ at: DUE + 5 * HOUR }])
  expect(broke.received).toEqual([])
})

test('a turn that nobody typed ends an armed wait only if it got work done', async () => {
  const { daemon, connect, limited } = await scene()
  const [app, agent] = [await connect(), await limited()]
  await app.press(agent, 'Resume')
  agent.start()
  await daemon.pass(SECOND)
  agent.write(edits('more.ts'))
  agent.fail(LIMIT)
  await daemon.pass(SECOND)
  expect(app.labels(agent)).toEqual(['Resume', 'Handover'])
})

test('a turn that ended while the plugin was off is not taken for cut off', async () => {
  const { daemon, connect, working } = await scene()
  const agent = await working()
  await daemon.disable()
  agent.finish(says('Done.'))
  await daemon.restart()
  expect((await connect()).labels(agent)).toEqual([])
})

/** A scene on Paseo 0.18. */
async function newer(settings, more) {
  const story = await scene(settings)
  await story.daemon.disable()
  Object.assign(story.daemon, { pushes: [], canQueue: true, ...more })
  await story.daemon.enable()
  return story
}

test('one push tells of a renewal that nobody waited for, and holds no conversation text', async () => {
  const { daemon, connect, limited, until } = await newer()
  const [armed, first] = [await limited(), await limited(), await limited()]
  await (await connect()).press(armed, 'Resume')
  await until(DUE + HOUR)
  expect(daemon.pushes).toMatchObject([
    { title: 'shop', body: 'The claude limit has renewed. Tap to continue.', at: NOON + HOUR },
  ])
  expect(daemon.pushes[0].open.agentId).not.toBe(armed.id)
  expect(JSON.stringify(daemon.pushes)).not.toContain(first.snapshot.title)
})

test.for([
  ['asks a question', (agent) => agent.finish(says('Shall I drop the table?')), 1],
  ['wants a permission', (agent) => agent.change({ pendingPermissions: [{ id: 'p' }] }), 1],
  ['dies', (agent) => agent.fail(KILLED), 1],
  ['finishes', (agent) => agent.finish(says('Done.')), 0],
  ['meets another limit', (agent) => agent.fail(LIMIT.replace('1pm', '6pm')), 0],
])('resumed work that %s', async ([, act, count]) => {
  const { daemon, limited, until } = await newer(AUTOMATIC)
  const agent = await limited()
  await until(DUE + SECOND)
  act(agent)
  await daemon.pass(MINUTE)
  const push = { body: 'Resumed work needs you', open: { type: 'agent', agentId: agent.id } }
  expect(daemon.pushes).toMatchObject(Array(count).fill(push))
})

test.for([true, false])('giving up sends a push if the setting is %s', async (push) => {
  const { daemon, limited, until } = await newer({ resume: { automatic: true, push } })
  await limited()
  daemon.programs.branch = 'other'
  await until(DUE + MINUTE)
  expect(daemon.pushes.map(({ body }) => body)).toEqual(
    push ? ['Not resumed · Usage limit reached'] : [],
  )
})

test.for([true, false])(
  'a message just after the last look, if Paseo can queue: %s',
  async (canQueue) => {
    const { daemon, limited, until } = await newer(AUTOMATIC, { canQueue })
    const agent = await limited()
    daemon.faults.send = (send) => {
      if (agent.snapshot.status !== 'running') agent.hear('Wait, do this instead')
      return send()
    }
    await until(DUE + MINUTE)
    expect([agent.received.length, agent.queued.length]).toEqual([1, Number(canQueue)])
  },
)

test('the machine’s status and notifications cover Paseo’s agents', async () => {
  const { daemon, limited } = await scene(AUTOMATIC)
  const heard = []
  daemon.programs.others.tell = (input) => heard.push(JSON.parse(input)) && ''
  mkdirSync(daemon.machine, { recursive: true })
  writeFileSync(
    path.join(daemon.machine, 'settings.json'),
    '{"notify":{"command":["tell"],"on":["waiting"]}}',
  )
  const agent = await limited()
  await daemon.pass(MINUTE)
  const listed = await listAgents(sharedFolder(daemon.machine))
  expect(listed).toMatchObject([{ id: agent.id, host: 'paseo', state: 'waiting', resumeAt: DUE }])
  expect(heard).toMatchObject([{ event: 'waiting' }])
})
