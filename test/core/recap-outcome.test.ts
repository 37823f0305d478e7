// Which sentences of an agent's report a local recap keeps.
import { describe, expect, test } from 'vitest'
import { sentencesOf } from '../../core/recap/markdown.ts'
import { outcomeIn } from '../../core/recap/outcome.ts'
import { troublesIn, troubleWithin } from '../../core/recap/trouble.ts'

describe('the outcome', () => {
  const NEWS = 'The cache is bounded.'
  const LONG = 'I read through the store and each of its callers with care.'
  const DETAIL = `${LONG} `.repeat(3)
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

  test.for([
    'Great care went into it.',
    'It is done.',
    'Files moved to the new folder.',
    'I checked the results.',
  ])('keeps %j', (text) => expect(outcomeOf(`${text} ${NEWS}`)).toBe(`${text} ${NEWS}`))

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
    'Answer: no.',
    'Recommendation: keep it.',
    'In summary: it holds.',
    'I ran the three suites twice over on the new store; all tests pass.',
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
    ['**Recommendations:**\n- Add an index', 'Recommendations: Add an index.'],
    ['## Root cause\nThe map grew.', 'The map grew.'],
    ['Verdict:\nKeep it.', 'Keep it.'],
    [`${NEWS}\n## Verdict`, NEWS],
    [`${NEWS}\nstore.ts:12`, `${NEWS} store.ts:12.`],
    ['Overall, it holds.\n- Add an index', 'Overall, it holds. Add an index.'],
    ['It has one job: saving.\n- Add an index', 'It has one job: saving. Add an index.'],
    ['Run it like this:\n```\nnpm start\n```', 'Run it like this.'],
    [
      '- Moved store.ts\n- Kept the names\nThat was all.',
      'Moved store.ts; Kept the names. That was all.',
    ],
    ['- The cache - bounded\n- Logs', 'The cache - bounded; Logs.'],
    ['- The old cache — now bounded\n- Logs\n- Names', 'The old cache; Logs; Names.'],
    ['- Moved the store and its callers — it was slow', 'Moved the store and its callers.'],
    ['## The cache is now bounded\nIt holds.', 'The cache is now bounded. It holds.'],
    [`${NEWS}\n## Notes on the Shared store\nIt holds.`, `${NEWS} It holds.`],
    [`${NEWS}\n## 12. Added tests for it`, `${NEWS} 12. Added tests for it.`],
    [`${NEWS} It holds.\n- Add an index`, `${NEWS} It holds. Add an index.`],
    [`${NEWS} It holds. Added a test.`, `${NEWS} It holds. Added a test.`],
    [
      `${NEWS} It holds.\n## The store now does:\n- Saving`,
      `${NEWS} It holds. The store now does: Saving.`,
    ],
  ])('of %j', ([message, outcome]) => expect(outcomeOf(message)).toBe(outcome))

  describe('of several deeds', () => {
    const [FIRST, SECOND] = ['Added tests for the store', 'Fixed how the cache grows']
    const reportOn = (name) =>
      `## ${FIRST}\nThey cover saving.\n## ${SECOND}\nIt has a bound.\nNow ${name} is read.`

    test.for([
      ['Respect max_size', 'max_size'],
      ['Respect maxSize', 'maxSize'],
      ['Respect CacheLimit', 'CacheLimit'],
      ['Respect min_size and max_size', 'max_size'],
    ])('goes on with the one that %j named', ([request, name]) => {
      expect(outcomeOf(reportOn(name), 14, request)).toBe(
        `${FIRST}. ${SECOND}. Now ${name} is read.`,
      )
    })

    test.for(['Respect max_speed', 'Now respect the bound', ''])(
      'goes on in order after %j',
      (request) => {
        expect(outcomeOf(reportOn('max_size'), 14, request)).toBe(
          `${FIRST}. ${SECOND}. They cover saving.`,
        )
      },
    )
  })

  test('of one deed stays in order, whatever the request named', () => {
    const report = '## Fixed how the cache grows\nIt has a bound.\nNow max_size is read.'
    expect(outcomeOf(report, 9, 'Respect max_size')).toBe(
      'Fixed how the cache grows. It has a bound.',
    )
  })

  const PASS = 'All tests pass.'
  const SUITES = 'I ran each of the three suites twice over on the new store'
  test.for([
    [
      'an opening of half the room precedes the conclusion',
      `${NEWS} Verdict: keep it.`,
      8,
      `${NEWS} Verdict: keep it.`,
    ],
    ['a longer opening follows it', `${NEWS} Verdict: keep it.`, 7, `Verdict: keep it. ${NEWS}`],
    ['a verdict is told once', `${NEWS} ${PASS} It holds.`, 30, `${NEWS} ${PASS} It holds.`],
    [
      'a verdict that opens a sentence is told once',
      `All tests pass; ${SUITES}.`,
      30,
      `All tests pass; ${SUITES}.`,
    ],
    [
      'a verdict outlives the cut of its sentence',
      `${NEWS} ${SUITES}; all tests pass.`,
      16,
      `${NEWS} I ran each of the three suites twice over… all tests pass.`,
    ],
    ['a verdict may take half the room', `${LONG} ${PASS}`, 6, `I read through… ${PASS}`],
    ['a verdict may take no more', `${LONG} ${PASS}`, 5, 'I read through the store…'],
    ['a wordy verdict is detail', `${DETAIL}${SUITES} and all tests pass.`, 57, `${LONG} ${LONG}`],
    [
      '22 words are enough',
      `${LONG} It now holds a thousand keys and drops the rest. ${NEWS}`,
      57,
      `${LONG} It now holds a thousand keys and drops the rest.`,
    ],
    [
      'seven words of a sentence are worth having',
      `${NEWS} ${LONG}`,
      11,
      `${NEWS} I read through the store and each…`,
    ],
    ['six are not, and nothing is told out of turn', `${NEWS} ${LONG} It holds.`, 10, NEWS],
    [
      'no sentence is cut once much is said',
      `${LONG} It now holds 1,000 keys. ${LONG}`,
      25,
      `${LONG} It now holds 1,000 keys.`,
    ],
  ])('in a tight space, %s', ([, message, room, outcome]) =>
    expect(outcomeOf(message, room)).toBe(outcome),
  )

  const BUILD = 'The build fails.'
  const DEPLOY = 'The deploy failed on the last step of the new store.'
  test.for([
    ['stays where it is, if it is told anyway', `${BUILD} ${NEWS}`, 30, `${BUILD} ${NEWS}`],
    [
      'stays in its list',
      '- The build fails\n- Logs are kept',
      30,
      'The build fails; Logs are kept.',
    ],
    ['is told once', `${BUILD} ${NEWS} ${DETAIL}${DEPLOY}`, 21, `${NEWS} ${BUILD} ${DEPLOY}`],
    ['takes all the room, if it needs it', `${LONG} ${BUILD} ${DEPLOY}`, 14, `${BUILD} ${DEPLOY}`],
    [
      'takes the room that a shorter one leaves',
      `${LONG} ${BUILD} ${DEPLOY}`,
      11,
      `${BUILD} The deploy failed on the last step of…`,
    ],
    [
      'shares the room with one as long',
      `The build fails on the first step of the old store. ${DEPLOY}`,
      8,
      'The build fails on… The deploy failed on…',
    ],
    [
      'follows seven words of other news',
      DETAIL + BUILD,
      10,
      `I read through the store and each… ${BUILD}`,
    ],
    ['stands alone where fewer would fit', DETAIL + BUILD, 9, BUILD],
    ['follows a short sentence that fits whole', `${NEWS} ${LONG} ${BUILD}`, 7, `${NEWS} ${BUILD}`],
  ])('trouble %s', ([, message, room, outcome]) => expect(outcomeOf(message, room)).toBe(outcome))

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
    'Known issues are listed in the wiki.\nIt is in.',
    '## Failed',
  ])('is not %j', (text) => expect(troublesOf(text)).toEqual([]))

  test.for([
    'Remaining work',
    'Open problem',
    'Still failing tests',
    'Failing',
    'Not done',
    'Caveats',
    'Known issue',
    'Remaining failure',
    'Blocker',
    'Blockers',
    'Warning',
    'Warnings',
    'Caveat',
  ])('follows the heading %j', (heading) =>
    expect(troublesOf(`${heading}:\n- Safari`)).toEqual([`${heading}: Safari.`]),
  )

  test('outranks a caveat', () => {
    expect(troublesOf('Note: it is slow. The build fails.')).toEqual(['The build fails.'])
  })

  test.for([
    ['The build fails, and I do not see why.', 5, 'The build fails, and I…'],
    ['I moved the store, the build fails, and I stopped.', 6, '…the build fails, and I stopped.'],
    ['I moved the store but the build fails.', 8, 'I moved the store but the build fails.'],
    ['Note: the old sessions are signed out.', 4, 'Note: the old sessions…'],
    ['Caveat: It is slow, unfortunately.', 8, 'Caveat: It is slow, unfortunately.'],
    ['The build of the store fails.', 3, 'The build of…'],
  ])('%j in %i words keeps the clause that matters', ([text, room, kept]) => {
    expect(troubleWithin(text, room)).toBe(kept)
  })
})
