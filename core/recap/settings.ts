import * as E from 'fp-ts/lib/Either.js'
import * as field from '../settings/fields.ts'
import type { Reading } from '../settings/fields.ts'

/** When recaps are written, from how much, and by whom. */
export interface RecapSettings {
  /** Recap finished turns without being asked. A request works either way. */
  readonly automatic: boolean
  /** Finished turns from one automatic recap to the next. */
  readonly everyTurns: number
  /** How long an agent must be quiet after a turn. */
  readonly quietSeconds: number
  /** The user's messages before the first automatic recap. */
  readonly startAfter: number
  /** How many of the user's latest messages are read, each with its replies. */
  readonly exchanges: number
  /** Automatic recaps that a model may write in 24 hours, on the whole machine. */
  readonly maxPerDay: number
  /** Recap agents that other agents started. */
  readonly subagents: boolean
  /** Hold a parent's recap while its subagents run, for up to ten minutes. */
  readonly waitForSubagents: boolean
  /** `same-as-agent`, `metadata`, `local`, `PROVIDER/MODEL`, or `PROVIDER` for its small model. */
  readonly model: string
  /** Under `same-as-agent`, go on to the small models of providers that the user did not name. */
  readonly fallback: boolean
}

/** Under these nothing is spent unasked, and no text goes to a provider that was not chosen. */
export const defaultRecapSettings: RecapSettings = {
  automatic: false,
  everyTurns: 1,
  quietSeconds: 10,
  startAfter: 3,
  exchanges: 8,
  maxPerDay: 200,
  subagents: false,
  waitForSubagents: false,
  model: 'same-as-agent',
  fallback: false,
}

/** The least and greatest value of each numeric setting. All are whole numbers. */
export const RECAP_RANGES = {
  everyTurns: { min: 1, max: 50 },
  quietSeconds: { min: 0, max: 3600 },
  startAfter: { min: 1, max: 50 },
  exchanges: { min: 1, max: 100 },
  maxPerDay: { min: 0, max: 10_000 },
} as const

const whole = ({ min, max }: { min: number; max: number }): field.Field<number> =>
  field.count(min, max)

const CHOICES = ['same-as-agent', 'metadata', 'local']

const model: field.Field<string> = (value) => {
  const name = typeof value === 'string' ? value.trim() : ''
  const choice = CHOICES.find((choice) => field.spelling(choice) === field.spelling(name))
  if (choice) return E.right(choice)
  return /^\w[\w.-]{0,99}(\/[\w@~][!-~]{0,199})?$/.test(name)
    ? E.right(name)
    : E.left(`${CHOICES.join(', ')}, a provider, or provider/model`)
}

const FIELDS: { readonly [Key in keyof RecapSettings]: field.Field<RecapSettings[Key]> } = {
  automatic: field.flag,
  everyTurns: whole(RECAP_RANGES.everyTurns),
  quietSeconds: whole(RECAP_RANGES.quietSeconds),
  startAfter: whole(RECAP_RANGES.startAfter),
  exchanges: whole(RECAP_RANGES.exchanges),
  maxPerDay: whole(RECAP_RANGES.maxPerDay),
  subagents: field.flag,
  waitForSubagents: field.flag,
  model,
  fallback: field.flag,
}

/** What is wrong with one field's value, such as `must be true or false`. Null when it is valid. */
export const recapSettingProblem = (key: keyof RecapSettings, value: unknown): string | null => {
  const read: E.Either<string, unknown> = FIELDS[key](value)
  return E.isLeft(read) ? `must be ${read.left}` : null
}

/**
 * Reads settings from outside. A field that is absent or wrong takes its default, except that a
 * wrong `model` means `local`: its author meant to choose who gets the text.
 */
export const readRecapSettings = (
  raw: unknown,
  defaults: RecapSettings = defaultRecapSettings,
): Reading<RecapSettings> => {
  const section = field.sectionOf('recap', raw, Object.keys(FIELDS))
  const otherwise = section.raw('model') === undefined ? defaults : { ...defaults, model: 'local' }
  return field.readFields('recap', section, otherwise, FIELDS)
}
