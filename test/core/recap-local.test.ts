import { describe, expect, test } from 'vitest'
import { defaultResumeSettings, localRecap, recapLine } from '../../core/index.ts'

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

  test('has no result when work, a question or a stop is more pressing', () => {
    const after = (request, reply, known) =>
      recapOf([ASK, agent('Tokens are in.'), user(request), agent(reply)], known).summary
    expect(after('commit it', 'Committed.')).toBe(`${ASK.text}. Then: Commit it. Committed.`)
    expect(after('is that safe?', 'It is. Push?')).toBe(`${ASK.text}. Then: Is that safe? It is.`)
    expect(after('is that safe?', 'Looking.', { running: true })).not.toContain('Tokens are in')
  })

  test('is not the title, when the request describes it', () => {
    const items = [user('Migrate auth cookies to signed tokens')]
    expect(recapOf([...items, agent('Done.')], { title: 'Login' }).summary).toBe(
      `${items[0].text}. Done.`,
    )
  })

  test('comes before a small step, and not before a question that stands alone', () => {
    expect(summaryOf(ASK.text, 'fix the login bug')).toBe(
      `${ASK.text}. Then: Fix the login bug. Done.`,
    )
    expect(summaryOf(ASK.text, 'Why does the login page load slowly?')).toBe(
      'Why does the login page load slowly? Done.',
    )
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
    ['```ts\nconst a = 1\n```', 'The reply is a block of code.', null],
    ['```\nnpm ci && make all the things now\n```', 'The reply is a block of code.', null],
    [
      '## store.ts:12\n```js\na()\n```\n## After:\n```js\nb()\n```',
      'The reply is a block of code (store.ts:12; After).',
      null,
    ],
    [
      '```text\nSorry, your session has run out.\n```',
      'The reply shows the text: Sorry, your session has run out.',
      null,
    ],
    ['Moved. Shall I fix the build that fails?', 'Moved.', 'Shall I fix the build that fails?'],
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

  const asking = (name, status = 'failed') => ({ kind: 'tool', name, status, asks: true })
  test.for([
    ['at the approval of its plan', [asking('ExitPlanMode')]],
    ['at its question to you', [asking('AskUserQuestion'), todos('pending')]],
    ['before it finished', [asking('AskUserQuestion', 'completed')]],
    ['before it finished', [asking('AskUserQuestion'), agent('Going on.')]],
    ['before it finished', []],
  ])('says that the user interrupted %s: case %#', ([where, work]) => {
    const { summary } = recapOf([ASK, ...work], { ending: { kind: 'interrupted', at: NOW } })
    expect(summary.split('.')[0]).toBe(`Interrupted ${where}`)
  })

  test.for([
    ['Waiting for your answer', [asking('AskUserQuestion', 'running'), todos('pending')]],
    ['Cut off before it finished', [asking('AskUserQuestion', 'completed'), tool('running')]],
    ['Stopped with no reply', [asking('AskUserQuestion', 'completed'), user('go on')]],
    [ASK.text, [asking('AskUserQuestion', 'completed'), agent('Done.')]],
  ])('opens with %j when the agent asked through a tool', ([opening, work]) => {
    expect(recapOf([ASK, ...work]).summary.split('.')[0]).toBe(opening)
  })

  test.for([
    'Let me run it.',
    'Now let me run it.',
    'Next let me run it.',
    'First let me run it.',
    'Now, let me run it.',
  ])('of a turn that ended on %j says that it did not finish', (text) => {
    const items = [ASK, agent(`Moved. It builds. ${text}`)]
    expect(recapOf(items).summary).toBe(
      `Stopped before it finished. ${ASK.text}. Last said: Moved. It builds. ${text}`,
    )
    expect(recapOf(items, { running: true }).summary).toMatch(/^Still working\./)
  })

  test.for(['Let me know how it goes.', 'The logs let me find it.'])(
    'of a turn that ended on %j does not',
    (text) => expect(recapOf([ASK, agent(text)]).summary).not.toContain('Stopped'),
  )

  test('leaves the state to the away note, unless that would call it finished', () => {
    const away = [{ stoppedAt: 1, cause: 'limit', wentOnAt: 2 }]
    const summaryOf = (text, kind) =>
      recapOf([ASK, agent(text)], { away, ending: { kind, at: NOW } }).summary
    expect(summaryOf('Moved.', 'interrupted')).toBe(`${ASK.text}. Last said: Moved.`)
    expect(summaryOf('Let me look.', 'finished')).toMatch(/^Stopped before it finished\./)
  })

  test('of a stop names no reset that has come, and no question', () => {
    const ending = { kind: 'stopped', stop: { ...stop, reset: { at: NOW } }, at: NOW }
    expect(recapOf([ASK, agent('Push?')], { ending })).toEqual({
      summary: `Stopped on the weekly limit. ${ASK.text}. Last said: Push?`,
      next: null,
    })
  })

  const FINISHED = { ending: { kind: 'finished', at: NOW } }
  const EDITS = [
    tool('completed', ['a.ts', 'b.ts']),
    tool('completed', ['a.ts']),
    tool('failed', ['c.ts']),
  ]

  test('counts the files that changed, and the calls only if the agent told nothing', () => {
    expect(recapOf([ASK, ...EDITS, agent('Moved.')]).summary).toBe(
      `${ASK.text}. Moved. 2 files changed.`,
    )
    expect(recapOf([ASK, ...EDITS], FINISHED).summary).toBe(
      `${ASK.text}. 3 tool calls, 1 failed, 2 files changed.`,
    )
  })

  test('drops the counts when the report needs their room', () => {
    const summaryOf = (words) => recapOf([ASK, ...EDITS, agent('word '.repeat(words))]).summary
    expect(summaryOf(50)).toContain('2 files changed')
    expect(summaryOf(51)).toMatch(/ word\.$/)
  })

  test('counts the to-dos that are done', () => {
    const items = [ASK, todos('completed', 'in-progress', 'pending'), agent('Paused.')]
    expect(recapOf(items)).toEqual({
      summary: `${ASK.text}. Paused. 1 of 3 to-dos done.`,
      next: 'Step 2',
    })
  })

  test('looks for prose in the last three messages', () => {
    const summaryOf = (blocks) =>
      recapOf([ASK, agent('Moved.'), ...Array(blocks).fill(agent('```\nls\n```'))]).summary
    expect(summaryOf(2)).toBe(`${ASK.text}. Moved.`)
    expect(summaryOf(3)).toBe(`${ASK.text}. The reply is a block of code.`)
  })

  test('of a reply whose request is gone still tells it', () => {
    expect(recapOf([agent('Moved.')])).toEqual({ summary: 'Moved.', next: null })
    expect(recapOf([agent('Push?')])).toEqual({ summary: 'Waiting for you.', next: 'Push?' })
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
