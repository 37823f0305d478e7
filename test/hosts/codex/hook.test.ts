// Codex is a stand-in here. resume.host.ts runs the real one.
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { DAEMON, startStandIn, THREAD } from './stand-in.js'

const failed = (error, more = {}) => ({
  ...{ hook_event_name: 'PostModelRequest', status: 'failed', attempt_number: 1, error },
  ...more,
})
const LIMIT = failed('You’ve hit your usage limit. Try again in 2 hours.')
const SILENT = { code: 0, out: '', err: '' }

const standIn = ({ onTestFinished }, args = DAEMON, settings = {}) => {
  const codex = startStandIn(args, settings)
  onTestFinished(codex.close, 30_000)
  return codex
}

test.concurrent('a failure gets one line, if it will be resumed', async (context) => {
  const { hook } = standIn(context)
  const line = async (event) => (await hook(event)).err
  const cancel = `to cancel: turnkeeper cancel ${THREAD}`
  const outage = 'unexpected status 503 Service Unavailable'

  expect(await line(LIMIT)).toMatch(new RegExp(`^◦ limit hit · resume .*\\d:\\d\\d .* ${cancel}$`))
  expect(await line(failed(outage))).toMatch(/^If Codex gives up: .* retry in 5m/)
  expect(await line(failed(outage, { attempt_number: 2 }))).toBe('')
  const retried = failed('exceeded retry limit, last status: 429 Too Many Requests')
  expect(await line(retried)).toMatch(/^If Codex gives up: ◦ limit hit/)
  expect(await line(failed('unexpected status 401 Unauthorized: invalid api key'))).toBe('')
})

test.concurrent(
  'it promises nothing when resuming is off, and names a bad setting',
  async (context) => {
    const { hook } = standIn(context, DAEMON, { autoresume: { enabled: false, maxWait: 'soon' } })
    const { out } = await hook({ hook_event_name: 'UserPromptSubmit', prompt: 'work' })
    expect(JSON.parse(out)).toEqual({
      systemMessage: expect.stringContaining('autoresume.maxWait'),
    })
    expect(await hook(LIMIT)).toMatchObject(SILENT)
  },
)

test.concurrent.for([
  ['a headless run', ['-c', 'a=b', 'exec', 'work'], LIMIT],
  ["Paseo's private server", ['app-server'], LIMIT],
  ['a subagent', DAEMON, { ...LIMIT, agent_id: 'helper' }],
  ['the hidden thread for titles', DAEMON, { ...LIMIT, transcript_path: null }],
  ['a request that succeeded', DAEMON, { ...LIMIT, status: 'completed' }],
  ['an id that is a path', DAEMON, { ...LIMIT, session_id: '../elsewhere' }],
  ['input that is not JSON', DAEMON, '{"hook'],
])('it stays out of %s', async ([, args, event], context) => {
  const codex = standIn(context, args)
  expect(await codex.hook(event)).toMatchObject(SILENT)
  expect(codex.isWatched()).toBe(false)
})

test.concurrent('a failed compaction gets its line only if a prompt follows', async (context) => {
  const codex = standIn(context)
  const compaction = (turn_id) => ({ ...LIMIT, kind: 'foreground_compaction', turn_id })
  const prompt = (turn_id) => ({ hook_event_name: 'UserPromptSubmit', prompt: 'work', turn_id })
  expect(await codex.hook(compaction('first'))).toMatchObject(SILENT)
  expect((await codex.hook(prompt('first'))).out).toMatch(/systemMessage.*limit hit · resume/)

  codex.stop(3600)
  expect(await codex.hook(compaction('typed'))).toMatchObject(SILENT)
  expect((await codex.hook(prompt('next'))).out).not.toMatch('limit hit')
})

const REQUEST = { hook_event_name: 'PreModelRequest' }
const paidFor = (seconds) => {
  const resetsAt = Math.ceil(Date.now() / 1000 + seconds) * 1000
  return { percent: 100, paid: true, resetsAt }
}

