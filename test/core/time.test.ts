import * as O from 'fp-ts/lib/Option.js'
import { expect, test } from 'vitest'
import { parseDuration } from '../../core/time/duration.ts'
import { fromWall, wallTimeAt } from '../../core/time/zone.ts'

test.each([
  ['90s', 90_000],
  [' 2 Hours, 30 min ', 9_000_000],
  ['1.5h', 5_400_000],
  ['1w2d', 777_600_000],
  ['250ms', 250],
])('%j is a duration', (text, ms) => expect(parseDuration(text)).toEqual(O.some(ms)))

test.each(['', '5', '-5m', 'in 5m', '5m later', '2 schemas', '1 month', `${'9'.repeat(400)}s`])(
  '%j is not a duration',
  (text) => expect(parseDuration(text)).toEqual(O.none),
)

test('the wall time is that of the zone asked for', () => {
  expect(wallTimeAt(Date.parse('2026-12-31T18:15:09Z'), 'Asia/Kathmandu')).toEqual(
    O.some({ year: 2027, month: 1, day: 1, hour: 0, minute: 0, second: 9 }),
  )
})

test.each(['', 'constructor', 'Mars/Olympus'])('%j is not a zone', (zone) => {
  expect(wallTimeAt(0, zone)).toEqual(O.none)
})

test.each([
  ['skipped', 'America/New_York', '2026-03-08T02:30', '2026-03-08T07:30'],
  ['repeated', 'America/New_York', '2026-11-01T01:30', '2026-11-01T06:30'],
  ['skipped', 'Europe/Warsaw', '2026-03-29T02:30', '2026-03-29T01:30'],
  ['repeated', 'Europe/Warsaw', '2026-10-25T02:30', '2026-10-25T01:30'],
  ['repeated', 'Australia/Lord_Howe', '2026-04-05T01:45', '2026-04-04T15:15'],
])('a wall time %s in %s is the later instant', (_, zone, wall, instant) => {
  expect(fromWall(Date.parse(`${wall}Z`), zone)).toBe(Date.parse(`${instant}Z`))
})
