import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { readTranscript } from '../../adapters/agent-cli/index.ts'
import { endingOf } from '../../core/index.ts'
import { capture, OPTIONS, read } from './records.ts'

const user = (content: unknown, extra = {}) => ({ type: 'user', message: { content }, ...extra })
const assistant = (block: object, stop_reason: string | null, extra = {}) => ({
  type: 'assistant',
  message: { model: 'opus', content: [block], stop_reason },
  ...extra,
})
const text = (text: string) => ({ type: 'text', text })
const reply = (words: string, extra = {}) => assistant(text(words), 'end_turn', extra)
const call = (id: string, name: string, input = {}) =>
  assistant({ type: 'tool_use', id, name, input }, 'tool_use')
const result = (id: string, block = {}, extra = {}) =>
  user([{ type: 'tool_result', tool_use_id: id, content: 'OUTPUT', ...block }], extra)

const LIMIT = reply("You've hit your limit · resets 5pm", { isApiErrorMessage: true })
const REJECTION = { is_error: true, content: "The user doesn't want to proceed with this tool use" }
const FILLER = { type: 'assistant', message: { model: '<synthetic>', content: [text('No.')] } }

test.for<[string, unknown[], string]>([
  ['a torn last line', [LIMIT, '{"type":"user","mess'], 'stopped'],
  ['unknown records', [LIMIT, { type: 'new' }, '[1]', 'null', { type: 'user' }], 'stopped'],
  ['a local command', [LIMIT, user('<command-name>/usage</command-name>')], 'stopped'],
  ['its output', [LIMIT, user('<local-command-stdout>9%</local-command-stdout>')], 'stopped'],
  ["a subagent's reply", [LIMIT, reply('Done.', { isSidechain: true })], 'stopped'],
  ["a subagent's limit", [reply('Done.'), { ...LIMIT, parent_tool_use_id: 'a' }], 'finished'],
  [
    'its own continuation',
    [LIMIT, user('On', { origin: { kind: 'auto-continuation' } })],
    'cut-off',
  ],
  ['a prompt with no reply', [LIMIT, user('Again')], 'cut-off'],
  ['filler after a killed call', [call('a', 'Bash'), FILLER], 'cut-off'],
  ['the output limit', [assistant(text('So'), 'max_tokens')], 'cut-off'],
  ['a reply with no stop reason', [assistant(text('Done.'), null)], 'finished'],
  ['an open question', [call('a', 'AskUserQuestion')], 'awaiting-user'],
  ['an answered question', [call('a', 'AskUserQuestion'), result('a')], 'cut-off'],
  ['a refused call', [call('a', 'Edit'), result('a', REJECTION)], 'interrupted'],
])('a turn that ends in %s', async ([, records, kind]) => {
  expect(endingOf((await read([user('Go'), ...records])).turn).kind).toBe(kind)
})

test('a retry that succeeded is over', async () => {
  const retry = { type: 'system', subtype: 'api_error', error: { status: 529 }, retryInMs: 500 }
  expect((await read([user('Go'), retry])).turn.retryAt).toBe(OPTIONS.writtenAt + 500)
  expect((await read([user('Go'), retry, reply('Done.')])).turn.retryAt).toBeUndefined()
})

test('only the end of a turn is read, however long the turn', async () => {
  let taken = 0
  function* endless() {
    for (;;) yield JSON.stringify(taken++ % 2 ? call('a', 'Bash') : result('a'))
  }
  const transcript = await readTranscript(endless(), OPTIONS)
  expect(transcript?.turn.items).toEqual([{ kind: 'tool', name: 'Bash', status: 'completed' }])
  expect(taken).toBe(2)
})

test('an endless foreign file is given up on', async () => {
  function* log() {
    for (;;) yield '{"level":"info"}'
  }
  expect(await readTranscript(log(), OPTIONS)).toBeNull()
})

