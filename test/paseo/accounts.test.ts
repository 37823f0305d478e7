// What Paseo's agents share with each other, and with the rest of the machine.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { cliAccount } from '../../adapters/agent-cli/index.ts'
import { fileStore, sharedFolder } from '../../adapters/node/index.ts'
import { fakeClock } from '../../adapters/node/testing.ts'
import { createQuota } from '../../ports/public.ts'
import { AUTOMATIC, DUE, HOUR, MINUTE, NOON, says, scene, SECOND } from './scene.ts'

const NO_TIME = "You've hit your usage limit."

const writeSettings = ({ machine }, text) => {
  mkdirSync(machine, { recursive: true })
  writeFileSync(path.join(machine, 'settings.json'), text)
}

test('an agent that is told no time takes the renewal that its neighbour was told', async () => {
  const { limited, working, until } = await scene(AUTOMATIC)
  const agent = await working()
  await limited()
  agent.fail(NO_TIME)
  await until(DUE + HOUR)
  expect(agent.received).toHaveLength(1)
  expect(agent.received[0].at).toBeGreaterThanOrEqual(DUE)
})

test.each([
  ['the same login', {}, 1],
  ['another login', { ANTHROPIC_API_KEY: 'dummy' }, 0],
])('a reply to the CLI in another process, on %s', async (_, env, sent) => {
  const { daemon, limited } = await scene(AUTOMATIC)
  const agent = await limited()
  await daemon.pass(MINUTE)

  const at = daemon.clock.now()
  const other = createQuota({ clock: fakeClock(at), shared: sharedFolder(daemon.machine) })
  const account = await cliAccount('claude', { HOME: daemon.home, ...env }, daemon.home)
  await other.learn([{ kind: 'served', route: { account, provider: 'claude', model: 'opus' }, at }])
  daemon.plugin.pollFiles()
  await daemon.pass(15 * SECOND)
  expect(agent.received).toHaveLength(sent)
})

test('a provider with its own command learns nothing from the one that it extends', async () => {
  const { daemon, limited, working } = await scene(AUTOMATIC)
  daemon.config = { providers: { mine: { extends: 'claude', command: ['my-claude'] } } }
  const agent = await limited({ provider: 'mine' })
  const neighbour = await working()
  neighbour.finish(says('Done'))
  await daemon.pass(MINUTE)
  expect(agent.received).toEqual([])
})

test('the machine’s file supplies the keys that the page lacks, and no others', async () => {
  const { daemon, limited } = await scene(AUTOMATIC)
  const autoresume = { backoff: ['1m'], templates: { resuming: 'From the file' } }
  writeSettings(daemon, JSON.stringify({ autoresume }))
  const agent = await limited({}, NO_TIME)
  await daemon.pass(2 * MINUTE)
  expect(agent.received).toMatchObject([
    { at: NOON + SECOND + MINUTE, text: expect.stringMatching(/^A usage limit/) },
  ])
})

test.each([
  ['{ "autoresume": { "enabled": false } }', /^$/],
  ['{ "autoresume": ', /settings\.json is not a JSON object/],
  ['{ "autoresume": { "maxResumes": "few" } }', /settings\.json: autoresume\.maxResumes/],
])('%s, saved during a wait, stops the send', async (text, problem) => {
  const { daemon, limited, until } = await scene(AUTOMATIC)
  const events = []
  daemon.socket.subscribe('resume.watch', {}, (event) => events.push(event))
  const agent = await limited()
  writeSettings(daemon, text)
  await until(DUE + HOUR)
  expect(agent.received).toEqual([])
  expect(events.at(-1).problem ?? '').toMatch(problem)
})

test('a version 1 verdict is offered when its agent is opened', async () => {
  const fixture = new URL('../fixtures/version-1/verdict.json', import.meta.url)
  // Its turn ended at the epoch.
  const { daemon, connect } = await scene({}, -SECOND)
  const agent = daemon.agents.add()
  await daemon.disable()
  agent.hear('Fix the checkout tests')
  agent.finish()
  const folder = path.join(daemon.home, 'plugin-data', 'turnkeeper', 'verdicts')
  await fileStore(folder).write(agent.id, readFileSync(fixture, 'utf8'))
  await daemon.enable()
  const app = await connect()
  expect(app.labels(agent)).toEqual(['Resume', 'Handover'])
})
