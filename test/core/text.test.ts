import { expect, test } from 'vitest'
import {
  countdownOf,
  defaultResumeSettings,
  formatDuration,
  formatTime,
  promptText,
} from '../../core/index.ts'

const now = Date.parse('2027-01-04T22:30:00Z')

test.for([
  [-5, '0s'],
  [1, '1s'],
  [2_548_000, '42m 28s'],
  [3_605_000, '1h 5s'],
  [90_061_000, '1d 1h'],
])('%i ms is %s', ([ms, text]) => {
  expect(formatDuration(ms)).toBe(text)
})

test.for([
  ['2027-01-04T23:05:00Z', 'UTC', '23:05'],
  ['2027-01-04T23:05:00Z', 'Europe/Warsaw', 'Jan 5 00:05'],
  ['2027-01-05T03:00:00Z', 'Asia/Tokyo', '12:00'],
  ['2028-01-04T23:05:00Z', 'UTC', 'Jan 4 2028 23:05'],
  ['2027-01-04T23:05:00Z', 'Nowhere/Land', '23:05 UTC'],
])('%s in %s is %s', ([at, zone, text]) => {
  expect(formatTime(Date.parse(at), now, zone)).toBe(text)
})

const wording = { now, zone: 'UTC', settings: defaultResumeSettings }

test.for([
  ['backoff', 900_000, '⏳ retry in 15m · 2/5', 30_000],
  ['backoff', 61_000, '⏳ retry in 2m · 2/5', 1000],
  ['backoff', 9500, '⏳ retry in 10s · 2/5', 500],
  ['header', 900_000, '⏳ resume 22:45', 30_000],
  ['header', 5000, '⏳ resume 22:30 · in 5s', 1000],
  ['header', -1, '⏳ resume 22:29 · in 0s', Infinity],
])('a %s wait with %i ms left shows “%s”', ([basis, left, text, fresh]) => {
  expect(countdownOf({ basis, attempt: 2, until: now + left }, wording)).toEqual({
    text,
    staleAt: now + fresh,
  })
})

test.for([
  ['{model} {constructor} {provider}', '$& {provider} {constructor} a [2J'],
  ['{reset_abs}', 'Continue.'],
])('the template “%s” treats values as text', ([resuming, text]) => {
  const ending = { kind: 'stopped', stop: { kind: 'limit', reset: null } }
  const end = { ending, provider: 'a\u001b[2J', model: '$& {provider}' }
  const settings = { ...defaultResumeSettings, templates: { resuming } }
  expect(promptText(end, null, { ...wording, settings })).toBe(text)
})
