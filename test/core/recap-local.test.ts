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

describe('the work that a recap names', () => {
  const summaryOf = (...texts) => recapOf([...texts.map(user), agent('Done.')]).summary

  test.for(['Rename foo to bar in the parser', 'Add a test that checks we send the full command'])(
    'is %j alone, as that needs no earlier work',
    (text) => expect(summaryOf(ASK.text, text)).toBe(`${text}. Done.`),
  )

  test.for([
    `${OURS.text}.`,
    'I hit my limit, please pick up where you left off',
    '", then sign in and retry"',
    '2 sounds like what a careful person would pick',
  ])('is not %j', (text) =>
    expect(summaryOf(ASK.text, text, 'commit')).toBe(`${ASK.text}. Then: Commit. Done.`),
  )

  test('is not a question that was asked along the way', () => {
    const aside = 'why has the login entry no link to its author?'
    expect(summaryOf('Draft the release changelog', aside, 'add it to the changelog')).toMatch(
      /^Draft the release changelog\. Then:/,
    )
    expect(summaryOf(ASK.text, aside, 'fix it')).toMatch(/^Why has the login/)
  })

  test('has its result, when only a question about it followed', () => {
    const items = [ASK, agent('Tokens are in.'), user('is that safe?'), agent('It is.')]
    expect(recapOf(items).summary).toBe(`${ASK.text}. Tokens are in. Then: Is that safe? It is.`)
  })

  test('is counted when it is a list, whose points are not spliced', () => {
    expect(
      summaryOf("* The parser drops arrays. Let's test that, too.\n* Rename the flag"),
    ).toMatch(/^2 points, the first: The parser drops arrays\.(?!.*flag)/)
  })

  test('keeps what is wanted, at the cost of what leads up to it', () => {
    const ask = 'I want the banner shown on every page of the shop for guests and members alike.'
    expect(summaryOf(`The banner ${'never ever '.repeat(9)}shows. ${ask}`)).toContain(ask)
  })
})

describe('a reply that tells of trouble', () => {
  const GOOD = `${'I moved the pages and their helpers over to the new store. '.repeat(4)}All tests pass.`
  const summaryOf = (text) => recapOf([ASK, agent(`${GOOD}\n\n${text}`)]).summary

  test.for([
    ['However, the production build is broken and I could not fix it. Do not deploy this.'],
    ['Now 3 of them time out.'],
    ['Two integration tests are still failing.'],
    ["I haven't run the migration."],
    ['Note: old sessions are signed out.'],
    ['Shall I push? The deploy failed.', 'The deploy failed.'],
    ['- Login\n  - The upload does not work', 'The upload does not work.'],
    ['## Known issues\n- Slow on Safari', 'Known issues: Slow on Safari.'],
    ['| Step | Result |\n|-|-|\n| Build | failed |', 'Build failed.'],
    ['I fixed the types, but the build still fails.'],
    [`I went ${'on and '.repeat(40)}on, but the build fails.`, 'but the build fails.'],
  ])('keeps %j', ([text, kept = text]) => expect(summaryOf(text)).toContain(kept))

  test.for([
    'I fixed the 2 failing tests.',
    'The job was failing on a typo.',
    'Of 40 specs, 0 failed.',
    'It retries if the build fails.',
    'The build no longer fails.',
  ])('is not one that ends with %j', (text) => expect(summaryOf(text)).not.toContain(text))
})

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
    [
      '**New:**\n```\nYour session has run out.\n```',
      'The reply shows the text (New): Your session has run out.',
      null,
    ],
    [
      'It reads **/*.test.ts and **all** of src/**/a.',
      'It reads **/*.test.ts and all of src/**/a.',
      null,
    ],
    [
      `${'So '.repeat(30)}on.\n\n**Summary:** It is safe.`,
      `It is safe. ${'So '.repeat(30)}on.`,
      null,
    ],
    [
      'Looked.\n## Related parts of the store\n## Recommendations\n- Reuse it',
      'Looked. Recommendations: Reuse it.',
      null,
    ],
    [
      '## Moved the login page\nA bit.\n## Added the token store',
      'Moved the login page. Added the token store. A bit.',
      null,
    ],
    ['- The token store — now expires keys', 'The token store — now expires keys.', null],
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

  test('says that the user broke off at the approval of a plan', () => {
    const call = { kind: 'tool', name: 'ExitPlanMode', status: 'failed', asks: true }
    const { summary } = recapOf([ASK, call], { ending: { kind: 'interrupted', at: NOW } })
    expect(summary).toMatch(/^Interrupted at the approval of its plan\./)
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
