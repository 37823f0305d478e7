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

const ROOMY = JSON.stringify({ payload: { type: 'token_count', used_percent: 1 } })

test.concurrent.for([
  ['has room in each window', false, 90, [[[89.5, 20]]]],
  ['has no windows', false, 100, [[[]]]],
  ['follows a reset', false, 100, [[[100]], [[2]]]],
  ['reaches the reserve in its second window', true, 90, [[[5]], [[5, 90]]]],
  ['may have been paid for', true, 100, [[[100]], [[]]]],
  ['is followed by output that looks like room', true, 100, [[[100], ROOMY]]],
  ['is buried under long output', true, 100, [[[100], 'x'.repeat(200_000)]]],
  ['has room, though the watcher wants every request', true, 0, [[[0]]]],
])(
  'after a reply that %s, the watcher is asked: %s',
  async ([, isAsked, from, replies], context) => {
    const codex = standIn(context)
    for (const reply of replies) codex.replied(...reply)
    codex.askForRequests(from)
    expect(await codex.hook({ hook_event_name: 'PreModelRequest' })).toMatchObject(SILENT)
    // A hook that asks, and finds no watcher, removes its request.
    expect(codex.isAsking()).toBe(!isAsked)
  },
)