test.concurrent.for([
  ['with curl', () => {}],
  ['without curl', (codex) => codex.uninstall('curl')],
])(
  "%s, a subagent's paid reply holds its next request until the reset",
  async ([, prepare], context) => {
    const codex = standIn(context)
    prepare(codex)
    await codex.resumed()
    const window = paidFor(3)
    codex.replied(window, codex.subagent.transcript_path)
    expect(await codex.hook({ ...REQUEST, ...codex.subagent })).toMatchObject(SILENT)
    expect(Date.now()).toBeGreaterThanOrEqual(window.resetsAt)
  },
)

test.concurrent.for([
  ['Escape', (codex) => codex.escape(), (codex) => codex.prompt('go on')],
  ['the plugin is removed', (codex) => codex.remove(), (codex) => codex.quit()],
])('after %s, a subagent is still held at the reset', async ([, stop, release], context) => {
  const codex = standIn(context)
  await codex.resumed()
  const window = paidFor(8)
  codex.replied(window, codex.subagent.transcript_path)
  const held = codex.hook({ ...REQUEST, ...codex.subagent }).then(() => Date.now())
  await context.expect.poll(codex.isHolding, { timeout: 20_000 }).toBe(true)
  // A hook that starts later has reached the watcher, so that one has too.
  await codex.hook(LIMIT)
  stop(codex)
  await sleep(window.resetsAt + 3000 - Date.now())
  const releasedAt = Date.now()
  await release(codex)
  expect(await held).toBeGreaterThanOrEqual(releasedAt)
})

test.concurrent.for(['/goal pause', '/goal  Clear '])('%j ends a wait', async (typed, context) => {
  const codex = standIn(context)
  await codex.prompt('work')
  codex.stop(3600)
  // By its answer, the watcher has read of the stop.
  await codex.hook(LIMIT)
  codex.enter(typed)
  const shown = async () => (await codex.hook(REQUEST)).err
  await context.expect.poll(shown, { timeout: 20_000 }).toMatch('wait cancelled')
})

test.concurrent("other commands, and other threads' goals, leave a wait alone", async (context) => {
  const codex = standIn(context)
  await codex.prompt('work')
  const resumed = once(codex.daemon, 'turn/start')
  codex.stop(3)
  await codex.hook(LIMIT)
  for (const typed of ['/goal', '!echo /goal pause']) codex.enter(typed)
  codex.enter('/goal pause', 'another')
  expect(await resumed).toMatchObject([{ threadId: THREAD }])
})

test.concurrent.for([
  ['paused', 'turn/start', 'paused'],
  ['usageLimited', 'thread/goal/set', 'active'],
])(
  'a goal that we once paused, and is %s at a later stop, gets %s',
  async ([status, method, after], context) => {
    const codex = standIn(context)
    await codex.resumed()
    codex.goal.status = 'active'
    codex.replied(paidFor(3600))
    await codex.hook(REQUEST)
    expect(codex.goal.status).toBe('paused')

    await codex.prompt('fix a typo')
    codex.replied({ ...paidFor(18_000), percent: 1, paid: false })
    codex.goal.status = status
    const sent = ['turn/start', 'thread/goal/set'].map((name) =>
      once(codex.daemon, name).then(() => name),
    )
    codex.stop(1)
    expect([await Promise.race(sent), codex.goal.status]).toEqual([method, after])
  },
)

test.concurrent("a subagent is not held in the user's own turn", async (context) => {
  const codex = standIn(context)
  await codex.resumed()
  await codex.prompt('go on')
  codex.replied(paidFor(3600), codex.subagent.transcript_path)
  expect(await codex.hook({ ...REQUEST, ...codex.subagent })).toMatchObject(SILENT)
})

test.concurrent('a warning is shown once, before the next request', async (context) => {
  const codex = standIn(context)
  await codex.resumed()
  codex.replied({ ...paidFor(3600), percent: 85, paid: false })
  const shown = async () => (await codex.hook(REQUEST)).err
  await context.expect.poll(shown, { timeout: 20_000 }).toMatch('85%')
  expect(await codex.hook(REQUEST)).toMatchObject(SILENT)
})
