// How the local recap reads an agent's message: its prose, its news, and what it leaves to the user.
import { describe, expect, test } from 'vitest'
import { sentencesOf } from '../../core/recap/markdown.ts'
import { outcomeIn } from '../../core/recap/outcome.ts'
import { closingOf } from '../../core/recap/question.ts'
import { substanceOf } from '../../core/recap/substance.ts'
import { troublesIn } from '../../core/recap/trouble.ts'
import { capitalised, closed, cutTo, wordCount } from '../../core/recap/words.ts'

const textsOf = (message) => sentencesOf(message).map(({ text }) => text)

test.for([
  ['See [the docs](https://x.dev/a) and ![a chart](a.png).', ['See the docs and a chart.']],
  ['>> It is **very** _nearly_ ~~all~~ *done* ✅', ['It is very nearly all done']],
  ['Match src/**/*.ts and a_b_c with 2 * 3 * 4', ['Match src/**/*.ts and a_b_c with 2 * 3 * 4']],
  ['Keep `*a*` and `` _b_ ``', ['Keep *a* and _b_']],
  ['[Image #12] Press <kbd>Esc</kbd><br />now', ['Press Esc now']],
  ['Edit @~/work/app/src/main.ts, not src/a/b.ts', ['Edit main.ts, not src/a/b.ts']],
  [
    'Use a map, e.g. this one. He said "no." Wait... what?',
    ['Use a map, e.g. this one.', 'He said "no."', 'Wait... what?'],
  ],
  ['修好了。他说「好。」然后走了。', ['修好了。', '他说「好。」然后走了。']],
  ['One\r\n  ````md\r\n```\r\ncode\r\n```\r\n````\r\nTwo\rThree', ['One', 'Two', 'Three']],
  ['One\n~~~\ncode\n~~~\n```inline``` stays', ['One', 'inline stays']],
  ['  $ npm test\n  at run (a.js:1)\n},\n├ a\n| a | b |\n---\nOver', ['Over']],
  ['<ide_file path="a">x\ny</ide_file>\n<system-reminder>z</system-reminder> Fix it', ['Fix it']],
])('the prose of %j', ([message, texts]) => expect(textsOf(message)).toEqual(texts))

test.for([
  ['  ### Plan', 'heading', 'Plan'],
  ['**What changed**: ', 'heading', 'What changed:'],
  ['**It works.**', 'text', 'It works.'],
  ['#12 is open', 'text', '#12 is open'],
  ['12)  [x]  Port it', 'item', 'Port it'],
  ['• Port it', 'item', 'Port it'],
  ['a - b', 'text', 'a - b'],
])('the role of %j', ([line, role, text]) => {
  expect(sentencesOf(line)).toEqual([{ role, text, line: 0 }])
})

test('only the ends of a long message are read', () => {
  const lines = Array.from({ length: 200 }, (_, at) => `Line ${at}`)
  expect(textsOf(lines.join('\n\n'))).toEqual([...lines.slice(0, 60), ...lines.slice(-60)])
})

describe('the outcome', () => {
  const NEWS = 'The cache is bounded.'
  const DETAIL = 'I read through the store and each of its callers with care. '.repeat(3)
  const outcomeOf = (message, room = 30, request = '') =>
    outcomeIn(sentencesOf(message), room, { request })

  test.for([
    'All done!',
    'Done.',
    'Good catch -',
    'Good!',
    'Okay,',
    'OK!!',
    'You’re absolutely right.',
    "You're right —",
    "Here's a short summary of the work:\n",
    'Here are changes.',
    'Let me summarise what I did.',
    '## Summary of the changes made\n',
    'Key points:\n',
    'What changed:\n',
    'Result.',
    '## store.ts\n',
  ])('leaves out %j', (opening) => expect(outcomeOf(`${opening} ${NEWS}`)).toBe(NEWS))

  test.for(['Great care went into it.', 'It is done.', 'Files moved to the new folder.'])(
    'keeps %j',
    (text) => expect(outcomeOf(`${text} ${NEWS}`)).toBe(`${text} ${NEWS}`),
  )

  test.for([
    'The test passes.',
    'Linting is clean.',
    'CI is now green.',
    'The build passed.',
    'Pushed to main.',
    'Short answer: no.',
    'TLDR: keep it.',
    'Solution: a lock.',
    'Overall, it holds.',
  ])('finds %j behind the detail', (text) => expect(outcomeOf(DETAIL + text)).toContain(text))

  test.for(['It was pushed aside.', 'My answer: no.', 'Then I stopped.'])(
    'drops a late %j',
    (text) => expect(outcomeOf(DETAIL + text)).not.toContain(text),
  )

  test.for([
    [
      'I changed these:\n- One\n- Two.\n- Three\n- Four\n- Five',
      'I changed these: One; Two; Three; and 2 more.',
    ],
    [
      '- Drew a chart - it shows the flow\n- Cache - bounded\n- Logs',
      'Drew a chart; Cache - bounded; Logs.',
    ],
    [
      '- Moved the store (with every one of its callers)\n- Kept the names (all)',
      'Moved the store; Kept the names (all).',
    ],
    ['- The old cache — now bounded\n  - by a map', 'The old cache — now bounded.'],
    [
      '## Recommendations\n- Add an index\n- Drop the view',
      'Recommendations: Add an index; Drop the view.',
    ],
    ['Notes:\n- Add an index', 'Add an index.'],
    [`${NEWS}\n## Proposed changes to the store\nSplit it.`, `${NEWS} Split it.`],
    [`${NEWS}\n## 2. Added tests for the store`, `${NEWS} 2. Added tests for the store.`],
    [`Summary: ${NEWS}`, NEWS],
    ['Done!', 'Done!'],
    ['', ''],
  ])('of %j', ([message, outcome]) => expect(outcomeOf(message)).toBe(outcome))

  test('of several deeds goes on with the one that the request named', () => {
    const report = `## Added tests for the store\nThey cover saving.\n## Fixed how the cache grows\nIt has a bound.\nNow max_size is read.`
    const deeds = 'Added tests for the store. Fixed how the cache grows.'
    expect(outcomeOf(report, 14)).toBe(`${deeds} They cover saving.`)
    expect(outcomeOf(report, 14, 'Respect max_size')).toBe(`${deeds} Now max_size is read.`)
  })

  test('keeps the part of a long sentence that says the work was checked', () => {
    const long = 'I ran each of the three suites twice over on the new store; all tests pass.'
    expect(outcomeOf(DETAIL + long)).toMatch(/care\. all tests pass\.$/)
  })

  test('keeps the first and the last of several troubles', () => {
    const outcome = outcomeOf(`${DETAIL}The build fails. The lint fails. The deploy failed.`)
    expect(outcome).toMatch(/^I read .* The build fails\. The deploy failed\.$/)
  })
})

