// Codex is a stand-in here. resume.host.ts runs the real one.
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
