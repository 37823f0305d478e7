import { MINUTE } from '../../time/units.ts'
import type { Clues } from '../evidence/clues.ts'
import { isHeader, type Field } from '../evidence/fields.ts'
import { anyOf } from '../pattern.ts'
import { readField } from './field-value.ts'
import type { Reading } from './reading.ts'

/** Fields that say how full a window is: [name, its value when exhausted, when open]. */
const GAUGES: readonly (readonly [RegExp, RegExp, RegExp])[] = [
  [/remaining/, /^0(?!\.?0*[1-9])/, /^\d/],
  [/percent/, /^[1-9]\d\d/, /^\d/],
  [/utilization/, /^(1(?!\d)|[1-9]\d\d)/, /^\d/],
  [/status/, /^(rejected|exceeded)/, /^(allowed|within)/],
]

/** Without these words, the fields of one window have the same name. */
const ROLE =
  /\b(resets?|at|in|after|seconds|ms|time|remaining|used|percent|utilization|status|window|minutes)\b| /g

const RESET = anyOf(
  /\bresets?\b|^retry (delay|at|in)/,
  /^(wait|cooldown) (time|until|seconds|ms)|(available|clears|renews) (at|in)\b/,
)

/** Paid overage has a reset of its own, but the plan's window reopens without it. */
const IRRELEVANT = /overage|last reset/

const windowOf = ({ source, scope, name }: Field): string =>
  `${source} ${scope} ${name.replace(ROLE, '')}`

/** Whether each window that has a gauge is exhausted. */
const gaugesIn = (fields: readonly Field[]): ReadonlyMap<string, boolean> => {
  const windows = new Map<string, boolean>()
  for (const field of fields) {
    const [, exhausted, open] = GAUGES.find(([name]) => name.test(field.name)) ?? []
    if (exhausted?.test(field.value)) windows.set(windowOf(field), true)
    else if (open?.test(field.value) && !windows.has(windowOf(field)))
      windows.set(windowOf(field), false)
  }
  return windows
}

/** Of several windows, the last to reopen decides. */
const latest = (readings: readonly Reading[]): Reading | undefined =>
  readings.toSorted((a, b) => b.at - a.at)[0]

/** The length of the longest exhausted window, where a field states it. */
export const exhaustedMinutes = ({ fields }: Clues): number | undefined => {
  const lengths = fields.filter(({ name }) => name.endsWith('window minutes'))
  if (lengths.length === 0) return undefined
  const gauges = gaugesIn(fields)
  return lengths
    .filter((field) => gauges.get(windowOf(field)))
    .map(({ value }) => parseInt(value))
    .toSorted((a, b) => b - a)[0]
}

interface Windows {
  /** When the exhausted windows reopen. */
  readonly exhausted?: Reading | undefined
  /** The reset of those that have no gauge. A window known to have room never counts. */
  readonly ungauged?: Reading | undefined
}

/** The resets stated by rate-limit headers, or by all the other fields. */
export const windowsIn = (
  where: 'headers' | 'body',
  { fields: all, observedAt }: Clues,
): Windows => {
  if (all.length === 0) return {}
  const fields = all.filter((field) => isHeader(field) === (where === 'headers'))
  const resets = fields.filter(({ name }) => RESET.test(name) && !IRRELEVANT.test(name))
  if (resets.length === 0) return {}

  const gauges = gaugesIn(fields)
  const states = resets.map((field) => gauges.get(windowOf(field)))
  const resetWhere = (isExhausted: true | undefined): Reading | undefined => {
    const readings = resets
      .filter((_, index) => states[index] === isExhausted)
      .map((field) => readField(field, observedAt))
      .filter((reading) => reading !== undefined)
    // An instant does not depend on how long the message took to reach us.
    return latest(readings.filter(({ isInstant }) => isInstant)) ?? latest(readings)
  }
  // An exhausted window that has already reopened is an old record.
  const exhausted = resetWhere(true)
  return exhausted && exhausted.at > observedAt - MINUTE
    ? { exhausted }
    : { ungauged: resetWhere(undefined) }
}
