import * as E from 'fp-ts/lib/Either.js'
import * as t from 'io-ts'
import { defaultFallbackSettings, type FallbackSettings } from '../handover/fallback.ts'
import { DEFAULT_HOLD, defaultResumeSettings, type ResumeSettings } from '../resume/settings.ts'
import { plainLine } from '../text/plain.ts'
import { parseDailySpan, type DailySpan } from '../time/clock-time.ts'
import { DAY, SECOND } from '../time/units.ts'
import * as field from './fields.ts'
import type { Reading } from './fields.ts'

const LONGEST = 366 * DAY

const modelName: field.Field<string> = (value) =>
  typeof value === 'string' && /\S\/\S/.test(value) ? E.right(value) : E.left('"provider/model"')

const reserve: field.Field<number> = (value) =>
  field.count(0, 99)(typeof value === 'string' ? value.replace(/%\s*$/, '') : value)

const quietHours: field.Field<DailySpan | null> = (value) =>
  value === null || (typeof value === 'string' && /^\s*(none|off)?\s*$/i.test(value))
    ? E.right(null)
    : E.fromNullable('two times of day, such as "23:00-07:00" or "11pm-7am"')(
        typeof value === 'string' ? parseDailySpan(value) : null,
      )

const FIELDS = {
  enabled: field.flag,
  backoff: field.list(field.duration(SECOND, LONGEST), 100),
  maxWait: field.duration(SECOND, LONGEST),
  maxResumes: field.count(1, 1000),
  maxUnattended: field.duration(SECOND, LONGEST),
  reserve,
  paidOverage: field.flag,
  quietHours,
  maxHold: field.duration(0, LONGEST),
  fallback: field.list(modelName, 100),
  fallbackAfter: field.duration(0, LONGEST),
}

const TEMPLATES = {
  waiting: field.line,
  waiting_backoff: field.line,
  waiting_retry: field.line,
  exhausted: field.line,
  resuming: field.filledText,
  retrying: field.filledText,
  continuing: field.filledText,
}

/** The keys that hold back spending. */
const BOUNDS = [
  'enabled',
  'backoff',
  'maxWait',
  'maxResumes',
  'maxUnattended',
  'reserve',
  'paidOverage',
  'quietHours',
  'maxHold',
  'fallbackAfter',
] as const

/** Whether a name is a slip of the hand away from another. */
const resembles = (typed: string, name: string): boolean => {
  const letters = Array.from(new Set(name.toLowerCase()))
  const missing = letters.filter((letter) => !typed.toLowerCase().includes(letter))
  return missing.length <= 1 && Math.abs(field.spelling(typed).length - name.length) <= 2
}

const mayMeanLess = ([key, value]: readonly [string, unknown]): boolean =>
  value === false ||
  value === 0 ||
  /^off$/i.test(key) ||
  BOUNDS.some((bound) => resembles(key, bound))

/** Someone who got a bound wrong, in its name or its value, may have meant to send less. */
const isUnclear = (raw: unknown, section: field.Section): boolean =>
  (raw !== undefined && !t.UnknownRecord.is(raw)) ||
  BOUNDS.some(
    (key) => section.raw(key) !== undefined && E.isLeft<string>(FIELDS[key](section.raw(key))),
  ) ||
  section.strays.some(mayMeanLess)

/** Objects of a settings file that were surely meant for us. */
const misplaced = (file: Readonly<Record<string, unknown>>): readonly string[] =>
  Object.keys(file).filter((key) => {
    const name = field.spelling(key.split('.')[0] ?? '')
    return name !== 'autoresume' && /turnkeeper|^(pi)?auto.?res\w{2,5}$/.test(name)
  })

const OFF = 'automatic resume is off until that is mended'
const SECTIONS = ['autoresume', 'recap', 'notify']

/** The machine's file is all ours, so a key outside its sections is a mistake, and may be a bound. */
export const checkedMachineSettings = (
  file: Readonly<Record<string, unknown>>,
): Reading<Readonly<Record<string, unknown>>> => {
  const strays = Object.entries(file).filter(
    ([key]) =>
      /^[a-z]/i.test(key) &&
      !SECTIONS.includes(field.spelling(key.split('.')[0] ?? '')) &&
      !misplaced(file).includes(key),
  )
  const problems = strays.map(
    ([key]) =>
      `${plainLine(key)} is not a section of settings.json; put it in, or rename it to, one of ${SECTIONS.join(', ')}`,
  )
  return strays.some(mayMeanLess)
    ? { settings: { ...file, unreadable: true }, problems: [...problems, OFF] }
    : { settings: file, problems }
}

/**
 * Reads the `autoresume` object of a settings file. Automatic mode is on, and `maxHold` is set:
 * a host that is not held open only to wait replaces it with null. `wording` has the host's own
 * defaults for templates.
 */
export const readAutoresume = (
  file: Readonly<Record<string, unknown>>,
  wording: Partial<ResumeSettings['templates']> = {},
): Reading<ResumeSettings & FallbackSettings> => {
  const raw = field.settingsNamed(file, 'autoresume')
  const section = field.sectionOf('autoresume', raw, [...Object.keys(FIELDS), 'templates'])
  const defaults = { ...defaultResumeSettings, ...defaultFallbackSettings, maxHold: DEFAULT_HOLD }
  const main = field.readFields<Pick<typeof defaults, keyof typeof FIELDS>>(
    'autoresume',
    section,
    defaults,
    FIELDS,
  )

  const path = 'autoresume.templates'
  const texts = field.sectionOf(path, section.raw('templates'), Object.keys(TEMPLATES))
  const templates = field.readFields(path, texts, { ...defaults.templates, ...wording }, TEMPLATES)

  const strangers = misplaced(file)
  const off = isUnclear(raw, section) || strangers.length > 0
  return {
    settings: {
      ...defaultResumeSettings,
      ...main.settings,
      enabled: main.settings.enabled && !off,
      automatic: true,
      templates: templates.settings,
    },
    problems: [
      ...strangers.map(
        (key) => `${plainLine(key)} is not a setting; ours are autoresume and recap`,
      ),
      ...main.problems,
      ...templates.problems,
      ...(off ? [OFF] : []),
    ],
  }
}
