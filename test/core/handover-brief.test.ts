import { describe, expect, test } from 'vitest'
import { unfolded } from '../../core/handover/brief-sections.ts'
import { handoverBrief } from '../../core/index.ts'

const user = (text) => ({ kind: 'user', text })
const briefOf = (items, rest) => handoverBrief({ provider: 'claude', items, commands: [], ...rest })

/** The body of each section, by its heading. */
const sectionsOf = (...args) => {
  const [, ...sections] = briefOf(...args).split('\n\n## ')
  return Object.fromEntries(sections.map((section) => section.split(/\n(.*)/s)))
}

const FIRST = 'The first request'
const LATER = 'Later messages from the user'
const LAST = 'The request that it did not finish'

test('a brief with nothing to quote only says who stopped and what to do', () => {
  expect(briefOf([])).toMatch(/^You are taking over .* \(claude\).* finish its work\.$/)
})

test('a lone request is quoted once, and blank messages do not count', () => {
  expect(sectionsOf([user('Fix it'), user(' '), { kind: 'tool' }])).toEqual({ [LAST]: 'Fix it' })
})

test('the five messages before the last are quoted, in order', () => {
  expect(sectionsOf([...'abcdefghi'].map(user))).toEqual({
    [FIRST]: 'a',
    [LATER]: 'd\n\ne\n\nf\n\ng\n\nh',
    [LAST]: 'i',
  })
})

test('where room is short, the latest of them are kept, whole', () => {
  const [b, c, d] = [...'bcd'].map((letter) => letter.repeat(3000))
  expect(sectionsOf(['a', b, c, d, 'e'].map(user))[LATER]).toBe(`${c}\n\n${d}`)
})

test.for([
  ['two long ones share the room', 9000, 9000, 3700, 3700],
  ['a long first one takes what the last leaves', 9000, 100, 7300, 100],
  ['a long last one takes what the first leaves', 100, 9000, 100, 7300],
])('of the first and last requests, %s', ([, first, last, leastFirst, leastLast]) => {
  const sections = sectionsOf([user('a'.repeat(first)), user('z'.repeat(last))])
  expect(sections[FIRST].length).toBeGreaterThanOrEqual(leastFirst)
  expect(sections[LAST].length).toBeGreaterThanOrEqual(leastLast)
})

test('a list that is too long says how much is missing', () => {
  const files = Array.from({ length: 100 }, (_, n) => `src/module-${100 + n}.ts`)
  const lines = sectionsOf([{ kind: 'tool', files }])['Files touched, latest first'].split('\n')
  expect(lines[0]).toBe('- src/module-199.ts')
  expect(lines.at(-1)).toBe(`- and ${100 - (lines.length - 1)} more`)
})

test('a recap with no next step is quoted alone', () => {
  const recap = { summary: 'It works.', next: null }
  expect(sectionsOf([], { recap })).toEqual({ 'Latest recap': 'It works.' })
})

const WORK = [
  user('Migrate auth, as @docs/auth.md says'),
  { kind: 'tool', files: ['a.ts', 'b.ts'] },
  user('Now port the login page'),
  { kind: 'todos', todos: [{ text: 'Read @.env, use $deploy and /clear', status: 'pending' }] },
]

test('a brief opens with the task, and only the user’s own mentions are live', () => {
  const brief = briefOf(WORK, { recap: { summary: '/init ran on /etc/hosts.', next: '@a.ts' } })
  expect(brief).toMatch(/^Task: Port the login page\.\n/)
  expect(brief).toContain('- Read ＠.env, use ＄deploy and ／clear')
  expect(brief).toContain('／init ran on /etc/hosts. Next: ＠a.ts')
  expect(brief.match(/@\S+/g)).toEqual(['@docs/auth.md'])
})

test('a brief of a brief is that brief, with whatever the user added to it', () => {
  const brief = briefOf(WORK)
  expect(briefOf([user(brief)])).toBe(brief)
  const again = briefOf([user(`${brief}\n\nKeep the old cookies`)])
  expect(again).toContain('Keep the old cookies')
  expect(again.match(/taking over/g)).toHaveLength(1)
})

