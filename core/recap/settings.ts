import * as t from 'io-ts'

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
export const RECAP_DEFAULTS: RecapSettings = {
  automatic: false,
  everyTurns: 1,
  quietSeconds: 10,
  startAfter: 3,
  exchanges: 8,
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
} as const

interface Rule<A> {
  readonly accepts: (value: unknown) => value is A
  readonly problem: string
}

const toggle: Rule<boolean> = { accepts: t.boolean.is, problem: 'must be true or false' }

const whole = ({ min, max }: { min: number; max: number }): Rule<number> => ({
  accepts: (value): value is number => t.Int.is(value) && value >= min && value <= max,
  problem: `must be a whole number from ${min} to ${max}`,
})

const RULES: { readonly [Key in keyof RecapSettings]: Rule<RecapSettings[Key]> } = {
  automatic: toggle,
  everyTurns: whole(RECAP_RANGES.everyTurns),
  quietSeconds: whole(RECAP_RANGES.quietSeconds),
  startAfter: whole(RECAP_RANGES.startAfter),
  exchanges: whole(RECAP_RANGES.exchanges),
  subagents: toggle,
  waitForSubagents: toggle,
  model: {
    accepts: (value): value is string =>
      t.string.is(value) && /^\w[\w.-]{0,99}(\/[\w@~][!-~]{0,199})?$/.test(value),
    problem: 'must be same-as-agent, metadata, local, a provider, or provider/model',
  },
  fallback: toggle,
}

/** What is wrong with one field's value, such as `must be true or false`. Null when it is valid. */
export const recapSettingProblem = (key: keyof RecapSettings, value: unknown): string | null =>
  RULES[key].accepts(value) ? null : RULES[key].problem

const isKey = (key: string): key is keyof RecapSettings => Object.hasOwn(RULES, key)

/** Reads settings from outside. A field that is absent or wrong takes its default. */
export const readRecapSettings = (
  raw: unknown,
  defaults: RecapSettings = RECAP_DEFAULTS,
): { readonly settings: RecapSettings; readonly problems: readonly string[] } => {
  const given = raw ?? {}
  if (!t.UnknownRecord.is(given))
    return { settings: defaults, problems: ['the recap settings must be an object'] }

  const fields = Object.entries(given)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({
      key,
      value,
      problem: isKey(key) ? recapSettingProblem(key, value) : 'is not a recap setting',
    }))
  const valid = fields.flatMap(({ key, value, problem }) =>
    problem ? [] : [[key, value] as const],
  )
  return {
    settings: { ...defaults, ...Object.fromEntries(valid) },
    problems: fields.flatMap(({ key, problem }) => (problem ? [`${key} ${problem}`] : [])),
  }
}
