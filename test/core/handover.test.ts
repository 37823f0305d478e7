import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { handoverBrief, handoverTargets } from '../../core/index.ts'

const named = (...ids) => ids.map((id) => ({ id, label: id }))

const MODES = {
  claude: named('plan', 'default', 'acceptEdits', 'auto', 'bypassPermissions'),
  codex: named('auto', 'auto-review', 'full-access'),
  copilot: named('https://acp.example/modes#agent', 'https://acp.example/modes#plan', 'allow-all'),
  gemini: named('default', 'autoEdit', 'yolo'),
  pi: [],
}

const offer = (id, model = {}) => ({
  ...{ id, label: id, family: id, modes: MODES[id] ?? [], defaultMode: MODES[id]?.[1]?.id },
  models: [{ id: 'model', exhausted: false, efforts: [], ...model }],
})

test.for([
  ['codex', 'auto-review', 'claude', 'auto', false],
  ['codex', 'auto', 'claude', 'acceptEdits', false],
  ['claude', 'bypassPermissions', 'codex', 'full-access', false],
  ['claude', 'auto', 'gemini', 'autoEdit', false],
  ['claude', 'plan', 'copilot', 'https://acp.example/modes#plan', false],
  ['claude', 'plan', 'codex', 'auto', true],
  ['claude', 'auto', 'pi', null, true],
  ['pi', null, 'codex', 'full-access', false],
  ['stranger', 'auto', 'codex', 'auto-review', true],
])('%s in %s becomes %s in %s (asks first: %s)', ([family, id, to, mode, asks]) => {
  const [target] = handoverTargets({ provider: 'custom', family, mode: id && { id } }, [offer(to)])
  expect([target.mode, target.widening.includes(mode)]).toEqual([mode, asks])
})

test.for([
  ['max', ['low', 'xhigh', 'high'], 'xhigh'],
  ['medium', ['high', 'low'], 'low'],
  ['off', ['low', 'none'], 'none'],
  ['deep', ['low', 'deep'], 'deep'],
  [undefined, ['low', 'high'], 'high'],
  ['high', [], null],
])('effort %s among %j becomes %s', ([effort, efforts, matched]) => {
  const offers = [offer('codex', { efforts: named(...efforts), defaultEffort: 'high' })]
  expect(handoverTargets({ mode: null, effort }, offers)[0].models[0].effort).toBe(matched)
})

test('the other providers are ranked by preference, with the exhausted last', () => {
  const offers = ['pi', 'gemini', 'claude', 'cursor'].map((id) => offer(id))
  const targets = handoverTargets({ provider: 'claude', mode: null }, [
    offer('codex', { exhausted: true }),
    ...offers,
  ])
  expect(targets.map(({ id }) => id)).toEqual(['cursor', 'gemini', 'pi', 'codex'])
})

const user = (text) => ({ kind: 'user', text })

test('a brief quotes the user, and lists what is open and what was touched', () => {
  const todos = [
    { text: 'Read', status: 'completed' },
    { text: 'Test', status: 'pending' },
  ]
  const brief = handoverBrief({
    provider: 'claude',
    items: [
      user('Build a cart:\n  - fast'),
      { kind: 'assistant', text: 'Gladly.' },
      { kind: 'tool', files: ['a.ts', 'b.ts', 'a.ts'] },
      user('Use cents'),
      { kind: 'todos', todos },
      user('Now ship it'),
    ],
    recap: { summary: 'The cart works.', next: 'Ship it.' },
    commands: ['show chat'],
  })
  expect(brief.split('\n\n## ').slice(1)).toEqual([
    'The first request\nBuild a cart:\n  - fast',
    'Later messages from the user\nUse cents',
    'The request that it did not finish\nNow ship it',
    'Latest recap\nThe cart works. Next: Ship it.',
    'Open to-dos\n- Test',
    'Files touched, latest first\n- a.ts\n- b.ts',
    'To read the whole chat\n- show chat',
  ])
})

test('a brief of any chat fits 8,000 characters, keeps its commands, and cuts no secret in half', () => {
  const text = fc
    .nat(9000)
    .map((length) => `${'x'.repeat(length >> (length % 8))} ghp_${'a1'.repeat(18)}`)
  const texts = fc.array(text, { maxLength: 12 })
  let full = 0
  fc.assert(
    fc.property(texts, texts, text, (messages, files, summary) => {
      const todos = files.map((text) => ({ text, status: 'pending' }))
      const items = [...messages.map(user), { kind: 'tool', files }, { kind: 'todos', todos }]
      const brief = handoverBrief({
        provider: summary,
        items,
        recap: { summary },
        commands: ['show'],
      })
      expect(brief.length).toBeLessThanOrEqual(8000)
      expect(brief).toMatch(/- show$/)
      expect(brief).not.toContain('ghp_')
      if (brief.length > 7900) full++
    }),
    { seed: 1, numRuns: 300 },
  )
  expect(full).toBeGreaterThan(10)
})
