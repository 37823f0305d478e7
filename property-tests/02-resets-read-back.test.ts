import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { classifyStop, type Evidence } from '../core/index.ts'
import { DAY, HOUR, MINUTE, SECOND } from '../core/time/units.ts'

const settings = { seed: 2, numRuns: 300 }

const zone = fc.constantFrom(...Intl.supportedValuesOf('timeZone'))
const observedAt = fc.integer({ min: Date.UTC(2024, 0), max: Date.UTC(2035, 0) })

const down = (at: number, grain: number): number => Math.floor(at / grain) * grain

const readBack = (evidence: Partial<Evidence> & Pick<Evidence, 'observedAt' | 'zone'>) =>
  classifyStop({ channel: 'error', text: 'Usage limit reached', ...evidence })?.reset?.at

// Wall times are written by Intl, so that they owe nothing to the reader under test.
const CLOCK = { hour: 'numeric', minute: '2-digit' } as const
const DATE = { ...CLOCK, month: 'short', day: 'numeric' } as const
const FULL = { dateStyle: 'short', timeStyle: 'medium' } as const

/** A locale, its options, and how far ahead that form can point without ambiguity. */
const WALL_FORMS: [string, Intl.DateTimeFormatOptions, number][] = [
  ['en-US', CLOCK, 21 * HOUR],
  ['en-GB', CLOCK, 21 * HOUR],
  ['en-US', { ...CLOCK, weekday: 'long' }, 6 * DAY],
  ['en-US', DATE, 300 * DAY],
  ['en-US', { ...CLOCK, year: 'numeric', month: 'numeric', day: 'numeric' }, 20 * DAY],
  ['en-US', { dateStyle: 'full', timeStyle: 'short' }, 365 * DAY],
  ['en-GB', FULL, 20 * DAY],
  ['de-DE', { ...DATE, year: 'numeric' }, 365 * DAY],
  ['fr-FR', { ...DATE, year: 'numeric' }, 365 * DAY],
  ['es-ES', { ...DATE, year: 'numeric' }, 365 * DAY],
  ['pt-BR', { ...DATE, year: 'numeric' }, 365 * DAY],
  ['ru-RU', { ...DATE, year: 'numeric' }, 365 * DAY],
  ['zh-CN', { ...DATE, year: 'numeric' }, 365 * DAY],
  ['ja-JP', DATE, 300 * DAY],
  ['ko-KR', DATE, 300 * DAY],
  ['sv-SE', FULL, 365 * DAY],
]

test.each(WALL_FORMS)(
  'Law 2: a wall time in any zone reads back as the same instant (%s %j)',
  (locale, options, reach) => {
    const ahead = fc.integer({ min: MINUTE, max: reach })
    const naming = fc.constantFrom('name', 'offset', 'none')

    fc.assert(
      fc.property(observedAt, ahead, zone, zone, naming, (now, ahead, timeZone, other, naming) => {
        const at = down(now + ahead, MINUTE)
        const { format } = new Intl.DateTimeFormat(locale, { ...options, timeZone })
        // A wall time that the clocks repeat means the later instant, unless its offset is given.
        const repeat = [at + HOUR / 2, at + HOUR].find((later) => format(later) === format(at))
        const offset = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' })
        const suffix = {
          name: ` (${timeZone})`,
          offset: ` ${offset.format(at).split(' ').at(-1)}`,
          none: '',
        }[naming]

        const text = `Usage limit reached. Resets ${format(at)}${suffix}.`
        expect(readBack({ text, observedAt: now, zone: suffix ? other : timeZone })).toBe(
          naming === 'offset' ? at : (repeat ?? at),
        )
      }),
      settings,
    )
  },
)

const split = (ms: number): number[] => [
  Math.floor(ms / DAY),
  Math.floor((ms % DAY) / HOUR),
  Math.floor((ms % HOUR) / MINUTE),
  Math.floor((ms % MINUTE) / SECOND),
]
const spelled = (ms: number, units: string[], joint: string): string =>
  units.map((unit, index) => `${split(ms)[index]}${unit}`).join(joint)

const said = (words: string) => ({ text: `Usage limit reached. Try again ${words}.` })
const header = (name: string, value: unknown) => ({ headers: { [name]: String(value) } })
const seconds = (ms: number): number => Math.floor(ms / SECOND)

/** A name, the form's precision, and how it writes an instant that is some way ahead. */
const ZONELESS_FORMS: [string, number, (at: number, ahead: number) => Partial<Evidence>][] = [
  ['ISO stamp', 1, (at) => said(`at ${new Date(at).toISOString()}`)],
  ['epoch after a bar', SECOND, (at) => ({ text: `Usage limit reached|${seconds(at)}` })],
  ['Go duration', SECOND, (_, ms) => said(`in ${spelled(ms, ['d', 'h', 'm', 's'], '')}`)],
  ['words', MINUTE, (_, ms) => said(`in ${spelled(ms, [' days', ' hrs', ' minutes'], ', ')}`)],
  ['Chinese', MINUTE, (_, ms) => said(`${spelled(ms, ['天', '小时', '分钟'], '')}后`)],
  ['fractional seconds', 1, (_, ms) => said(`after ${ms / SECOND}s`)],
  ['retry-after', SECOND, (_, ms) => header('retry-after', seconds(ms))],
  ['retry-after-ms', 1, (_, ms) => header('Retry-After-Ms', ms)],
  ['HTTP date', SECOND, (at) => header('retry-after', new Date(at).toUTCString())],
  ['epoch header', 1, (at) => header('x-ratelimit-reset', at)],
  ['payload', SECOND, (at) => ({ payload: { error: { resetsAt: seconds(at) } } })],
  ['quoted field', SECOND, (_, ms) => said(JSON.stringify(`{"retryDelay": "${seconds(ms)}s"}`))],
]

test.each(ZONELESS_FORMS)(
  'Law 2: a reset reads back as the same instant, within its precision (%s)',
  (_, precision, write) => {
    const ahead = fc.integer({ min: SECOND, max: 60 * DAY })
    fc.assert(
      fc.property(observedAt, ahead, zone, (now, ahead, zone) => {
        const at = readBack({ ...write(now + ahead, ahead), observedAt: now, zone })
        expect(Math.abs(now + ahead - (at ?? NaN))).toBeLessThan(precision)
      }),
      settings,
    )
  },
)
