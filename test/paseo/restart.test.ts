import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { AUTOMATIC, DAY, DUE, HOUR, LIMIT, MINUTE, says, scene, SECOND } from './scene.ts'

const folder = (daemon, name) => path.join(daemon.home, 'plugin-data/turnkeeper', name)

test.for([
  ['a plugin reload', (daemon) => daemon.disable().then(daemon.enable)],
  ['a daemon restart', (daemon) => daemon.restart()],
])('a wait survives %s, which fetches no timeline', async ([, restart]) => {
  const { daemon, connect, limited, until } = await scene(AUTOMATIC)
  const app = await connect()
  const agent = await limited()
  const { refetch } = daemon.calls
  await restart(daemon)
  await until(DUE - MINUTE)
  expect(daemon.calls.refetch).toBe(refetch)
  expect(app.labels(agent)).toEqual(['Waiting 1m', 'Handover'])

  await until(DUE + HOUR)
  expect(agent.received).toMatchObject([{ route: 'api', at: DUE }])
  expect(agent.notices().at(-1)).toBe('Resumed')
  expect(app.labels(agent)).toEqual([])
})

test('with no app, the first send goes by the command, and its turn brings the API', async () => {
  const prompt = '--help $(touch x) "{model}"'
  const { daemon, limited, until } = await scene({ resume: { automatic: true, resuming: prompt } })
  const first = await limited()
  const second = await limited({ model: 'sonnet' }, LIMIT.replace('1pm', '2pm'))
  await daemon.restart()
  await until(DUE + 2 * HOUR)
  expect(first.received).toEqual([{ text: '--help $(touch x) "opus"', route: 'cli', at: DUE }])
  expect(first.notices()).toEqual(['Resumed'])
  expect(second.received).toMatchObject([{ route: 'api' }])
})

test('a send by the command is never repeated', async () => {
  const { daemon, connect, limited, until } = await scene(AUTOMATIC)
  const agent = await limited()
  await daemon.restart()
  daemon.faults['paseo send'] = () => Promise.reject(new Error('killed'))
  await until(DUE + SECOND)
  const app = await connect()
  await daemon.pass(HOUR)
  expect(agent.received).toEqual([])
  expect(app.labels(agent)).toEqual(['Continue', 'Handover'])
})

test('without the command, a due wait is kept until an app connects', async () => {
  const { daemon, connect, limited, until } = await scene(AUTOMATIC)
  const agent = await limited()
  await daemon.restart()
  daemon.faults['paseo inspect'] = () => Promise.reject(new Error('ENOENT'))
  await until(DUE + 10 * MINUTE)
  await connect()
  await daemon.pass(15 * MINUTE)
  expect(agent.received).toMatchObject([{ route: 'api' }])
})

const MEANWHILE = {
  'spoken to': (agent) => {
    agent.hear('Never mind')
    agent.finish(says('Fine.'))
  },
  archived: (agent) => agent.archive(),
}

test.for(
  Object.keys(MEANWHILE).flatMap((name) => [
    [name, true],
    [name, false],
  ]),
)(
  'an agent that was %s while the plugin was off is left alone (with an app: %s)',
  async ([name, hasApp]) => {
    const { daemon, connect, limited, until } = await scene(AUTOMATIC)
    const agent = await limited()
    await daemon.disable()
    MEANWHILE[name](agent)
    await daemon.enable()
    if (hasApp) expect((await connect()).labels(agent)).toEqual([])
    await until(DUE + HOUR)
    expect(agent.received).toEqual([])
    expect(daemon.log).toEqual([expect.stringContaining('Wait cancelled')])
  },
)

test.for([
  [2 * HOUR, 'Waiting 10s', 1],
  [2 * DAY, 'Continue', 0],
])('after %i ms of downtime, the pill says “%s”', async ([downtime, label, sends]) => {
  const { daemon, connect, limited } = await scene(AUTOMATIC)
  const app = await connect()
  const agent = await limited()
  await daemon.restart({ downtime })
  expect(app.labels(agent)[0]).toBe(label)
  agent.open()
  await daemon.pass(MINUTE)
  expect(agent.received).toHaveLength(sends)
  expect(agent.notices()).toEqual([sends ? 'Resumed' : expect.stringMatching(/more than a day/)])
})

test('a damaged file is set aside and reported, and the other agents carry on', async () => {
  const { daemon, connect, limited, until } = await scene(AUTOMATIC)
  const [damaged, sound] = [await limited(), await limited()]
  writeFileSync(path.join(folder(daemon, 'waits'), `${damaged.id}.json`), '{"vers')
  await daemon.restart()
  const app = await connect()
  damaged.open()
  await until(DUE + MINUTE)
  expect(damaged.notices()).toEqual([expect.stringContaining('set aside')])
  expect(app.labels(damaged)).toEqual(['Continue', 'Handover'])
  expect(sound.received).toHaveLength(1)
})
