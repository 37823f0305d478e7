import { expect, test } from 'vitest'
import { classifyStop } from '../../core/public.ts'

const observedAt = Date.parse('2027-01-04T01:00Z')
const read = (text, channel = 'error') => classifyStop({ text, channel, observedAt, zone: 'UTC' })
const LIMIT = "You've hit your limit · resets 3pm (Asia/Tokyo)"

test.for(['> ', '>', '> > ', '  >> ', '# ', '## ', '// ', '-- ', '; ', ' * ', '> │ '])(
  'a notice wrapped under "%s" keeps its time and zone',
  (prefix) => {
    for (const end of ['\n', '\r\n'])
      for (const before of ['3pm', '(Asia', 'kyo)']) {
        const text = prefix + LIMIT.replace(before, `${end}${prefix}${before}`)
        expect(read(text).reset?.at, text).toBe(Date.parse('2027-01-04T06:00Z'))
      }
  },
)

test('an agent that quotes a notice has not stopped', () => {
  for (const lead of ['> ', '\n> ', 'It said:\n> '])
    expect(read(lead + LIMIT, 'assistant')).toBeNull()
})

test.for([
  ['Invalid API key · Please run /login', 'auth'],
  ['OAuth token revoked · Please run /login', 'auth'],
  ['Your access token could not be refreshed. Please log out and sign in again.', 'auth'],
  ['Request timed out', 'transient'],
  ['Insufficient balance', 'billing'],
  ["Codex ran out of room in the model's context window.", 'context'],
])('of a limit and "%s" in a log, the later decides', ([notice, kind]) => {
  for (const margin of ['', '  ⎿  ', '[2027-01-04 00:59:00] ']) {
    const log = (...lines) => lines.map((line) => margin + line).join('\n')
    expect(read(log(LIMIT, 'Reading files', notice)).kind).toBe(kind)
    expect(read(log(notice, 'Reading files', LIMIT)).kind).toBe('limit')
  }
})

test('advice under a limit is no new stop', () => {
  expect(read(`${LIMIT}\nUpgrade your plan to continue.`).kind).toBe('limit')
})

test.for(['Error Code: weekly_rate_limited', 'Error type: weekly limit'])(
  '"%s" under a limit is no new stop',
  (label) => {
    const text = `Too many requests. Please try again in 2 minutes.\n${label}`
    expect(read(text).reset?.at).toBe(observedAt + 120_000)
  },
)

test('a remedy makes a notice of unknown words, but not of a sentence that quotes one', () => {
  expect(read('Credentials are stale · Please run /login', 'assistant').kind).toBe('auth')
  for (const lead of ['It should match ', 'She wrote: ', 'We print “'])
    expect(read(`${lead}Not logged in · Please run /login`, 'assistant')).toBeNull()
})

test('the budget that a user gave one run is no matter of billing', () => {
  for (const text of ['Reached maximum budget ($0.5)', 'Error: Reached maximum budget ($5)'])
    expect(read(text).kind).toBe('other')
})
