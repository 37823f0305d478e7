// The guards on unattended spending, as Paseo's page sets them.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { AUTOMATIC, DAY, DUE, HOUR, MINUTE, NOON, scene } from './scene.ts'

vi.stubEnv('TZ', 'UTC')

const guarded = (guards) => scene({ resume: { automatic: true, ...guards } })

const window = (id, usedPct, resetsAt) => ({
  id,
  usedPct,
  resetsAt: new Date(resetsAt).toISOString(),
})
const claude = (...windows) => [{ providerId: 'claude', status: 'available', windows }]

test('quiet hours say so when the wait is armed, and hold it', async () => {
  const { connect, limited, until } = await guarded({ quietHours: ' 1pm to 3 PM ' })
  const [app, agent] = [await connect(), await limited()]
  expect(agent.notices().at(-1)).toMatch(/^Held · .*\(Quiet hours\) · Continue now/)
  expect(app.pillsOf(agent)[0].title).toMatch(/quiet hours.*Resuming at (3|15):00/)
  await until(NOON + 4 * HOUR)
  expect(agent.received).toMatchObject([{ at: NOON + 3 * HOUR }])
})

test.for([
  ['', NOON + 3 * HOUR],
  ['none', DUE],
])('with “%s” on the page, over quiet hours in the machine’s file', async ([quietHours, at]) => {
  const { daemon, limited, until } = await guarded({ quietHours })
  mkdirSync(daemon.machine, { recursive: true })
  writeFileSync(
    path.join(daemon.machine, 'settings.json'),
    '{"autoresume":{"quietHours":"13:00-15:00"}}',
  )
  const agent = await limited()
  await until(NOON + 4 * HOUR)
  expect(agent.received).toMatchObject([{ at }])
})

test('a reserve holds the next resume until its window resets', async () => {
  const { daemon, limited, until } = await guarded({ reserve: '20%' })
  daemon.usage = claude(window('weekly', 85, NOON + 6 * HOUR))
  const agent = await limited()
  await until(NOON + 5 * HOUR)
  expect(agent.received).toEqual([])
  expect(agent.notices().join()).toContain(
    'the last 20% of the allowance is kept for you (Reserve)',
  )
  await until(NOON + 7 * HOUR)
  expect(agent.received).toHaveLength(1)
})

test.for([
  ['on another branch', (daemon) => (daemon.programs.branch = 'release')],
  ['gone', (daemon, agent) => rmSync(agent.snapshot.cwd, { recursive: true })],
])('a workspace that is %s is only offered', async ([, change]) => {
  const { daemon, connect, limited, until } = await scene(AUTOMATIC)
  const [app, agent] = [await connect(), await limited()]
  change(daemon, agent)
  await until(DUE + MINUTE)
  expect([agent.received, app.labels(agent)]).toEqual([[], ['Continue', 'Handover']])
  expect(agent.notices().at(-1)).toContain('the workspace is gone, or on another branch')
})

test('a limit that lifts early is resumed within one usage call, which ten waits share', async () => {
  const { daemon, limited } = await scene(AUTOMATIC)
  daemon.usage = claude(window('five_hour', 100, NOON + HOUR))
  const agents = []
  for (let count = 0; count < 10; count++) agents.push(await limited())
  daemon.usage = claude(window('five_hour', 0, NOON + 5 * HOUR))
  await daemon.pass(18 * MINUTE)
  expect(agents.flatMap(({ received }) => received)).toHaveLength(10)
  expect(daemon.calls.listUsage).toBe(2)
})

test('a window past 80% gets one row, and the list shows it', async () => {
  const { daemon, connect, chatted, exchange } = await scene({ recap: { automatic: false } })
  daemon.usage = claude(window('weekly', 83, NOON + DAY))
  const agent = await chatted()
  await daemon.pass(HOUR)
  await exchange(agent)
  expect(agent.notices()).toEqual([expect.stringContaining('claude weekly 83%')])
  expect(daemon.calls.listUsage).toBe(2)
  expect((await (await connect()).list()).text()).toContain('claude · weekly 83% · resets')
})

test.for([
  ['quietHours', '11pm-7am', null],
  ['quietHours', '11-7', 'Enter two times of day, such as "23:00-07:00" or "11pm-7am".'],
  ['reserve', '120%', 'Enter a whole number from 0 to 99.'],
  ['maxUnattended', '8 hours', null],
  ['maxUnattended', '  ', null],
])('%s of “%s” is checked as the settings file would be', async ([key, typed, problem]) => {
  const { daemon } = await scene()
  expect(await daemon.socket.rpc('resume.check', { key, typed })).toEqual({ problem })
})
