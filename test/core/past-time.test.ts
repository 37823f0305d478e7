import { expect, test } from 'vitest'
import { parsePastTime } from '../../core/host.ts'

/** Noon in Warsaw, on the day that its clocks went forward. */
const read = (text) => parsePastTime(text, Date.parse('2027-03-28T12:00+02:00'), 'Europe/Warsaw')

test.each([
  ['2027-01-02', '2027-01-02T00:00+01:00'],
  ['2027-01-02 15:44', '2027-01-02T15:44+01:00'],
  ['2027-01-02T15:44:05.250Z', '2027-01-02T15:44:05.250Z'],
  ['2027-01-02T15:44-05', '2027-01-02T15:44-05:00'],
  ['Jan 2 2027', '2027-01-02T00:00+01:00'],
  ['1799150400', '2027-01-05T12:00Z'],
  ['today', '2027-03-28T00:00+01:00'],
  [' Yesterday ', '2027-03-27T00:00+01:00'],
  ['yesterday at 8 AM', '2027-03-27T08:00+01:00'],
  ['8am', '2027-03-28T08:00+02:00'],
  ['23:00', '2027-03-27T23:00+01:00'],
])('%j is %s', (text, iso) => expect(read(text)).toBe(Date.parse(iso)))

test.each(['', '8', '2027', '01/02/2027', '2027-02-30', '2027-01-02 soon', 'tomorrow', '25:00'])(
  '%j is refused',
  (text) => expect(read(text)).toBeNull(),
)
