import { expect, test } from 'vitest'
import { defaultRecapSettings, recapRoutes, usageOf } from '../../core/index.ts'

const models = [
  { provider: 'claude', model: 'haiku' },
  { provider: 'opencode', model: 'openai/gpt-6-luna' },
  { provider: 'opencode', model: 'zen/big' },
]

test('a provider or vendor has a route of its own only where its models differ', () => {
  expect(recapRoutes(defaultRecapSettings, { models })).toEqual([
    { agents: 'claude', models: ['claude/haiku'] },
    { agents: 'opencode/openai', models: ['opencode/openai/gpt-6-luna'] },
    { agents: null, models: [] },
  ])
  expect(recapRoutes({ ...defaultRecapSettings, model: 'metadata' }, { models })).toEqual([
    { agents: null, models: ['claude/haiku', 'opencode/openai/gpt-6-luna'] },
  ])
})

test('usage is the fullest open window for all models, of the emptiest account', () => {
  const window = (usedPercent, resetsAt = 200, models = '') => ({ usedPercent, resetsAt, models })
  const accounts = [
    { provider: 'claude', windows: [window(40), window(99, 50), window(98, 200, 'opus')] },
    { provider: 'codex', windows: [window(95)] },
    { provider: 'codex', windows: [window(10), window(20, 0)] },
  ]
  expect(usageOf(accounts, 100)).toEqual({ claude: 40, codex: 20 })
})
