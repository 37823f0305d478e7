import { expect, test } from 'vitest'
import {
  admit,
  nextClockTime,
  parseClockTime,
  parseDailySpan,
  readAutoresume,
} from '../../core/index.ts'
import { knowing } from './quota-facts.ts'
import { HOUR, ROUTE } from './resume-stories.ts'

test.for([
  ...['08:00', '8', ' 8 AM ', '8a.m.', '0800', '8h', '8.00'].map((text) => [text, 8]),
  ...[
    ['8:30pm', 20.5],
    ['12am', 0],
    ['12 pm', 12],
    ['24:00', 0],
    ['Noon', 12],
    ['midnight', 0],
  ],
  ...['', '24:01', '13pm', '0am', '8:60', 'soon', '8 tomorrow', 'at 8'].map((text) => [text, null]),
])('the time %j', ([text, hours]) => {
  expect(parseClockTime(text)).toBe(hours && hours * HOUR)
})

test.for([
  ...['23:00-07:00', '11pm-7am', '11 PM to 7 AM', '23 – 7', '11pm-07:00'].map((text) => [
    text,
    [23, 7],
  ]),
  ['5:00-9:00', [5, 9]],
  ...['11-7', '11-7am', '9:30-5pm', '23:00', '1:00-2:00-3:00', '8am-8am', 'late-7am'].map(
    (text) => [text, null],
  ),
])('the span %j', ([text, ends]) => {
  expect(parseDailySpan(text)).toEqual(ends && { from: ends[0] * HOUR, to: ends[1] * HOUR })
})

test('a time of day is its next occurrence', () => {
  expect([7, 8].map((now) => nextClockTime(8 * HOUR, now * HOUR, 'UTC') / HOUR)).toEqual([8, 32])
})

test.for([
  ['before them', '11pm-7am', '2027-01-04T21:59Z', null],
  ['at their start', '11pm-7am', '2027-01-04T22:00Z', '2027-01-05T06:00Z'],
  ['after midnight', '11pm-7am', '2027-01-05T05:59Z', '2027-01-05T06:00Z'],
  ['at their end', '11pm-7am', '2027-01-05T06:00Z', null],
  ['as the clocks go forward', '11pm-7am', '2027-03-27T23:00Z', '2027-03-28T05:00Z'],
  ['as they go back', '11pm-7am', '2027-10-30T22:00Z', '2027-10-31T06:00Z'],
  ['that end in the skipped hour', '01:00-02:30', '2027-03-28T00:30Z', '2027-03-28T01:30Z'],
  ['that end in the repeated one', '01:00-02:30', '2027-10-30T23:30Z', '2027-10-31T01:30Z'],
])('quiet hours in Warsaw, %s', ([, quietHours, now, until]) => {
  const { settings } = readAutoresume({ autoresume: { quietHours } })
  const situation = { ...knowing([], Date.parse(now), settings), zone: 'Europe/Warsaw' }
  expect(admit({ purpose: 'resume', agent: 'a', route: ROUTE }, situation)).toEqual(
    until ? { kind: 'wait', why: 'quietHours', until: Date.parse(until) } : { kind: 'go' },
  )
})

test('the guards are read as people type them, and one that is unclear sends nothing', () => {
  const read = (autoresume) => readAutoresume({ autoresume }).settings
  expect(
    read({ reserve: '10 %', max_unattended: '8h', paidOverage: true, quietHours: 'Off' }),
  ).toMatchObject({
    ...{ enabled: true, reserve: 10, maxUnattended: 8 * HOUR, paidOverage: true, quietHours: null },
  })
  for (const typed of [
    { reserve: 0.1 },
    { reserve: 100 },
    { quietHours: '11-7' },
    { paidOverage: 'no' },
    { quietHour: 'x' },
  ])
    expect(read(typed).enabled).toBe(false)
})
