import { expect, test } from 'vitest'
import {
  RECAP_DEFAULTS,
  readRecapSettings,
  recapModels,
  recapSettingProblem,
} from '../../core/index.ts'

const named = (name) => ({
  provider: name.split('/')[0],
  model: name.split('/').slice(1).join('/') || undefined,
})
const nameOf = (model) => model && `${model.provider}/${model.model}`

const HAIKU = 'claude/haiku'
const LUNA = 'codex/gpt-6-luna'
const MINIMAX = 'opencode/zen/minimax-m3'
const ROUTED = 'opencode/anthropic/claude-haiku-4-5'
const models = ['claude/opus', HAIKU, 'codex/gpt-6-sol', LUNA, MINIMAX, ROUTED].map(named)

test.each([
  ['its own small model', {}, 'codex/gpt-6-sol', [], [LUNA], HAIKU],
  ['the whole chain', { fallback: true }, 'codex/gpt-6-sol', [], [LUNA, HAIKU, MINIMAX], null],
  ['nothing for a custom provider', {}, 'zai/claude-haiku', [], [], HAIKU],
  ['its own vendor behind a CLI', {}, 'opencode/anthropic/opus', [], [ROUTED], HAIKU],
  ['no other vendor behind a CLI', {}, 'opencode/local/big', [], [], HAIKU],
  ['no vendor for an unknown model', {}, 'opencode', [], [], HAIKU],
  ['metadata models second', {}, 'claude/opus', ['codex/x', HAIKU], [HAIKU, 'codex/x'], LUNA],
  ['a small model for a bare provider', {}, 'zai/glm', ['codex', 'pi/x'], [LUNA], HAIKU],
  ['never the agent’s large model', {}, 'claude/opus', ['claude/opus'], [HAIKU], LUNA],
  ['metadata first', { model: 'metadata' }, LUNA, [MINIMAX], [MINIMAX, HAIKU, LUNA], null],
  [
    'a named model alone',
    { model: 'opencode/a/b', fallback: true },
    LUNA,
    [HAIKU],
    ['opencode/a/b'],
    null,
  ],
  ['a named provider’s small model', { model: 'codex' }, 'claude/opus', [], [LUNA], null],
  ['no model when local', { model: 'local', fallback: true }, LUNA, [HAIKU], [], null],
])('plans %s', (_, settings, agent, metadata, expected, heldBack) => {
  const offer = { models, metadata: metadata.map(named) }
  const plan = recapModels({ ...RECAP_DEFAULTS, ...settings }, offer, named(agent))
  expect(plan.models.map(nameOf)).toEqual(expected)
  expect(nameOf(plan.heldBack)).toBe(heldBack)
})

test.each([
  ['everyTurns', [1, 50], [0, 51, 1.5, 'two', NaN]],
  ['quietSeconds', [0, 3600], [-1, 3601, Infinity]],
  ['startAfter', [1, 50], [0, 51]],
  ['exchanges', [1, 100], [0, 101, null]],
  ['fallback', [true, false], ['false', 1]],
  ['model', ['local', 'claude/opus[1m]', 'opencode/a/b:free'], ['', 'claude/', 'a/--x', 'a b', 3]],
])('checks the field %s', (key, good, bad) => {
  for (const value of good) expect(recapSettingProblem(key, value)).toBeNull()
  for (const value of bad) expect(recapSettingProblem(key, value)).toMatch(/^must be /)
})

test('reading settings keeps the good fields and names the rest', () => {
  expect(readRecapSettings({ exchanges: 0, automatic: true, constructor: 1 })).toEqual({
    settings: { ...RECAP_DEFAULTS, automatic: true },
    problems: [
      'recap.constructor is not a setting',
      'recap.exchanges must be a whole number from 1 to 100',
    ],
  })
  expect(readRecapSettings(undefined)).toEqual({ settings: RECAP_DEFAULTS, problems: [] })
  expect(readRecapSettings({ model: 'other/ spare' }).settings.model).toBe('local')
  expect(readRecapSettings([]).problems).toHaveLength(1)
})
