import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { classifyStop } from '../core/index.ts'

const settings = { seed: 3, numRuns: 5000 }

const said = (text: string) =>
  classifyStop({ channel: 'assistant', text, observedAt: Date.UTC(2027, 0), zone: 'UTC' })

const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((all) => all.join(''))

const scope = fc.constantFrom('', 'session ', 'weekly ', "org's monthly spend ", 'Zephyr 9 ')
const notice = fc.oneof(
  joined(
    fc.oneof(
      scope.map((words) => `You've hit your ${words}limit`),
      scope.map((words) => `${words}limit reached`),
    ),
    fc.constantFrom('', ' · resets 3pm', ' ∙ resets 3pm (Asia/Tokyo)', '. Try again in 2 hours.'),
  ),
  fc.constantFrom(
    'Claude AI usage limit reached|1798908600',
    'API Error: 529 {"type":"overloaded_error"}',
    'API Error: Connection error.',
    'Not logged in · Please run /login',
    'Credit balance is too low',
    'Prompt is too long',
  ),
)

const sentence = joined(
  fc.constantFrom('The parser', 'Our banner', 'This branch', 'The log', 'Nothing', 'It', 'She'),
  fc.constantFrom(' shows', ' handles', ' never printed', ' still contains', ' should match'),
  fc.constantFrom('', ' this text', ' the following', ' it twice'),
)
const quoted = fc
  .tuple(notice, fc.constantFrom('%', '"%"', '“%”', '`%`', '**%**', '\n> %\n', '\n```\n%\n```\n'))
  .map(([text, marks]) => ({ text, quote: marks.replace('%', text) }))

const before = joined(sentence, fc.constantFrom(' ', ': ', '. ', '\n', ':\n\n'))
const after = joined(fc.constantFrom('. ', '\n', '\n\n', ' — '), sentence, fc.constant('.'))
const none = fc.constant('')
const around = fc.oneof(fc.tuple(before, none), fc.tuple(none, after), fc.tuple(before, after))

test('Law 3: quoting a notice inside prose never makes a stop', () => {
  fc.assert(
    fc.property(quoted, around, ({ text, quote }, [opening, closing]) => {
      expect(said(text)).not.toBeNull()
      expect(said(opening + quote + closing)).toBeNull()
    }),
    settings,
  )
})