describe('trouble', () => {
  const troublesOf = (message) => troublesIn(sentencesOf(message))

  test.for([
    'The install crashed.',
    'It keeps hanging, and is flaky.',
    'The page is still broken.',
    'I still could not reach it.',
    'I was unable to log in.',
    'It does not yet compile.',
    'Search no longer works.',
    'Two errors remain.',
    'That has not been tested.',
    'Unfortunately it is slow.',
    'There is a risk of data loss.',
    '测试失败。',
    'That said, it is slow.',
    'Be aware of the cache.',
    'One catch is the size.',
  ])('is %j', (text) => expect(troublesOf(`It is in. ${text}`)).toEqual([text]))

  test.for([
    'Before: the build failed.',
    'Root cause: the job timed out.',
    'This prevents the job from timing out.',
    'However, see these:',
    'It is, however, quick.',
    'There are no known issues\nGood',
  ])('is not %j', (text) => expect(troublesOf(text)).toEqual([]))

  test.for([
    'Remaining work',
    'Open problem',
    'Still failing tests',
    'Failing',
    'Not done',
    'Caveats',
  ])('follows the heading %j', (heading) =>
    expect(troublesOf(`${heading}:\n- Safari`)).toEqual([`${heading}: Safari.`]),
  )

  test('outranks a caveat', () => {
    expect(troublesOf('Note: it is slow. The build fails.')).toEqual(['The build fails.'])
  })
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
  ])('is a question in %j', ([message, question = message]) => {
    expect(leftBy(message)).toEqual([1, question, null])
  })

  test.for([
    'The next steps are plain.',
    'I did as you should expect.',
    '## Why is it slow?\n- The cache',
    `Do you see? ${'It goes on and on. '.repeat(8)}`,
  ])('is nothing in %j', (message) => expect(leftBy(message).slice(1)).toEqual([null, null]))

  test('a long question is cut but keeps its mark, and crowds out an earlier one', () => {
    const long = `Shall I ${'really '.repeat(30)}push?`
    expect(leftBy(`Is it good? ${long}`)).toEqual([
      1,
      `Shall I ${'really '.repeat(23)}really…?`,
      null,
    ])
  })
})

test.for([
  ['/model opus', 'nothing'],
  ['/models-report', 'enough'],
  ['Let’s go', 'nothing'],
  ['12', 'nothing'],
  ['1 and 3', 'little'],
  ['“Sign in to see the whole price list”.', 'little'],
  ['fix issue 1', 'little'],
  ['make it bold, larger and blue', 'little'],
  ['but that would break the login page, the cart and the checkout for guests', 'little'],
  ['fix the login bug', 'some'],
  ['fix the login bug on Safari tablets', 'enough'],
])('%j says %s', ([text, substance]) => expect(substanceOf(text)).toBe(substance))

test.for([
  [wordCount, ['修复登录页面'], 3],
  [wordCount, ['x'.repeat(81)], 3],
  [cutTo, ['one two three four five, six seven', 6], 'one two three four five…'],
  [cutTo, ['one, two three four five', 4], 'one, two three four…'],
  [cutTo, ['one two', 0], ''],
  [closed, ['He said "no."'], 'He said "no."'],
  [closed, ['a, b ;'], 'a, b.'],
  [capitalised, ['it’s, then'], 'It’s, then'],
  [capitalised, ['main.ts is'], 'main.ts is'],
  [capitalised, ['useState is'], 'useState is'],
])('a text’s length, cut, end and capital: case %#', ([write, args, result]) =>
  expect(write(...args)).toBe(result),
)
