import { describe, expect, test } from 'vitest'
import { awayNote, formatTime, readRecapReply, recapPrompt } from '../../core/index.ts'

const user = (text) => ({ kind: 'user', text })
const assistant = (text) => ({ kind: 'assistant', text })
const tool = (status, files) => ({ kind: 'tool', name: 'edit', status, files })
const TODOS = {
  kind: 'todos',
  todos: [
    { text: 'Patch', status: 'completed' },
    { text: 'Ship', status: 'pending' },
    { text: 'Test', status: 'in-progress' },
  ],
}

const recordOf = (items, { exchanges = 8, history = [], title } = {}) => {
  const { prompt } = recapPrompt({ provider: 'claude', title, items }, history, exchanges)
  return JSON.parse(prompt.slice(prompt.indexOf('\n')))
}

describe('what is read', () => {
  test('the latest exchanges, the title, the to-do, and the last recap by a model', () => {
    const items = [user('old'), user('new'), assistant('a'), tool('failed'), TODOS, assistant('b')]
    const history = [
      { summary: '3 tool calls', writer: null },
      { summary: 'Goal', writer: {} },
    ]
    expect(recordOf(items, { exchanges: 1, history, title: 'Login' })).toEqual({
      title: 'Login',
      firstRequest: 'old',
      currentTodo: 'Test',
      previousRecap: 'Goal',
      messages: [
        { from: 'user', text: 'new' },
        { from: 'assistant', text: 'a\nb' },
      ],
    })
  })

  test('errors are cut to 300 characters, and no part of a key survives the cut', () => {
    const text = `${'x '.repeat(142)}ghp_${'a1'.repeat(18)} ${'y'.repeat(100)}`
    const [error] = recordOf([{ kind: 'error', text }]).messages
    expect(error.text).toHaveLength(300)
    expect(error.text).not.toContain('ghp_')
  })

  test.each([
    ['Latin', 'word ', 32_000],
    ['Chinese', '修复登录', 9000],
    ['emoji', '😀', 9000],
  ])('long %s messages shrink to the budget and keep both ends', (_, word, most) => {
    const long = `begin ${word.repeat(2000)} end`
    const items = Array.from({ length: 20 }, () => [user(long), assistant(long)]).flat()
    const record = recordOf(items, { exchanges: 100 })
    expect(JSON.stringify(record).length).toBeLessThan(most)
    expect(JSON.stringify(record).length).toBeGreaterThan(most / 2)
    expect(record.messages.length).toBeGreaterThanOrEqual(16)
    for (const { text } of record.messages) {
      expect(text).toMatch(/^begin .* … .* end$/)
      expect(text.isWellFormed()).toBe(true)
    }
  })

  test('a hundred short exchanges are read whole', () => {
    const items = Array.from({ length: 120 }, (_, n) => [user(`do ${n}`), assistant('done')]).flat()
    const { messages } = recordOf(items, { exchanges: 100 })
    expect(messages).toHaveLength(200)
    expect(messages[0].text).toBe('do 20')
  })
})

describe('a reply', () => {
  test.each([
    ['Fixed it.\nNext: merge.', 'Fixed it.', 'merge.'],
    ['**Recap:** Fixed `a_b`.\n\n- **Next step:** merge.', 'Fixed a_b.', 'merge.'],
    ['Here is the recap:\nFixed\nit. Next: merge.', 'Fixed it.', 'merge.'],
    ['```json\n{"summary":"Fixed it.","next":null}\n```', 'Fixed it.', null],
    ['{"recap":"Fixed it.","next_step":"merge"}', 'Fixed it.', 'merge'],
    ['<think>Next: guess</think>Fixed it.\nNext: None.', 'Fixed it.', null],
    ['Decide what is next: a or b.', 'Decide what is next: a or b.', null],
    ['已修复。Next：合并', '已修复。', '合并'],
    ['\u001b[31mFixed\u001b[0m\u0007 \u202eit.', 'Fixed it.', null],
  ])('%j is read', (reply, summary, next) => {
    expect(readRecapReply(reply)).toEqual({ summary, next })
  })

  test.each(['', '...', '<think>never closed', '{"summary":', '{"error":"x"}', 'Next: merge'])(
    '%j holds no recap',
    (reply) => expect(readRecapReply(reply)).toBeNull(),
  )

  test('is cut at a sentence when over 60 words', () => {
    const sentence = `${'word '.repeat(19)}v1.2.`
    expect(readRecapReply(`${sentence} `.repeat(4)).summary).toBe(`${sentence} `.repeat(3).trim())
    expect(readRecapReply('word '.repeat(90)).summary).toBe(`${'word '.repeat(60).trim()}…`)
    expect(readRecapReply('修复了。'.repeat(300)).summary).toBe('修复了。'.repeat(175))
  })
})

test('the away note tells of handovers and repeated stops, in the user’s zone', () => {
  const at = (hour) => Date.UTC(2027, 0, 4, hour)
  const handover = { stoppedAt: at(1), cause: 'limit', wentOnAt: at(2), handedTo: 'codex' }
  const resume = { stoppedAt: at(3), cause: 'transient', wentOnAt: at(4) }
  const noteIn = (zone, away) => awayNote(away, undefined, (time) => formatTime(time, at(9), zone))
  expect(noteIn('UTC', [])).toBeNull()
  expect(noteIn('Asia/Tokyo', [handover])).toBe(
    'While you were away: stopped at 10:00 on a usage limit; handed over to codex at 11:00.',
  )
  expect(noteIn('UTC', [resume, { ...resume, wentOnAt: at(6) }])).toBe(
    'While you were away: stopped 2 times, first at 03:00 on a temporary fault at the provider; last resumed at 06:00.',
  )
})

test('half a character in a reply is dropped', () => {
  const reply = String.raw`{"summary":"Fixed it\ud83d.","next":"Merge\ude00"}`
  expect(readRecapReply(reply)).toEqual({ summary: 'Fixed it.', next: 'Merge' })
})
