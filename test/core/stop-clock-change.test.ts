import { expect, test } from 'vitest'
import { classifyStop } from '../../core/index.ts'

test.for([
  ['skip', '2:30am (America/New_York)', '2027-03-14T05:00Z', '2027-03-14T07:30Z'],
  ['repeat', '1:30am (America/New_York)', '2026-11-01T03:00Z', '2026-11-01T06:30Z'],
  ['skip', '2:30am (Europe/Warsaw)', '2027-03-27T23:00Z', '2027-03-28T01:30Z'],
  ['repeat', '2:30am (Europe/Warsaw)', '2026-10-24T22:00Z', '2026-10-25T01:30Z'],
  ['repeat', '1:45am (Australia/Lord_Howe)', '2027-04-03T12:00Z', '2027-04-03T15:15Z'],
])('a time that the clocks %s, %s, is the later instant', ([, time, observed, at]) => {
  const text = `You've hit your limit · resets ${time}`
  const stop = classifyStop({
    channel: 'assistant',
    text,
    observedAt: Date.parse(observed),
    zone: 'UTC',
  })
  expect(stop.reset.at).toBe(Date.parse(at))
})
