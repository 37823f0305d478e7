import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { DAY, DUE, HOUR, MINUTE, NOON, SECOND } from './scene.ts'
import { AUTOMATIC, edits, LIMIT, says, scene } from './scene.ts'

const WAITING = 'Usage limit reached · resuming at'

test('a limit is offered, armed, counted down and resumed once', async () => {
  const { daemon, connect, limited, until } = await scene()
  const app = await connect()
  const agent = await limited()
  expect(app.labels(agent)).toEqual(['Resume', 'Handover'])

  await app.press(agent, 'Resume')
  expect(app.labels(agent)).toEqual(['Waiting 1h 2m', 'Handover'])
  const [countdown] = app.pillsOf(agent)
  countdown.isOpen = true
  await until(DUE - 5 * SECOND)
  expect(countdown).toMatchObject({ label: 'Waiting 5s', isOpen: true })
  expect(agent.received).toEqual([])

  await until(DUE + HOUR)
  expect(agent.received).toEqual([
    {
      text: expect.stringContaining('usage limit'),
      messageId: expect.any(String),
      route: 'api',
      at: DUE,
    },
  ])
  expect(app.labels(agent)).toEqual([])
  expect(agent.notices()).toEqual([WAITING, 'Resumed'])
  expect(daemon.plugin.timers.size).toBe(0)
})

test('unarmed, nothing is sent, and the pill becomes Continue at the renewal', async () => {
  const { daemon, connect, limited, until } = await scene()
  const { clock } = daemon
  const app = await connect({ ...clock, now: () => clock.now() + 3 * HOUR })
  const agent = await limited()
  await until(NOON + HOUR - 1)
  expect(app.labels(agent)).toEqual(['Resume', 'Handover'])
  await until(NOON + HOUR)
  expect(app.labels(agent)).toEqual(['Continue', 'Handover'])
  await daemon.pass(DAY)
  expect(agent.received).toEqual([])

  await app.press(agent, 'Continue')
  expect(agent.received).toHaveLength(1)
})

test('Cancel ends a wait, and Continue now cuts one short', async () => {
  const { connect, limited, until } = await scene(AUTOMATIC)
  const app = await connect()
  const [cancelled, hurried] = [await limited(), await limited()]
  await app.press(cancelled, 'Waiting', 'Cancel')
  await app.press(hurried, 'Waiting', 'Continue now')
  expect(hurried.received).toHaveLength(1)
  await until(DUE + HOUR)
  expect([cancelled.received.length, hurried.received.length]).toEqual([0, 1])
  expect(cancelled.notices()).toEqual([WAITING, 'Wait cancelled · as you asked'])
})

test('two apps show the same pills, and a tap on each sends once', async () => {
  const { connect, limited } = await scene()
  const desktop = await connect()
  const agent = await limited()
  const phone = await connect()
  await desktop.press(agent, 'Resume')
  expect(phone.labels(agent)).toEqual(['Waiting 1h 2m', 'Handover'])

  await Promise.all([desktop, phone].map((app) => app.press(agent, 'Waiting', 'Continue now')))
  expect(agent.received).toHaveLength(1)
  expect([desktop.labels(agent), phone.labels(agent)]).toEqual([[], []])
})

test('a late tap does not act on a later stop', async () => {
  const { daemon, connect, limited } = await scene()
  const agent = await limited({}, 'API Error: 529 Overloaded')
  const [{ behavior }] = (await connect()).pillsOf(agent)
  await behavior.onPress()
  await daemon.pass(SECOND)
  agent.fail(LIMIT)
  await daemon.pass(SECOND)
  await behavior.onPress()
  expect(agent.received).toHaveLength(1)
})

test.for([
  ['the user replies first', (agent) => agent.hear('Never mind'), 'you sent a message'],
  ['a turn starts by itself', (agent) => agent.start(), 'the conversation went on'],
])('when %s, the wait and the pills go', async ([, act, why]) => {
  const { daemon, connect, limited, until } = await scene(AUTOMATIC)
  const app = await connect()
  const agent = await limited()
  act(agent)
  await daemon.pass(SECOND)
  expect(app.labels(agent)).toEqual([])
  agent.finish(says('Done.'))
  await until(DUE + HOUR)
  expect(agent.received).toEqual([])
  expect(agent.notices()).toEqual([WAITING, `Wait cancelled · ${why}`])
})

test.for([
  ['archived', (agent) => agent.archive()],
  ['deleted', (agent, daemon) => daemon.agents.all.delete(agent.id)],
])('an agent that is %s is not resumed', async ([, act]) => {
  const { daemon, connect, limited, until } = await scene(AUTOMATIC)
  const app = await connect()
  const agent = await limited()
  act(agent, daemon)
  await until(DUE + HOUR)
  expect(agent.received).toEqual([])
  expect(app.labels(agent)).toEqual([])
  expect(daemon.log).toEqual([`${agent.id}: Wait cancelled · the agent was archived`])
})

test('a due wait holds while a permission is pending, since a send would clear it', async () => {
  const { daemon, limited, until } = await scene(AUTOMATIC)
  const agent = await limited()
  agent.change({ pendingPermissions: [{ id: 'p', kind: 'tool' }] })
  await until(DUE + 10 * MINUTE)
  expect(agent.received).toEqual([])
  agent.change({ pendingPermissions: [] })
  await daemon.pass(10 * SECOND)
  expect(agent.received).toHaveLength(1)
})

