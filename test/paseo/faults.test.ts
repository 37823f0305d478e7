// A wait is kept, and a cancel is believed, when the provider, the daemon or the disk fails.
import { renameSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { AUTOMATIC, DAY, DUE, HOUR, LIMIT, MINUTE, says, scene, SECOND } from './scene.ts'

const KEY = `sk-ant-api03-${'a1B2c3D4'.repeat(8)}`
const hangs = () => new Promise(() => {})
const refuses = (message) => () => Promise.reject(new Error(message))

/** An agent whose wait the user has armed. */
async function armed(notice = LIMIT) {
  const story = await scene()
  const [app, agent] = [await story.connect(), await story.limited({}, notice)]
  await app.press(agent, 'Resume')
  const cancel = () => app.pillsOf(agent)[0].behavior.items.find(({ id }) => id === 'cancel')
  return { ...story, app, agent, cancel: cancel().behavior.onPress }
}

/** Puts a file in the data folder's place, which stops root too. Returns the repair. */
function breakDisk({ home }) {
  const folder = path.join(home, 'plugin-data')
  renameSync(folder, `${folder}.kept`)
  writeFileSync(folder, '')
  return () => {
    rmSync(folder)
    renameSync(`${folder}.kept`, folder)
  }
}

test.for(['API Error: 529 Overloaded', 'API Error: Connection error.'])(
  'a wait that the user armed outlasts “%s”',
  async (error) => {
    const { daemon, agent, until } = await armed()
    await until(DUE + SECOND)
    agent.fail(error)
    await daemon.pass(31 * SECOND)
    expect(agent.received).toHaveLength(2)
    agent.fail(error)
    await daemon.pass(SECOND)
    expect(agent.notices().at(-1)).toBe('Provider error · trying again at')
    await daemon.pass(15 * MINUTE)
    agent.finish(says('Done.'))
    await daemon.pass(DAY)
    expect(agent.received).toHaveLength(3)
  },
)

test.for([
  ['hangs', hangs],
  ['fails', refuses('socket closed')],
])('a look that %s delays the wait, and says so', async ([, fault]) => {
  const { daemon, agent, until } = await armed()
  daemon.faults.refresh = fault
  await until(DUE + 45 * SECOND)
  expect(agent.received).toEqual([])
  expect(agent.notices().at(-1)).toMatch(/^Could not resume \(.+\) · trying again at/)
  delete daemon.faults.refresh
  await until(DUE + HOUR)
  expect(agent.received).toHaveLength(1)
})

test.for(['refresh', 'refetch', 'config', 'listUsage'])(
  'a limit is resumed though %s hangs as the turn ends',
  async (call) => {
    const { daemon, working, until } = await scene(AUTOMATIC)
    const agent = await working()
    daemon.faults[call] = hangs
    agent.fail(LIMIT)
    await daemon.pass(5 * MINUTE)
    delete daemon.faults[call]
    await until(DUE + SECOND)
    expect(agent.received).toHaveLength(1)
  },
)

test('a wait outlasts an unwritable data folder, and sends nothing meanwhile', async () => {
  const { daemon, agent, until } = await armed()
  const repair = breakDisk(daemon)
  await until(DUE + 15 * SECOND)
  expect(agent.received).toEqual([])
  repair()
  await until(DUE + MINUTE)
  expect(agent.received).toHaveLength(1)
})

test('a cancel that cannot be saved fails on the pill, and holds once it can be', async () => {
  const { daemon, agent, cancel, until } = await armed()
  const repair = breakDisk(daemon)
  await expect(cancel()).rejects.toThrow(/^Could not cancel/)
  repair()
  await daemon.pass(MINUTE)
  expect(agent.notices().at(-1)).toBe('Wait cancelled · as you asked')
  await daemon.restart()
  await until(DUE + HOUR)
  expect(agent.received).toEqual([])
})

test('a cancel after a send that may have arrived fails on the pill', async () => {
  const { daemon, cancel, until } = await armed()
  daemon.faults.send = refuses('socket closed')
  await until(DUE + SECOND)
  await expect(cancel()).rejects.toThrow('Could not cancel · the message may already have been')
})

test.for([
  ['at start-up', (daemon) => daemon.restart()],
  ['while it runs', () => {}],
])('settings that cannot be read %s send nothing unasked, and say so', async ([, meanwhile]) => {
  const { daemon, connect, limited, until } = await scene(AUTOMATIC)
  const early = await limited()
  await daemon.settings.damage('resume', { automatic: 'no' })
  await meanwhile(daemon)
  const problems = []
  await connect()
  daemon.socket.subscribe('resume.watch', {}, ({ problem }) => problems.push(problem))
  const late = await limited()
  await until(DUE + HOUR)
  expect([...early.received, ...late.received]).toEqual([])
  expect(problems.at(-1)).toMatch(/settings could not be read/)

  await daemon.settings.save('resume', {})
  expect(problems.at(-1)).toBe(null)
})

test('recap settings that become unreadable send no text to a model', async () => {
  const { daemon, chatted } = await scene()
  await daemon.settings.damage('recap', { model: 'local', exchanges: 'many' })
  await chatted()
  await daemon.pass(MINUTE)
  expect(daemon.programs.asked).toEqual([])
})

test('the command sends nothing while it cannot tell whether the user has written', async () => {
  const { daemon, connect, limited, until } = await scene(AUTOMATIC)
  const agent = await limited()
  await daemon.restart()
  rmSync(path.join(daemon.home, 'agents', 'shop'), { recursive: true })
  await until(DUE + MINUTE)
  expect(agent.received).toEqual([])
  await connect()
  await until(DUE + HOUR)
  expect(agent.received).toMatchObject([{ route: 'api' }])
})

test.for([
  ["You've hit your weekly limit · resets 1pm (UTC)", /^Weekly limit reached/],
  ["You've hit your session limit · resets 1pm (UTC)", /^5-hour limit reached/],
  ["You've hit your Opus limit · resets 1pm (UTC)", /^Opus limit reached/],
])('the row and the pill name the window of “%s”', async ([notice, name]) => {
  const { app, agent } = await armed(notice)
  expect(agent.notices()).toEqual([expect.stringMatching(name)])
  expect(app.pillsOf(agent)[0].title).toMatch(name)
})

test('no secret reaches a row, a card, the log or a failed press', async () => {
  const { daemon, connect, limited, until } = await scene(AUTOMATIC)
  const [app, shown] = [await connect(), []]
  daemon.socket.subscribe('resume.watch', {}, (event) => shown.push(event))
  const agent = await limited({ title: `Try ${KEY}` }, `${LIMIT} (key ${KEY})`)
  daemon.faults.refresh = refuses(`rejected ${KEY}`)
  await until(DUE + SECOND)
  const failureOf = (name, input) => daemon.socket.rpc(name, input).catch(String)
  const { agentId, turn } = shown.findLast(({ cards }) => cards.length > 0).cards[0]
  const failures = [
    await failureOf('resume.act', { agentId, turn, action: 'continue' }),
    await failureOf('handover.prepare', { agentId }),
  ]
  for (const place of [agent.notices(), shown, daemon.log, ...failures])
    expect(JSON.stringify(place)).toContain('[redacted]')
  const everything = [agent.notices(), shown, daemon.log, failures, app.pillsOf(agent)]
  expect(JSON.stringify(everything)).not.toContain('a1B2c3D4')
})

test.for(['API Error: 400 Bad request', 'Claude Code process exited with code 137'])(
  '“%s” offers Continue, and is not resumed unasked',
  async (error) => {
    const { daemon, connect, limited } = await scene(AUTOMATIC)
    const [app, agent] = [await connect(), await limited({}, error)]
    await daemon.pass(DAY)
    expect([app.labels(agent), agent.received]).toEqual([['Continue'], []])
  },
)
