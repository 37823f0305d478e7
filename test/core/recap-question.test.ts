// What an agent's last message leaves to the user.
import { describe, expect, test } from 'vitest'
import { sentencesOf } from '../../core/recap/markdown.ts'
import { closingOf, questionOf } from '../../core/recap/question.ts'

const user = (text) => ({ kind: 'user', text })
const agent = (text) => ({ kind: 'assistant', text })

describe('the closing question', () => {
  test.for([
    ['Done.\n\n**Ready to commit?**', 'Ready to commit?'],
    ['Shall I push? It takes a minute.', 'Shall I push?'],
    ['Keep it? Or drop it?', 'Keep it? Or drop it?'],
    ['Which do you prefer?\n1. A map\n2. A list', 'Which do you prefer? (A map; A list)'],
    ['Would you like me to:\n1. Push it\n2. Wait?', 'Would you like me to: Push it; Wait?'],
    ['已修复。需要提交吗？', '需要提交吗？'],
    ['Why did it fail? The path was wrong.', null],
    ['Use this:\n```\nok ? a : b?\n```', null],
    ['- Keep the map?', 'Keep the map?'],
  ])('of %j', ([text, question]) => expect(questionOf([agent(text)])).toBe(question))

  test('is over once the user or more work follows it', () => {
    for (const later of [user('yes'), { kind: 'tool', name: 'edit', status: 'completed' }])
      expect(questionOf([agent('Push?'), later])).toBeNull()
  })

  test.for([
    ['an empty message', agent(' \n')],
    [
      'a tool that asks it',
      { kind: 'tool', name: 'AskUserQuestion', status: 'running', asks: true },
    ],
    ['a to-do list', { kind: 'todos', todos: [] }],
    ['an error', { kind: 'error', text: 'A hook failed' }],
  ])('still stands after %s', ([, later]) =>
    expect(questionOf([agent('Push?'), later])).toBe('Push?'),
  )
})

describe('what is left to the user', () => {
  const leftBy = (message) => {
    const { report, question, suggestion } = closingOf(sentencesOf(`It is in.\n${message}`))
    return [report.length, question, suggestion]
  }

  test.for([
    ['Just let me know if it helps.'],
    ['Tell me if it helps.'],
    ['If you’d like, I can push.'],
    ['You will still need to restart.'],
    ['You can now log in.'],
    ['Next step: push it', 'push it.'],
    ['## Next steps\n1. Push it\n2. Tag it', 'Push it.'],
    ['Some manual setup is left:\n- Add the key', 'Add the key.'],
    ['You should run:\n- The tests\n- The lint', 'You should run: The tests; The lint.'],
    ['If you want, I can push.'],
    ["You'll need to restart."],
    ['Next, push it', 'push it.'],
    ['## Next step\n1. Push it', 'Push it.'],
    ['Next steps:\n  1. Push it\n  2. Tag it', 'Push it.'],
    ['Please do this next: push it.'],
  ])('is a suggestion in %j', ([message, suggestion = message]) => {
    expect(leftBy(message)).toEqual([1, null, suggestion])
  })

  test.for([
    ['(Shall I push?)'],
    ['続けますか。'],
    ['Ready? Let me know.', 'Ready?'],
    ['## Which do you want?\n- A map', 'Which do you want?'],
    ['Should we:\n- Push, or\n- Wait.', 'Should we: Push; Wait?'],
    ['- Keep the map?\n- Drop the list?', 'Keep the map? Drop the list?'],
    ['続けますか'],
    ['## Ready to merge?', 'Ready to merge?'],
    [
      'Which of these do you want:\n- A map. It is quick.\n  - And small\n- A list',
      'Which of these do you want: A map; A list?',
    ],
    ['Should we:\n- Tag v1.2 or\n- Push or pull', 'Should we: Tag v1.2; Push or pull?'],
    ['Would you like me to:\n- Push?\n- Wait?\nLet me know.', 'Would you like me to: Push; Wait?'],
    ['- Keep the map? Or drop it?', 'Keep the map? Or drop it?'],
    ['Which do you prefer?\n- A map\n- A list', 'Which do you prefer? (A map; A list)'],
    [`Do you see? ${'It goes on and on. '.repeat(7)}`, 'Do you see?'],
  ])('is a question in %j', ([message, question = message]) => {
    expect(leftBy(message)).toEqual([1, question, null])
  })

  test.for([
    'The next steps are plain.',
    'I did as you should expect.',
    '## Why is it slow?\n- The cache',
    `Do you see? ${'It goes on and on. '.repeat(8)}`,
    'I call /users?page=2 now.',
    '「続けますか」と表示します。',
    'I asked myself, should we do these:\n- Push',
    'Should we need it: the map is there.',
    'Why is it slow?\n## Cause\n- The cache',
    '## What do we know?\nThe cache grows.',
    `Do you see?\n${'- A file\n'.repeat(30)}`,
  ])('is nothing in %j', (message) => expect(leftBy(message).slice(1)).toEqual([null, null]))

  test('a long question is cut but keeps its mark, and crowds out an earlier one', () => {
    const long = `Shall I ${'really '.repeat(30)}push?`
    expect(leftBy(`Is it good? ${long}`)).toEqual([
      1,
      `Shall I ${'really '.repeat(23)}really…?`,
      null,
    ])
  })

  test('the options of a question or a step are not the lists of the report', () => {
    expect(leftBy('- Logs\nShould we:\n- Push\n- Wait')).toEqual([
      2,
      'Should we: Push; Wait?',
      null,
    ])
    expect(leftBy('- Logs\nYou should run:\n- The lint')).toEqual([
      2,
      null,
      'You should run: The lint.',
    ])
  })

  test('a question that was answered is not asked, though an offer follows', () => {
    expect(leftBy('Why so slow? The cache grows. Let me know.')).toEqual([3, null, 'Let me know.'])
  })

  test('a question in the report’s list is not joined to the closing one', () => {
    expect(leftBy('- Is it cached?\nShall I push?')).toEqual([2, 'Shall I push?', null])
  })

  test('a question after a choice is asked itself', () => {
    expect(leftBy('Should we:\n- Push\n- Wait\nIs the key set?')[1]).toBe('Is the key set?')
  })

  test('long options share the room', () => {
    const option = (verb) =>
      `- ${verb} the store and each one of its callers to the new folder today\n`
    expect(leftBy(`Would you like me to:\n${option('Move')}${option('Copy')}`)[1]).toBe(
      'Would you like me to: Move the store and each one of its callers to…; Copy the store and each one of its callers to…?',
    )
  })

  const asking = (words) => `Shall I ${'really '.repeat(words - 3)}push?`

  test('the answers follow a question only where four words of them fit', () => {
    const answers = '\n- Push now\n- Wait first'
    expect(leftBy(asking(22) + answers)[1]).toBe(`${asking(22)} (Push now; Wait first)`)
    expect(leftBy(asking(23) + answers)[1]).toBe(asking(23))
  })

  test('two questions are kept while they fit, and an alternative never stands alone', () => {
    expect(leftBy(`${asking(23)} Is it good?`)[1]).toBe(`${asking(23)} Is it good?`)
    expect(leftBy(`${asking(23)} Now or next week?`)[1]).toBe('Now or next week?')
    expect(leftBy(`${asking(23)} Or wait a week?`)[1]).toBe(`${asking(23)} Or wait a…?`)
  })
})
