import { expect, test } from 'vitest'
import { keptRecaps } from '../../core/index.ts'

test('repeated local recaps of one turn do not push out one that a model wrote', () => {
  const local = { at: 1, turn: '1', summary: 'Local.', writer: null }
  const written = { ...local, writer: { provider: 'claude', model: 'haiku' } }
  const earlier = { ...local, turn: '0' }
  expect(keptRecaps([...Array(5).fill(local), earlier, written, written], 1)).toEqual([
    local,
    earlier,
    written,
    written,
  ])
})
