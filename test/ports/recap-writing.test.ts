import { expect, test } from 'vitest'
import { recapLine } from '../../core/index.ts'
import { HAIKU, LUNA, recapWorld } from './recap-world.ts'

const MINUTE = 60_000
const providers = (world) => world.requests.map(({ provider }) => provider)

test('a failure ends in the local recap, and names the model that is held back', async () => {
  const world = recapWorld()
  world.answer = async () => ({ kind: 'not-installed' })
  const view = await world.turn()
  expect(providers(world)).toEqual(['claude'])
  expect(recapLine(view.history[0])).toBe('Recap (local): Request 1. Then: Request 3. Answer 3.')
  expect(view.heldBack).toEqual(LUNA)
  expect(view.notes).toEqual([
    'claude/haiku is not installed. Install its CLI on the PATH, or choose another model.',
    'Falling back to other providers would send the text to codex/gpt-6-luna.',
  ])

  world.settings.fallback = true
  expect((await world.recapper.view('a')).heldBack).toBeNull()
  await world.recapper.generate('a')
  expect(providers(world)).toEqual(['claude', 'claude', 'codex'])
})

test.each([
  ['failed', async () => Promise.reject(new Error('no'))],
  ['unreadable', async () => ({ kind: 'reply', text: ' ' })],
  ['timed-out', () => new Promise(() => {})],
])('a model that has %s is followed by the next', async (kind, fault) => {
  const world = recapWorld({ fallback: true })
  const { answer } = world
  world.answer = ({ provider }) => (provider === 'claude' ? fault() : answer())
  await world.turn()
  await world.clock.advance(2 * MINUTE)
  expect(world.lines[0].recap).toMatchObject({ writer: LUNA, setbacks: [{ model: HAIKU, kind }] })
})

test('withdrawing the fallback applies to a recap under way', async () => {
  const world = recapWorld({ fallback: true })
  world.answer = async () => {
    world.settings.fallback = false
    return { kind: 'failed' }
  }
  await world.turn()
  expect(providers(world)).toEqual(['claude'])
})

test('an unusable CLI rests ten minutes for all agents, unless a request revives it', async () => {
  const world = recapWorld({ quietSeconds: 0 })
  const { answer } = world
  world.answer = async () => ({ kind: 'not-logged-in' })
  await world.turn('a')
  await world.clock.advance(10 * MINUTE - 1)
  expect((await world.turn('b')).notes[0]).toContain('is not logged in')
  expect(world.requests).toHaveLength(1)
  await world.clock.advance(1)
  await world.turn('b')
  expect(world.requests).toHaveLength(2)

  world.answer = answer
  await world.clock.advance(1)
  await world.recapper.generate('a')
  expect((await world.turn('b')).history[0].writer).toEqual(HAIKU)
})

test.each([
  [89, HAIKU],
  [90, null],
])('at %d percent usage an automatic recap is by %o', async (claude, writer) => {
  const world = recapWorld()
  const windows = [{ minutes: 300, models: '', usedPercent: claude, resetsAt: null }]
  const route = { ...HAIKU, account: 'me' }
  world.offer.accounts = { claude: 'me' }
  world.usage = [{ kind: 'usage', route, at: world.clock.now(), windows, paid: false }]
  expect((await world.turn()).history[0].writer).toEqual(writer)
  expect((await world.recapper.generate('a')).history[0].writer).toEqual(HAIKU)
})

test('the agent’s folder is checked unless the user named the model', async () => {
  const world = recapWorld()
  world.agent.cwd = '/project'
  await world.turn()
  world.settings.model = 'claude/haiku'
  await world.turn()
  expect(world.requests.map(({ cwd }) => cwd)).toEqual(['/project', undefined])
})

test('the away note leads the line, and is not sent', async () => {
  const world = recapWorld()
  const now = world.clock.now()
  world.agent.away = [{ stoppedAt: now - 120 * MINUTE, cause: 'limit', wentOnAt: now - MINUTE }]
  expect(recapLine((await world.turn()).history[0])).toBe(
    'Recap: While you were away: stopped at 10:00 on a usage limit; resumed at 11:59; finished at 12:00. Recap 1.',
  )
  expect(world.requests[0].prompt).not.toContain('away')
})

test('an empty conversation costs nothing', async () => {
  const world = recapWorld()
  world.agent.items = []
  expect((await world.recapper.generate('a')).history).toMatchObject([{ writer: null }])
  expect(world.requests).toEqual([])
})

test.each([
  ['settings', 'failed'],
  ['conversation', 'failed'],
  ['models', 'idle'],
  ['onRecap', 'idle'],
  ['onChange', 'idle'],
])('a host whose %s throws leaves the status %s', async (member, kind) => {
  const world = recapWorld()
  world.host[member] = () => {
    throw new Error('broken')
  }
  expect((await world.turn()).status.kind).toBe(kind)
  expect((await world.recapper.generate('a')).status.kind).toBe(kind)
})
