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
