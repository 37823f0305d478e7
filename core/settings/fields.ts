// Settings as people type them. A refusal says what was expected, never what was typed.
import * as E from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as O from 'fp-ts/lib/Option.js'
import * as t from 'io-ts'
import { plainLine } from '../text/plain.ts'
import { redact } from '../text/redact.ts'
import { formatDuration } from '../text/time.ts'
import { parseDuration } from '../time/duration.ts'

/** Reads one value, or says what it must be. */
export type Field<A> = (value: unknown) => E.Either<string, A>

/** Settings with every bad key at its default, and one line about each of those keys. */
export interface Reading<A> {
  readonly settings: A
  readonly problems: readonly string[]
}

export const flag: Field<boolean> = E.fromPredicate(t.boolean.is, () => 'true or false')

/** Text to be shown. A project's settings can come from a stranger, so it loses any escapes. */
export const line: Field<string> = (value) =>
  typeof value === 'string' ? E.right(plainLine(value)) : E.left('text')

export const filledText: Field<string> = (value) =>
  typeof value === 'string' && value.trim() !== '' ? E.right(value) : E.left('text, not blank')

export const count =
  (least: number, most: number): Field<number> =>
  (value) => {
    const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value
    return t.Int.is(number) && number >= least && number <= most
      ? E.right(number)
      : E.left(`a whole number from ${least} to ${most}`)
  }

export const duration =
  (least: number, most: number): Field<number> =>
  (value) =>
    pipe(
      typeof value === 'string' ? parseDuration(value) : O.none,
      O.filter((ms) => ms >= least && ms <= most),
      E.fromOption(
        () =>
          `a duration with its unit, such as "10m", from ${formatDuration(least)} to ${formatDuration(most)}`,
      ),
    )

export const list =
  <A>(item: Field<A>, most: number): Field<readonly A[]> =>
  (value) =>
    t.UnknownArray.is(value) && value.length <= most
      ? pipe(
          value,
          E.traverseArray(item),
          E.mapLeft((expected) => `a list, each item ${expected}`),
        )
      : E.left(`a list of at most ${most} items`)

/** `maxWait`, `max_wait` and `Max Wait` are the same key. */
export const spelling = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '')

/**
 * One object of a settings file. A host that merges two files keeps each spelling of its name
 * apart, and people write `name.key` too, so all of those are joined.
 */
export const settingsNamed = (file: Readonly<Record<string, unknown>>, name: string): unknown => {
  const parts = Object.entries(file).flatMap(([typed, value]) => {
    const [head = '', ...rest] = typed.split('.')
    if (spelling(head) !== name) return []
    return [rest.length > 0 ? { [rest.join('.')]: value } : value]
  })
  return parts.every(t.UnknownRecord.is)
    ? Object.fromEntries(parts.flatMap((part) => Object.entries(part)))
    : parts.find((part) => !t.UnknownRecord.is(part))
}

/** An object of settings, being read key by key. */
export interface Section {
  /** The value as typed. */
  readonly raw: (key: string) => unknown
  /** The keys that are not among those declared, with their values. */
  readonly strays: readonly (readonly [string, unknown])[]
  readonly problems: readonly string[]
}

export const sectionOf = (path: string, value: unknown, keys: readonly string[]): Section => {
  const entries = t.UnknownRecord.is(value) ? Object.entries(value) : []
  const known = keys.map(spelling)
  const strays = entries.filter(([key]) => !known.includes(spelling(key)))
  const misshapen = value !== undefined && !t.UnknownRecord.is(value)
  return {
    raw: (key) => entries.findLast(([typed]) => spelling(typed) === spelling(key))?.[1],
    strays,
    problems: misshapen
      ? [`${path} must be an object`]
      : strays.map(([key]) => `${path}.${redact(plainLine(key))} is not a setting`),
  }
}

/** Reads a section whose keys are those of `defaults`, each with its own field. */
export const readFields = <A extends object>(
  path: string,
  section: Section,
  defaults: A,
  fields: { readonly [Key in keyof A]: Field<A[Key]> },
): Reading<A> => {
  const settings = { ...defaults }
  const problems = [...section.problems]
  for (const key in fields) {
    const value = section.raw(key)
    if (value === undefined) continue
    const read = fields[key](value)
    if (E.isRight(read)) settings[key] = read.right
    else problems.push(`${path}.${key} must be ${read.left}`)
  }
  return { settings, problems }
}

const merged = (under: unknown, over: unknown): unknown => {
  if (!t.UnknownRecord.is(under) || !t.UnknownRecord.is(over)) return over
  const entries = [...Object.entries(under), ...Object.entries(over)]
  const byName = new Map<string, readonly [string, unknown]>()
  for (const [key, value] of entries)
    byName.set(spelling(key), [key, merged(byName.get(spelling(key))?.[1], value)])
  return Object.fromEntries(byName.values())
}

/** The machine's settings file with a host's own on top, key by key. */
export const layeredSettings = (
  { unreadable, ...machine }: Readonly<Record<string, unknown>>,
  host: Readonly<Record<string, unknown>>,
): Readonly<Record<string, unknown>> => {
  // A file that cannot be read may have said no.
  if (unreadable === true)
    return layeredSettings(layeredSettings(machine, host), { autoresume: { enabled: false } })
  const ours = ['autoresume', 'recap']
  const others = Object.entries({ ...machine, ...host }).filter(
    ([key]) => !ours.includes(spelling(key.split('.')[0] ?? '')),
  )
  const layered = ours.map((name) => {
    const [under, over] = [settingsNamed(machine, name), settingsNamed(host, name)]
    // What is not an object may have meant "off", so it is kept to be reported.
    return [name, t.UnknownRecord.is(under) ? merged(under, over) : under] as const
  })
  return Object.fromEntries([...others, ...layered])
}
