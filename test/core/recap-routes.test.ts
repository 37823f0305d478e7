import { expect, test } from 'vitest'
import { defaultRecapSettings, recapRoutes } from '../../core/index.ts'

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