describe('the conversation', () => {
  const conversation = async (records: unknown[], exchanges = 8) =>
    (await read(records, exchanges)).conversation

  test('is the last exchanges, and only on request', async () => {
    const records = ['1', '2', '3'].flatMap((n) => [user(`Q${n}`), reply(`A${n}`)])
    expect(await conversation(records, 0)).toEqual([])
    expect(await conversation(records, 2)).toMatchObject(
      ['Q2', 'A2', 'Q3', 'A3'].map((text) => ({ text })),
    )
  })

  test('leaves out what nobody said', async () => {
    const records = [
      user('SUMMARY', { isCompactSummary: true }),
      user([text('<ide_selection>CODE</ide_selection>'), text('Fix <b>this</b>')]),
      user('<system-reminder>\nRULES\n</system-reminder>\nand that'),
      user('<bash-stdout>A</bash-stdout><bash-stderr>B</bash-stderr>'),
      user('<command-message>x</command-message><command-name>/review</command-name>'),
      user('SKILL', { isMeta: true }),
      user('SUBAGENT', { isSidechain: true }),
      assistant({ type: 'thinking', thinking: 'REASONING' }, null),
      reply('Done.'),
    ]
    expect(await conversation(records)).toEqual([
      { kind: 'user', text: 'Fix <b>this</b>' },
      { kind: 'user', text: 'and that' },
      { kind: 'user', text: '/review' },
      { kind: 'assistant', text: 'Done.' },
    ])
  })

  test('names the files that were written, not those read or left as they were', async () => {
    const calls = ['Write', 'Read', 'Edit'].map((name) => call(name, name, { file_path: 'a.ts' }))
    const results = [result('Edit', { is_error: true }), result('Read'), result('Write')]
    expect(await conversation([...calls, ...results])).toEqual([
      { kind: 'tool', name: 'Write', status: 'completed', files: ['a.ts'] },
      { kind: 'tool', name: 'Read', status: 'completed' },
      { kind: 'tool', name: 'Edit', status: 'failed' },
    ])
  })

  test('cuts errors short', async () => {
    const error = reply('x'.repeat(999), { isApiErrorMessage: true })
    expect(await conversation([error])).toEqual([{ kind: 'error', text: 'x'.repeat(300) }])
  })

  test('has the to-dos, written whole or task by task', async () => {
    const expected = { kind: 'todos', todos: [{ text: 'Test', status: 'in-progress' }] }
    const whole = call('a', 'TodoWrite', { todos: [{ content: 'Test', status: 'in_progress' }] })
    expect(await conversation([whole, result('a')])).toEqual([expected])

    const create = (id: string, subject: string) => [
      call(id, 'TaskCreate', { subject }),
      result(id, {}, { toolUseResult: { task: { id, subject } } }),
    ]
    const tasks = [
      ...create('1', 'Drop'),
      ...create('2', 'Test'),
      call('c', 'TaskUpdate', { taskId: '1', status: 'deleted' }),
      call('d', 'TaskUpdate', { taskId: '2', status: 'in_progress' }),
    ]
    expect((await conversation(tasks)).at(-1)).toEqual(expected)
  })

  test("has the user's title before the model's", async () => {
    const own = { type: 'custom-title', customTitle: 'Mine' }
    const given = { type: 'ai-title', aiTitle: 'Given' }
    expect((await read([user('Go'), given], 1)).title).toBe('Given')
    expect((await read([user('Go'), own, given], 1)).title).toBe('Mine')
  })
})

const linesOf = (name: string) =>
  readFileSync(capture(`claude/${name}`), 'utf8')
    .trim()
    .split('\n')
const ending = async (records: unknown[]) => endingOf((await read(records)).turn)

describe("Claude Code's own wait", () => {
  const armed = linesOf('interactive-wait-cancelled').slice(0, -1)
  const notice = (content: string) => ({ type: 'system', subtype: 'informational', content })

  test('lasts until the recorded reset', async () => {
    const { resetsAt } = JSON.parse(armed.at(-2)!).quotaLimits
    expect(await ending(armed)).toMatchObject({ kind: 'stopped', retryAt: resetsAt * 1000 })
  })

  test.for<[string, boolean]>([
    ['Automatic continue cancelled · /rate-limit-options to wait again', true],
    ['Automatic continue was turned off · this task will not resume on its own', true],
    ['Automatic continue cancelled · this session moved to the background', false],
    ['Automatic continue stopped after repeated usage-limit hits', false],
  ])('ends with "%s"', async ([words, cancelled]) => {
    const { turn, waitCancelled } = await read([...armed, notice(words)])
    expect([turn.retryAt, waitCancelled]).toEqual([undefined, cancelled])
  })
})

describe('a turn that wrapped up in the grace window', () => {
  const lines = linesOf('interactive-grace')
  const unattended = lines.filter((line) => !line.includes('continue automatically'))

  test('stopped on the limit', async () => {
    expect(await ending(unattended)).toMatchObject({ stop: { kind: 'limit', reset: null } })
  })

  test('takes its reset from the notice of a wait', async () => {
    const at = Date.parse('2027-01-04T15:39+01:00')
    expect(await ending(lines)).toMatchObject({ stop: { reset: { at } }, retryAt: at })
  })

  test.for([
    user('Next'),
    user('On', { origin: { kind: 'auto-continuation' } }),
    user('Earlier usage-limit notes no longer apply.', { isMeta: true }),
  ])('is over after %j', async (record) => {
    expect(await ending([...unattended, record, reply('Done.')])).toEqual({ kind: 'finished' })
  })
})

test("a subagent's own transcript is read, and a long one only at its end", async () => {
  const own = { isSidechain: true, agentId: 'a1' }
  expect(await ending([user('Go', own), { ...LIMIT, ...own }])).toMatchObject({ kind: 'stopped' })
  function* endless() {
    for (;;) yield JSON.stringify(reply('Done.', own))
  }
  expect((await readTranscript(endless(), OPTIONS))?.turn.outcome.kind).toBe('completed')
})
