// The many ways in which models dress up the same reply.
import { expect, test } from 'vitest'
import { readRecapReply } from '../../core/index.ts'

test.for([
  '<thinking>Hm.</thinking>Fixed it.',
  'Hm, the tag was opened for me.</think>Fixed it.',
  '<think>One.</think><think>Two.</think>Fixed it.',
  'Fixed it.<thinking>Never\nclosed',
  '## Summary\nFixed it.',
  'Recap : Fixed it.',
  'Here’s your short recap: Fixed it.',
  '```\n> Fixed it.\n  ```',
  '```text\n  -  Recap: Fixed it.\n```',
  'Recap:\n{"summary":"Fixed it."}',
  '{"summary":7,"recap":"Fixed it."}',
])('%j is a bare summary', (reply) => {
  expect(readRecapReply(reply)).toEqual({ summary: 'Fixed it.', next: null })
})

test.for([
  'Wrote the summary: it is short.',
  'Moved a - b > c into #4.',
  '-1 is now refused.',
  'Recaps work. Tests pass.',
  'Guarded rows[i].',
  '42',
])('%j is left as it is', (reply) => {
  expect(readRecapReply(reply).summary).toBe(reply)
})

test.for([
  'Fixed it.\n\tNEXT STEPS : merge',
  'Fixed it.\n  * Next: merge',
  '{"summary":"Fixed it.","next":"merge"}',
  '{"summary":"Fixed it.","nextStep":"merge"}',
])('%j names a next step', (reply) => {
  expect(readRecapReply(reply)).toEqual({ summary: 'Fixed it.', next: 'merge' })
})

const nextIn = (step) => readRecapReply(`Fixed it.\nNext: ${step}`).next

test.for(['—', 'N/A', '(none).', 'Nothing yet', 'none agreed', 'No next step was agreed.'])(
  '%j is no step',
  (step) => expect(nextIn(step)).toBeNull(),
)

test.for(['None of the tests run yet, so fix them', 'Return null'])('%j is a step', (step) => {
  expect(nextIn(step)).toBe(step)
})

test('a cut falls at the end of a sentence, never inside a version number', () => {
  expect(readRecapReply(`Done! Now v1.2 ${'word '.repeat(70)}`).summary).toBe('Done!')
})

test('a reply with no spaces is cut at 700 characters', () => {
  expect(readRecapReply(`${'修'.repeat(700)}。好`).summary).toBe(`${'修'.repeat(699)}…`)
})

test('a fence in the middle of a line takes no words with it', () => {
  expect(readRecapReply('Fixed how ``` is parsed.').summary).toBe('Fixed how is parsed.')
})

test('a runaway reply is not read to its end', () => {
  expect(readRecapReply(`${'Fixed it. '.repeat(500)}\nNext: merge`).next).toBeNull()
})
