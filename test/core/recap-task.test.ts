// What the user last asked for, in one line.
import { describe, expect, test } from 'vitest'
import { substanceOf } from '../../core/recap/substance.ts'
import { taskOf } from '../../core/recap/task.ts'
import { defaultResumeSettings } from '../../core/resume/settings.ts'

const user = (text) => ({ kind: 'user', text })
const ASK = user('Migrate auth to tokens')
const OURS = user(defaultResumeSettings.templates.resuming)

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
    ['Hmmm, ok so now add a dark theme', 'Add a dark theme.'],
    ["That's what I meant, add a dark theme", 'Add a dark theme.'],
    ['that’s what i mean, add a dark theme', 'Add a dark theme.'],
    ["That's true, add a dark theme", 'Add a dark theme.'],
    ['Nice work, now add a dark theme', 'Add a dark theme.'],
    ['great now add a dark theme', 'Add a dark theme.'],
    ['Perfect forward secrecy is off', 'Perfect forward secrecy is off.'],
    ['Could you please add a dark theme', 'Add a dark theme.'],
    ['Which theme would you pick for dashboards?', 'Which theme would you pick for dashboards?'],
    [
      'Looks good. Yes, that sounds good to me. The cache grows for ever.',
      'The cache grows for ever.',
    ],
    ['Odd login bug. The cache grows for ever.', 'The cache grows for ever.'],
    ['Thanks. Fix the cache. It grows.', 'Fix the cache. It grows.'],
    ['Slow login. Safari only.', 'Slow login. Safari only.'],
    ['Explain this error:\nno such table users', 'Explain this error: no such table users.'],
    ['Explain main.ts:12 to me. It looks odd.', 'Explain main.ts:12 to me. It looks odd.'],
    ['/review-pr 12\nMind the tests', 'Run /review-pr 12 Mind the tests.'],
    ['/etc/hosts is ignored on Linux', '/etc/hosts is ignored on Linux.'],
    ['## Bug report\nThe cache grows for ever.', 'The cache grows for ever.'],
    ['# Implementation plan — Chain git hooks', 'Chain git hooks.'],
    ['# Plan:Chain the git hooks', 'Chain the git hooks.'],
    ['# Pricing plan: add a free tier', 'Pricing plan: add a free tier.'],
    ['Fix store.ts:12 first.\n# Chain git hooks', 'Fix store.ts:12 first. Chain git hooks.'],
    ['Rename the following helpers:\nfoo and bar', 'Rename the following helpers: foo and bar.'],
    [
      'Review the following plan and list its risks for me:\n# Plan: Chain git hooks',
      'Review the following plan and list its risks for me: Plan: Chain git hooks.',
    ],
    ['Fix the login page.\n- Safari\n- Firefox', 'Fix the login page. Safari.'],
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
    ` ${OURS.text}!\n`,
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

  const taskAfter = (...texts) => taskOf({ items: texts.map(user) })
  const CAUSE = 'The cache grows for ever. It is a map.'

  test.for([
    'Any idea why?',
    "Let's bound it.",
    'Lets bound it.',
    "I'd like a bound.",
    'It should stop.',
  ])('goes on to %j, which asks for something', (ask) =>
    expect(taskAfter(`${CAUSE} ${ask}`)).toBe(`The cache grows for ever. ${ask}`),
  )

  test.for([
    'We use it daily.',
    'It serves /a?b=1 most.',
    "Let's test that too.",
    "Let's test that as well",
  ])('does not go on to %j', (text) => expect(taskAfter(`${CAUSE} ${text}`)).toBe(CAUSE))

  test('goes on to a sentence that only has “too” in it', () => {
    expect(taskAfter(`${CAUSE} Drop what is too old, please.`)).toMatch(/too old/)
  })

  const some = (count) => Array(count).fill('word').join(' ')
  test.for([
    [
      'a second sentence that fits',
      `Fix the login page. It ${some(23)}.`,
      `Fix the login page. It ${some(23)}.`,
    ],
    [
      'no second sentence that does not',
      `Fix the login page. It ${some(24)}.`,
      'Fix the login page.',
    ],
    ['part of one that the first needs', `Fix this. It ${some(40)}.`, `Fix this. It ${some(25)}…`],
    [
      'eight words of the opening, and what is wanted',
      `The ${some(30)}. Add ${some(30)}.`,
      `The ${some(7)}… Add ${some(19)}…`,
    ],
    [
      'the count of a list, and its first point',
      `- Add ${some(40)}\n- Push`,
      `2 points, the first: Add ${some(23)}…`,
    ],
  ])('has 28 words at most: %s', ([, text, task]) => expect(taskAfter(text)).toBe(task))

  const THEME = 'Design a darker theme for dashboards'
  test.for([
    ['the nearest work', [THEME, ASK.text, 'commit'], `${ASK.text}. Then: Commit.`],
    [
      'the nearest work, though earlier work has its subject',
      [THEME, 'Migrate auth cookies to signed tokens', 'push dashboards'],
      'Migrate auth cookies to signed tokens. Then: Push dashboards.',
    ],
    [
      'a small step',
      [THEME, 'fix the login bug', 'push dashboards'],
      'Fix the login bug. Then: Push dashboards.',
    ],
    [
      'work with its subject, past a question',
      [THEME, 'why is the login page slow?', 'push dashboards'],
      `${THEME}. Then: Push dashboards.`,
    ],
    [
      'a question, where only a short word is shared',
      [THEME, 'is the login page slow?', 'push theme'],
      'Is the login page slow? Then: Push theme.',
    ],
    [
      'a question, where only a routine word is shared',
      ['Update the darker theme colours', 'is the login page slow?', 'update it'],
      'Is the login page slow? Then: Update it.',
    ],
    [
      'the first of several follow-ups',
      ['fix issue 1', 'run tests', 'commit', 'push'],
      'Fix issue 1. Then: Push.',
    ],
    ['nothing, if it only repeats', ['commit', 'commit and push'], 'Commit and push.'],
    [
      'nothing that is over 30 requests back',
      [THEME, ...Array(29).fill('run tests'), 'push'],
      'Run tests. Then: Push.',
    ],
    [
      'as much of long work as fits',
      [`Add ${some(40)}`, 'commit and push'],
      `Add ${some(23)}… Then: Commit and push.`,
    ],
  ])('of a follow-up names %s', ([, texts, task]) => expect(taskAfter(...texts)).toBe(task))

  test.for([
    'Tell me whether the login page is slow, ok?',
    'Is the login page slow? Speed the queries up.',
    'Why is the login page slow? Speed the queries up',
  ])('of a follow-up to %j is not found earlier, as that is no aside', (text) => {
    expect(taskAfter(THEME, text, 'push dashboards')).not.toContain('theme')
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
  ['/plugin install x', 'nothing'],
  ['/deploy staging', 'enough'],
  ['document the /help page', 'some'],
  ['check /deploy', 'little'],
  ['/tmp/cache', 'little'],
  ['option 2 please', 'nothing'],
  ['2 please', 'nothing'],
  ['that’s right', 'nothing'],
  ['I hit my weekly limit, go on', 'nothing'],
  ['好，继续', 'nothing'],
  ['请继续', 'nothing'],
  ['好', 'nothing'],
  ['好看', 'little'],
  ['ありがとう', 'nothing'],
  ['"Sign in to see the whole price list"', 'little'],
  ['"Sign in" belongs above the price list', 'enough'],
  ['Rename the price list to "Plans"', 'enough'],
  [
    'address them, but keep the login page, the cart and the checkout for guests and members',
    'little',
  ],
])('%j says %s', ([text, substance]) => expect(substanceOf(text)).toBe(substance))
