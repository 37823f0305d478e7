import * as O from 'fp-ts/lib/Option.js'

/** What a calendar and a 24-hour clock show. Months count from 1. */
export interface WallTime {
  readonly year: number
  readonly month: number
  readonly day: number
  readonly hour: number
  readonly minute: number
  readonly second: number
}

/** The wall time at an instant, or none if the zone is unknown. */
export const wallTimeAt = (at: number, zone: string): O.Option<WallTime> =>
  O.tryCatch(() => {
    const parts = new Intl.DateTimeFormat('en-US', {
      timeZone: zone,
      hourCycle: 'h23',
      year: 'numeric',
      month: 'numeric',
      day: 'numeric',
      hour: 'numeric',
      minute: 'numeric',
      second: 'numeric',
    }).formatToParts(at)
    const field = (name: keyof WallTime): number =>
      Number(parts.find(({ type }) => type === name)?.value)
    return {
      year: field('year'),
      month: field('month'),
      day: field('day'),
      hour: field('hour'),
      minute: field('minute'),
      second: field('second'),
    }
  })
