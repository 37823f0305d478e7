import { describe, expect, test } from 'vitest'
import {
  defaultResumeSettings,
  localRecap,
  questionOf,
  recapLine,
  taskOf,
} from '../../core/index.ts'

const NOW = Date.UTC(2027, 0, 4, 12)
const user = (text) => ({ kind: 'user', text })
const agent = (text) => ({ kind: 'assistant', text })
const tool = (status, files) => ({ kind: 'tool', name: 'edit', status, files })
const todos = (...statuses) => ({
  kind: 'todos',
  todos: statuses.map((status, index) => ({ text: `Step ${index + 1}`, status })),
})
const ASK = user('Migrate auth to tokens')
const OURS = user(defaultResumeSettings.templates.resuming)
const recapOf = (items, rest) => localRecap({ provider: 'claude', items, ...rest }, NOW, 'UTC')

describe('the task', () => {
  test.for([
    ['ok, can you update the Go version?', 'Update the Go version.'],
    [
      'Implement the following plan:\n\n# Plan: Chain git hooks\n\nText',
      'Implement the plan: Chain git hooks.',
    ],
    ['# Chain the git hooks\n\nText', 'Chain the git hooks.'],
    ['/review-pr 12', 'Run /review-pr 12.'],
    ['<ide_selection>x = 1</ide_selection>\nRename the `a_b_c` helper', 'Rename the a_b_c helper.'],
    [
      'The cache grows for ever. It is a map. Please bound its size.',
      'The cache grows for ever. Bound its size.',
    ],
    ['Explain the crash\n```\npanic: nil\n```', 'Explain the crash.'],
    ['修复登录页面的错误。', '修复登录页面的错误。'],
  ])('of %j', ([text, task]) => expect(taskOf({ items: [user(text)] })).toBe(task))

  test.for([
    'yes',
    'Yes, please go ahead!',
    '2',
    '/compact',
    '继续',
    'はい、お願いします',
    'да',
    OURS.text,
  ])('outlasts nine of %j', (text) =>
    expect(taskOf({ items: [ASK, ...Array(9).fill(user(text))] })).toBe(`${ASK.text}.`),
  )

  test('names the work that a follow-up leans on, or else the title', () => {
    const items = [user('commit and push')]
    expect(taskOf({ items: [ASK, ...items] })).toBe(`${ASK.text}. Then: Commit and push.`)
    expect(taskOf({ items, title: 'Login' })).toBe('Login. Then: Commit and push.')
    expect(taskOf({ items: [ASK, user('fix the login bug')] })).toBe('Fix the login bug.')
    expect(taskOf({ items: [] })).toBe('')
  })
})

describe('the closing question', () => {
  test.for([
    ['Done.\n\n**Ready to commit?**', 'Ready to commit?'],
    ['Shall I push? It takes a minute.', 'Shall I push?'],
    ['Keep it? Or drop it?', 'Keep it? Or drop it?'],
    ['Which do you prefer?\n1. A map\n2. A list', 'Which do you prefer?'],
    ['Would you like me to:\n1. Push it\n2. Wait?', 'Would you like me to: Push it; Wait?'],
    ['已修复。需要提交吗？', '需要提交吗？'],
    ['Why did it fail? The path was wrong.', null],
    ['Use this:\n```\nok ? a : b?\n```', null],
  ])('of %j', ([text, question]) => expect(questionOf([agent(text)])).toBe(question))

  test('is over once the user or more work follows it', () => {
    for (const later of [user('yes'), tool('completed')])
      expect(questionOf([agent('Push?'), later])).toBeNull()
  })
})

describe('the local recap', () => {
  test.for([
    ['Perfect! It works.\n```js\ncode\n```', 'It works.', null],
    ['Done.', 'Done.', null],
    [
      "Here's a summary:\n## Changes\n- One\n- Two\n- Three\n- Four",
      'One; Two; Three; and 1 more.',
      null,
    ],
    ['I added:\n- a [link](http://x)\n- *tests*\n\nPush?', 'I added: a link; tests.', 'Push?'],
    ['```\ncode\n```', 'The reply is a block of code.', null],
    ['Moved.\n## Next steps\n1. Set the key', 'Moved.', 'Set the key.'],
    [
      `${'So '.repeat(24)}on. More here. All tests pass.`,
      `${'So '.repeat(24)}on. All tests pass.`,
      null,
    ],
  ])('of the reply %j', ([text, outcome, next]) => {
    expect(recapOf([ASK, agent(text)])).toEqual({ summary: `${ASK.text}. ${outcome}`, next })
  })

  const stop = { kind: 'limit', rule: 'usage', window: 'weekly', reset: { at: NOW + 3_600_000 } }
  test.for([
    [{ ending: { kind: 'stopped', stop, at: NOW } }, 'Stopped on the weekly limit until 13:00'],
    [{ ending: { kind: 'interrupted', at: NOW } }, 'Interrupted before it finished'],
    [{ running: true }, 'Still working'],
    [{ awaitingUser: true }, 'Waiting for your answer'],
    [{}, 'Cut off before it finished'],
  ])('opens with the state, given %j', ([known, state]) => {
    const work = [agent('Starting.'), todos('completed', 'pending'), tool('failed')]
    expect(recapOf([ASK, ...work], known)).toEqual({
      summary: `${state}. ${ASK.text}. Last said: Starting. 1 of 2 to-dos done. 1 tool call, 1 failed.`,
      next: 'Step 2',
    })
  })

  test('takes a limit that was printed as a reply for the state', () => {
    const { summary } = recapOf([ASK, agent("You've hit your limit · resets 3pm (UTC)")])
    expect(summary).toMatch(/^Stopped on .*limit\. Migrate auth to tokens\.$/)
  })

  test('makes no Next of a to-do that was left behind', () => {
    const list = todos('pending')
    expect(recapOf([ASK, list, agent('Paused.')]).next).toBe('Step 1')
    expect(recapOf([list, ASK, agent('Done.')]).next).toBeNull()
    expect(recapOf([ASK, list, tool('completed'), agent('Done.')]).next).toBeNull()
  })

  test('of nothing says so', () => {
    expect(recapOf([])).toEqual({ summary: 'Nothing has been asked yet.', next: null })
  })

  test.for([
    ['word ', (line) => line.split(' ').length, 60],
    ['修复', (line) => line.match(/\p{sc=Han}/gu).length, 120],
  ])('of endless %j stays short', ([word, size, most]) => {
    const long = word.repeat(300)
    const items = [user(long), todos('pending'), agent(`${long}\n\nDo you want ${long}?`)]
    const line = recapLine({ ...recapOf(items, { awaitingUser: true }), writer: null })
    expect(size(line)).toBeLessThanOrEqual(most)
    expect(line).toContain('Next: Do you want')
  })
})