test('an armed wait carries across another limit, but not past real work', async () => {
  const { daemon, connect, limited, until } = await scene()
  const app = await connect()
  const agent = await limited()
  await app.press(agent, 'Resume')
  await until(DUE + SECOND)
  agent.fail(LIMIT.replace('1pm', '2pm'))
  await until(DUE + HOUR + SECOND)
  expect(agent.received).toHaveLength(2)

  agent.write(edits('cart.ts'))
  agent.fail(LIMIT.replace('1pm', '7pm'))
  await daemon.pass(SECOND)
  expect(app.labels(agent)).toEqual(['Resume', 'Handover'])
})

test('our own sends are not the user speaking, so they stop at maxResumes', async () => {
  const { daemon, limited } = await scene({
    resume: { automatic: true, resuming: 'Go on, {model}' },
  })
  mkdirSync(daemon.machine, { recursive: true })
  writeFileSync(path.join(daemon.machine, 'settings.json'), '{"autoresume":{"maxResumes":20}}')
  const notice = 'Usage limit reached. Try again in 10 seconds.'
  const agent = await limited({}, notice)
  for (let round = 0; round < 25; round++) {
    await daemon.pass(3 * MINUTE)
    if (agent.snapshot.status !== 'running') break
    agent.write(edits('cart.ts'))
    agent.fail(notice)
  }
  expect(agent.received.map(({ text }) => text)).toEqual(Array(20).fill('Go on, opus'))
  expect(agent.notices().at(-1)).toBe(
    'Not resumed · too many resumes since your last message · press Resume when renewed to go on at',
  )
})

test('agents on one model resume as a queue', async () => {
  const { limited, until } = await scene(AUTOMATIC)
  const agents = [await limited(), await limited(), await limited()]
  await until(DUE + HOUR)
  const delays = agents.map(({ received }) => received[0].at - DUE)
  expect(delays.toSorted((a, b) => a - b)).toEqual([0, 30 * SECOND, 35 * SECOND])
})

test('a send that is lost is repeated under its id, for as long as it is refused', async () => {
  const { daemon, connect, limited, until } = await scene(AUTOMATIC)
  const app = await connect()
  const lost = await limited()
  const refused = await limited({ model: 'sonnet' }, LIMIT.replace('1pm', '2pm'))
  daemon.faults.send = () => Promise.reject(new Error('The provider would not start'))
  await until(DUE + SECOND)
  const { send } = daemon.faults
  delete daemon.faults.send
  await until(DUE + MINUTE)
  expect(lost.received).toHaveLength(1)

  daemon.faults.send = send
  await until(DUE + 2 * HOUR)
  expect(refused.received).toEqual([])
  delete daemon.faults.send
  await until(DUE + 4 * HOUR)
  expect(refused.received).toHaveLength(1)
  expect(refused.notices().at(-1)).toBe('Resumed')
  expect(app.labels(refused)).toEqual([])
})

test('settings apply at once', async () => {
  const { daemon, limited, until } = await scene(AUTOMATIC)
  const early = await limited()
  await daemon.settings.save('resume', { automatic: false })
  await daemon.pass(SECOND)
  expect(early.notices().at(-1)).toBe('Wait cancelled · automatic resume is off')

  await daemon.settings.save('resume', { automatic: true, graceMinutes: 10 })
  const late = await limited()
  await until(DUE + HOUR)
  expect(early.received).toEqual([])
  expect(late.received).toMatchObject([{ at: NOON + HOUR + 10 * MINUTE }])
})

test('turning automatic mode on takes up the stops on offer, and turning it off drops them', async () => {
  const { daemon, connect, limited, until } = await scene()
  const [app, agent] = [await connect(), await limited()]
  const killed = await limited(
    { model: 'sonnet' },
    'Claude Code process terminated by signal SIGKILL',
  )
  await daemon.settings.save('resume', { automatic: true })
  await daemon.pass(SECOND)
  expect([app.labels(agent)[0], app.labels(killed)[0]]).toEqual(['Waiting 1h 2m', 'Continue'])
  await daemon.settings.save('resume', { automatic: false })
  await until(DUE + HOUR)
  expect(agent.received).toEqual([])
})

test('a renewal beyond the longest wait is shown, and can be waited for', async () => {
  const { daemon, connect, limited } = await scene(AUTOMATIC)
  const [app, agent] = [await connect(), await limited({}, LIMIT.replace('1pm', 'Jan 20 at 12pm'))]
  expect(app.pillsOf(agent)[0].title).toMatch(/Renews at .*2[01].*beyond your longest wait/)
  await app.press(agent, 'Waiting', 'Resume when renewed')
  await daemon.pass(HOUR)
  expect(agent.received).toEqual([])
  expect(app.labels(agent)[0]).toBe('Waiting 15d 23h')
})

test.for([
  ['carries to the next limit if no work was done', [], 2],
  ['ends once the resumed turn does work', [edits('more.ts')], 1],
])('one press %s', async ([, work, sends]) => {
  const { daemon, connect, limited, until } = await scene()
  const [app, agent] = [await connect(), await limited()]
  await app.press(agent, 'Resume')
  await until(DUE + SECOND)
  agent.write(...work)
  agent.fail(LIMIT.replace('1pm', '6pm'))
  await daemon.pass(6 * HOUR)
  expect(agent.received).toHaveLength(sends)
})
