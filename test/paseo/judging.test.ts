import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { DAY, DUE, HOUR, MINUTE, NOON, SECOND } from './scene.ts'
import { AUTOMATIC, edits, LIMIT, says, scene } from './scene.ts'

const RENEWS = ['Resume', 'Handover']
const EITHER = ['Continue', 'Handover']

const ENDINGS = {
  'a limit that fails the turn': [RENEWS, (agent) => agent.fail(LIMIT)],
  'a limit as the last reply': [RENEWS, (agent) => agent.finish(says(LIMIT))],
  'a limit with no time': [EITHER, (agent) => agent.fail("You've hit your usage limit.")],
  'spent credit': [EITHER, (agent) => agent.fail('Credit balance is too low')],
  'a silent turn': [EITHER, (agent) => agent.finish()],
  'an overload': [['Continue'], (agent) => agent.fail('API Error: 529 Overloaded')],
  'work after the last words': [['Continue'], (agent) => agent.finish(says('Now:'), edits('a'))],
  'a process that died in a tool': [
    ['Continue'],
    (agent) => {
      agent.write(edits('a', 'canceled'))
      agent.fail('process exited with code 137')
    },
  ],
  'a finished turn': [
    [],
    (agent) => agent.finish(edits('a'), says('Done.'), { type: 'todo' }, { type: 'novel' }),
  ],
  'a reply about a limit': [
    [],
    (agent) => agent.finish(says(`The log says “${LIMIT}”, so I fixed the parser.`)),
  ],
  'an interruption': [[], (agent) => agent.interrupt()],
  'a refused login': [[], (agent) => agent.fail('401 Invalid API key')],
  'a pending permission': [
    [],
    (agent) => {
      agent.change({ pendingPermissions: [{ id: 'p', kind: 'tool' }] })
      agent.finish(edits('a', 'running'))
    },
  ],
}

test.for(Object.keys(ENDINGS))('%s has the same pills live and after a restart', async (name) => {
  const [pills, end] = ENDINGS[name]
  const { daemon, connect, working } = await scene()
  const app = await connect()
  const agent = await working()
  end(agent)
  await daemon.pass(SECOND)
  expect(app.labels(agent)).toEqual(pills)

  await daemon.restart()
  agent.open()
  await daemon.pass(SECOND)
  expect([app.labels(agent), (await connect()).labels(agent)]).toEqual([pills, pills])
  expect(daemon.log).toEqual([])
})

test('a turn cut off by a restart is listed with no agent woken, and never continued unasked', async () => {
  const { daemon, connect, working } = await scene(AUTOMATIC)
  const app = await connect()
  const [agent, other] = [await working(), await working()]
  agent.write(edits('cart.ts', 'running'))
  await daemon.restart()
  await daemon.pass(MINUTE)
  expect([agent.snapshot.status, app.labels(agent)]).toEqual(['closed', ['Continue']])

  agent.open()
  await daemon.pass(HOUR)
  expect(app.pillsOf(agent)).toMatchObject([{ label: 'Continue', icon: 'StepForward' }])
  expect([agent.received, other.snapshot.status]).toEqual([[], 'closed'])
  await app.press(agent, 'Continue')
  expect(agent.received[0].text).toMatch(/Review the conversation and the state of the workspace/)
})

test('an agent that is closed in mid-turn is offered Continue, and is not reopened', async () => {
  const { daemon, connect, working } = await scene()
  const app = await connect()
  const agent = await working()
  agent.close()
  await daemon.pass(10 * SECOND)
  expect([agent.snapshot.status, app.labels(agent)]).toEqual(['closed', ['Continue']])
})

test('a limit met while the plugin was off is read against its own day', async () => {
  const { daemon, connect, limited } = await scene(AUTOMATIC)
  await daemon.disable()
  const agent = await limited({ provider: 'gemini' })
  await daemon.restart({ downtime: 4 * HOUR, keepsError: true })
  const app = await connect()
  agent.open()
  await daemon.pass(MINUTE)
  expect(app.pillsOf(agent)[0]).toMatchObject({ label: 'Continue', title: 'Usage limit reached' })
  expect(agent.received).toEqual([])
})

const window = (id, usedPct, resetsIn) => ({
  id,
  usedPct,
  resetsAt: new Date(NOON + resetsIn).toISOString(),
})
const claude = (...windows) => ({ providerId: 'claude', status: 'available', windows })
const WEEKLY = claude(window('five_hour', 100, HOUR), window('weekly', 100, 3 * DAY))

