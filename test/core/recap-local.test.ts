import { expect, test } from 'vitest'
import { localRecap } from '../../core/index.ts'

const user = (text) => ({ kind: 'user', text })
const tool = (status, files) => ({ kind: 'tool', name: 'edit', status, files })
const todos = (...statuses) => ({
  kind: 'todos',
  todos: statuses.map((status, index) => ({ text: `Step ${index + 1}`, status })),
})

test.for([
  ['an empty chat', [], 'Nothing has been asked yet.', null],
  ['a question', [user('Why?'), { kind: 'assistant', text: 'So.' }], 'Last request: Why?', null],
  ['a request of two sentences', [user('Stop. Think')], 'Last request: Stop. Think.', null],
  ['a call that changed nothing', [tool('completed')], 'Last turn: 1 tool call.', null],
  ['one that wrote', [tool('completed', ['a'])], 'Last turn: 1 tool call, 1 file changed.', null],
  ['work before the request', [tool('failed'), user('Go')], 'Last request: Go.', null],
  ['a waiting to-do', [todos('completed', 'pending')], '1 of 2 to-dos done.', 'Step 2'],
  ['a newer list', [todos('pending'), todos('completed')], '1 of 1 to-do done.', null],
])('the local recap of %s', ([, items, summary, next]) => {
  expect(localRecap({ provider: 'claude', items })).toEqual({ summary, next })
})

test.for([
  ['is whole at 160 characters', `${'a'.repeat(159)}.`, `${'a'.repeat(159)}.`],
  ['is cut beyond that', `${'a'.repeat(158)} bc`, `${'a'.repeat(158)}…`],
  ['is never cut inside a character', `${'a'.repeat(158)}😀b`, `${'a'.repeat(158)}…`],
  ['is one line', ' a \n\n b. ', 'a b.'],
])('the last request %s', ([, text, shown]) => {
  expect(localRecap({ items: [user(text)] }).summary).toBe(`Last request: ${shown}`)
})