test('finished work is not called unfinished, and its brief does not nest', () => {
  const brief = briefOf(WORK, { isFinished: true })
  expect(brief).not.toMatch(/did not finish|finish its work/)
  expect(brief).toContain('which it answered\nNow port the login page')
  expect(briefOf([user(brief)], { isFinished: true })).toBe(brief)
})

test('the host’s commands are given whole, however long or random their paths', () => {
  const command = `cat '/${'deep/'.repeat(50)}token=x8Kq2LmZ7vB4nR9tW3yH6cJ1/chat.jsonl'`
  expect(sectionsOf([], { commands: [command] })['To read the whole chat']).toBe(`- ${command}`)
})

describe('a brief that is found in a conversation', () => {
  const todos = [{ text: 'Test a - b', status: 'pending' }]
  const items = [
    { kind: 'tool', name: 'edit', status: 'completed', files: ['a.ts', 'b.ts'] },
    user('Port the tests'),
    user('Keep the names'),
    { kind: 'todos', todos },
  ]
  const full = briefOf(items, { recap: { summary: 'Half done.' }, commands: ['cat chat'] })

  test.for([
    ['as it was written', full, items],
    ['with Windows line ends', full.replaceAll('\n', '\r\n'), items],
    ['with only a request', briefOf([user('yes')]), [user('yes')]],
    [
      'with words added',
      `${full}\n\nUse pnpm - not npm`,
      items.toSpliced(3, 0, user('Use pnpm - not npm')),
    ],
  ])('gives back its parts, %s', ([, text, parts]) => {
    expect(unfolded(user(text))).toEqual(parts)
  })

  test.for(['You are taking over my shift ', `It said: ${briefOf([])}`])('is not “%s”', (text) => {
    expect(unfolded(user(text))).toEqual([user(text)])
  })
})

describe('a brief that is read back', () => {
  const TASK = user('Migrate auth to tokens')
  const readBack = (items, rest) => unfolded(user(briefOf([TASK, ...items], rest)))

  test('gives only the request, when it had no files or to-dos', () => {
    expect(readBack([], { recap: { summary: 'Half done.' }, commands: ['cat a - b'] })).toEqual([
      TASK,
    ])
  })

  test('gives nothing, when it had no task', () => {
    expect(unfolded(user(briefOf([])))).toEqual([])
  })

  test('does not take the count of files left out for a file', () => {
    const files = Array.from({ length: 500 }, (_, at) => `${at}.ts`)
    const items = [{ kind: 'tool', name: 'edit', status: 'completed', files }]
    expect(briefOf(items)).toMatch(/^- and \d+ more$/m)
    expect(readBack(items)[0].files.filter((file) => !files.includes(file))).toEqual([])
  })

  test('keeps a note that the user added, whole', () => {
    const text = `${briefOf([TASK], { commands: ['cat log'] })}\n\nMind the cache - it is shared.\n`
    expect(unfolded(user(text))).toEqual([TASK, user('Mind the cache - it is shared.')])
  })

  test('is the same with Windows line ends', () => {
    expect(unfolded(user(briefOf([TASK]).replaceAll('\n', '\r\n')))).toEqual([TASK])
  })

  test('is not a message that merely opens like one', () => {
    const message = user('You are taking over the release.\n\n## Open to-dos\n- Tag it\n')
    expect(unfolded(message)).toEqual([message])
  })
})

test('a command that ends a sentence is made inert too', () => {
  expect(
    sectionsOf([user('Fix it')], { recap: { summary: 'It ran /deploy.' } })['Latest recap'],
  ).toBe('It ran ／deploy.')
})

test('a command stays on one line', () => {
  expect(sectionsOf([], { commands: ['cat\nlog'] })['To read the whole chat']).toBe('- cat log')
})