const USAGE = {
  'a weekly limit behind the 5-hour one': [DUE - HOUR + 3 * DAY, { usage: [WEEKLY] }],
  'a full week of this model': [
    DUE - HOUR + DAY,
    { usage: [claude(window('weekly_model_opus', 100, DAY))] },
  ],
  'a full week of another model': [
    DUE,
    { usage: [claude(window('weekly_model_sonnet', 100, DAY))] },
  ],
  'a week with room': [DUE, { usage: [claude(window('weekly', 99, DAY))] }],
  'two accounts': [DUE, { usage: [WEEKLY, claude()] }],
  'a login of its own': [
    DUE,
    { usage: [WEEKLY], config: { providers: { claude: { env: { CLAUDE_CONFIG_DIR: '/none' } } } } },
  ],
  'an odd report': [DUE, { usage: [null, claude({ usedPct: 100, resetsAt: 'soon' }, 7)] }],
  'usage turned off': [DUE, {}, () => Promise.reject(new Error('Usage is off'))],
  'a report that never comes': [DUE, {}, () => new Promise(() => {})],
}

test.for(Object.keys(USAGE))('the wait, given %s', async (name) => {
  const [due, host, listUsage] = USAGE[name]
  const { daemon, limited } = await scene(AUTOMATIC)
  Object.assign(daemon, host).faults.listUsage = listUsage
  const agent = await limited()
  await daemon.pass(10 * SECOND)
  expect(agent.rows.findLast(({ item }) => item.data?.at).item.data.at).toBe(due)
})

const SESSION = '0b1c2d3e-0000-4000-8000-00000000abcd'
const RESET = (NOON + 5 * HOUR) / 1000

const TRANSCRIPTS = {
  claude: [
    `projects/-shop/${SESSION}.jsonl`,
    'CLAUDE_CONFIG_DIR',
    [
      { type: 'user', sessionId: SESSION, message: { role: 'user', content: 'Fix it' } },
      {
        ...{ type: 'assistant', sessionId: SESSION, isApiErrorMessage: true, error: 'rate_limit' },
        message: { role: 'assistant', content: [{ type: 'text', text: "You've hit your limit" }] },
        quotaLimits: { status: 'rejected', resetsAt: RESET },
      },
    ],
  ],
  codex: [
    `sessions/2027/01/04/rollout-12-${SESSION}.jsonl`,
    'CODEX_HOME',
    [
      { type: 'task_started' },
      { type: 'user_message', message: 'Fix it' },
      { type: 'token_count', rate_limits: { primary: { used_percent: 100, resets_at: RESET } } },
      {
        type: 'task_complete',
        error: {
          message: "You've hit your usage limit.",
          codex_error_info: 'usage_limit_exceeded',
        },
      },
    ].map((payload) => ({ type: 'event_msg', payload })),
  ],
}

/** A custom provider's agent, whose transcript says at `at` that it met a limit. */
async function recorded(family, at) {
  const [name, variable, records] = TRANSCRIPTS[family]
  const world = await scene(AUTOMATIC)
  const root = path.join(world.daemon.home, 'work-login')
  const timestamp = new Date(at).toISOString()
  mkdirSync(path.dirname(path.join(root, name)), { recursive: true })
  writeFileSync(
    path.join(root, name),
    records.map((record) => `${JSON.stringify({ ...record, timestamp })}\n`).join(''),
  )
  world.daemon.config.providers.work = { extends: family, env: { [variable]: root } }
  return {
    ...world,
    agent: await world.working({ provider: 'work', persistence: { sessionId: SESSION } }),
  }
}

test.for(['claude', 'codex'])(
  '%s’s transcript gives the reset that Paseo drops',
  async (family) => {
    const { daemon, agent } = await recorded(family, NOON + SECOND)
    agent.fail("You've hit your usage limit.")
    await daemon.pass(SECOND)
    expect(agent.rows.at(-1).item.data.at).toBe(RESET * 1000 + 2 * MINUTE)
  },
)

test.for([
  ['this turn', NOON + SECOND, RENEWS],
  ['an earlier turn', NOON - MINUTE, ['Continue']],
])('after a restart, a transcript of %s', async ([, at, pills]) => {
  const { daemon, connect, agent } = await recorded('claude', at)
  await daemon.restart()
  agent.open()
  const app = await connect()
  await daemon.pass(SECOND)
  expect(app.labels(agent)).toEqual(pills)
})
