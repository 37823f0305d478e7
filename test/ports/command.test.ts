import { expect, test } from 'vitest'
import { fakeClock } from '../../adapters/node/testing.ts'
import { defaultRecapSettings, defaultResumeSettings } from '../../core/index.ts'
import { autoresumeReply, recapReply } from '../../ports/host.ts'
import { createTurnkeeper } from '../../ports/public.ts'

const route = { account: 'me', provider: 'claude', model: 'opus' }

/** Types each line at an agent that is waiting for a limit. Resolves to the replies. */
async function replies(lines, more) {
  const clock = fakeClock()
  const settings = { ...defaultResumeSettings, automatic: true }
  const host = { look: async () => ({ status: 'idle', since: 'nothing' }), send: async () => {} }
  const engine = createTurnkeeper({ clock, host, settings: () => settings })
  const outcome = { kind: 'failed', failure: { text: 'Usage limit reached. Try again in 3600s.' } }
  await engine.turnEnded('x', '1', route, { items: [], outcome, endedAt: clock.now(), zone: 'UTC' })
  const windows = [{ minutes: 10_080, models: '', usedPercent: 31.5, resetsAt: null }]
  await engine.quota.learn([{ kind: 'usage', route, at: clock.now(), windows, paid: false }])
  const said = []
  for (const line of lines)
    said.push(await autoresumeReply(line, { engine, agent: 'x', clock, settings, ...more }))
  return said.map((reply) => reply?.replace(/^autoresume · /, '') ?? null)
}

test.for([
  [[' '], ['enabled · waiting · claude · resume 13:00 · in 1h 1s']],
  [
    ['Cancel', 'cancel'],
    ['wait cancelled', 'nothing pending'],
  ],
  [
    ['off', 'status', 'on'],
    ['disabled for this session', 'disabled (session) · idle', 'enabled for this session'],
  ],
  [
    ['now', 'now', 'at 8'],
    [null, 'nothing to resume', 'nothing to resume'],
  ],
  [
    ['at 8 pm', ''],
    [null, 'enabled · waiting · claude · resume 20:00 · in 8h'],
  ],
  [['at dawn'], [expect.stringContaining('name a time of day')]],
  [
    ['cancel it', 'handover'],
    Array(2).fill('Usage: /autoresume [status|cancel|off|on|now|at TIME]'),
  ],
])('/autoresume %j', async ([lines, said]) => {
  expect(await replies(lines)).toEqual(said)
})

test('a host adds its windows, its obstacles and a handover', async () => {
  const more = {
    route: () => route,
    obstacle: async () => 'busy',
    handover: async (model) => model,
  }
  expect(await replies(['', 'now', 'at 8', 'handover a/b'], more)).toEqual([
    expect.stringMatching(/\nclaude · weekly 31%$/),
    'busy',
    'busy',
    'a/b',
  ])
})

test.for([
  ['open', ['continuing', 'continuing']],
  ['completed', ['nothing to resume', 'nothing to resume']],
])('with no stop known, `now` judges the last turn: %s', async ([kind, said]) => {
  const items = [{ kind: 'assistant', text: 'So far, so good.' }]
  const turn = { items, outcome: { kind }, endedAt: fakeClock().now(), zone: 'UTC' }
  const lastTurn = async () => ({ id: '2', route, turn })
  const more = { agent: 'y', lastTurn, now: async () => 'continuing' }
  expect(await replies(['now', 'now'], more)).toEqual(said)
})

test('/recap asks a model only when nothing follows it', async () => {
  const [clock, asked] = [fakeClock(), []]
  const items = [
    { kind: 'user', text: 'Fix the tests' },
    { kind: 'assistant', text: 'All pass now.' },
  ]
  const recaps = {
    settings: () => defaultRecapSettings,
    conversation: async () => ({ ...route, items }),
    models: async () => ({ models: [{ provider: 'claude', model: 'haiku' }] }),
    complete: async (request) => (asked.push(request), { kind: 'reply', text: 'The tests pass.' }),
  }
  const engine = createTurnkeeper({ clock, host: {}, settings: () => ({}), recaps })
  const type = (typed) => recapReply(typed, { engine, agent: 'x', clock })
  expect(await type('history')).toBe('No recaps yet. /recap writes one.')
  expect(await type('locla')).toBe('Usage: /recap [local|history]')
  expect(await type(' Local ')).toMatch(/^Recap \(local\): .*All pass now/)
  expect(asked).toEqual([])
  expect(await type('')).toBe('Recap: The tests pass.')
  expect(await type('history')).toMatch(/12:00 · Recap: The tests pass.$/)

  const own = {
    ...{ engine, agent: 'x', clock },
    recapLine: ({ summary }) => `<${summary}>`,
    writeRecap: async ({ local }) => `local: ${local}`,
  }
  expect(await recapReply('history', own)).toMatch(/12:00 · <The tests pass.>$/)
  expect(await recapReply('LOCAL', own)).toBe('local: true')
  expect(await recapReply('locla', own)).toMatch(/^Usage/)
  expect(asked).toHaveLength(1)
})
