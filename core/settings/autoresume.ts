import * as E from 'fp-ts/lib/Either.js'
import * as t from 'io-ts'
import { FALLBACK_DEFAULTS, type FallbackSettings } from '../handover/fallback.ts'
import { DEFAULT_HOLD, defaultResumeSettings, type ResumeSettings } from '../resume/settings.ts'
import { DAY, SECOND } from '../time/units.ts'
import * as field from './fields.ts'

const LONGEST = 366 * DAY

const modelName: field.Field<string> = (value) =>
  typeof value === 'string' && /\S\/\S/.test(value) ? E.right(value) : E.left('"provider/model"')

const FIELDS = {
  enabled: field.flag,
  backoff: field.list(field.duration(SECOND, LONGEST), 100),
  maxWait: field.duration(SECOND, LONGEST),
  maxResumes: field.count(1, 1000),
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

const resemblesEnabled = (key: string): boolean =>
  ['e', 'n', 'a', 'b', 'l', 'd'].filter((letter) => key.toLowerCase().includes(letter)).length >= 5

/** Someone who got `enabled` wrong, in its name or its value, may have meant to turn it off. */
const mayMeanOff = (raw: unknown, section: field.Section): boolean => {
  const enabled = section.raw('enabled')
  if (enabled !== undefined && !t.boolean.is(enabled)) return true
  if (raw !== undefined && !t.UnknownRecord.is(raw)) return true
  return section.strays.some(([key, value]) => value === false || resemblesEnabled(key))
}

/**
 * Reads the `autoresume` object of a settings file. Automatic mode is on, and `maxHold` is set:
 * a host that is not held open only to wait replaces it with null.
 */
export const readAutoresume = (
  file: Readonly<Record<string, unknown>>,
): field.Reading<ResumeSettings & FallbackSettings> => {
  const raw = field.settingsNamed(file, 'autoresume')
  const {
    templates: defaultTemplates,
    enabled,
    backoff,
    maxWait,
    maxResumes,
  } = defaultResumeSettings
  const section = field.sectionOf('autoresume', raw, [...Object.keys(FIELDS), 'templates'])
  const defaults = {
    enabled,
    backoff,
    maxWait,
    maxResumes,
    maxHold: DEFAULT_HOLD,
    ...FALLBACK_DEFAULTS,
  }
  const main = field.readFields('autoresume', section, defaults, FIELDS)

  const path = 'autoresume.templates'
  const texts = field.sectionOf(path, section.raw('templates'), Object.keys(TEMPLATES))
  const templates = field.readFields(path, texts, defaultTemplates, TEMPLATES)

  const off = mayMeanOff(raw, section)
  return {
    settings: {
      ...defaultResumeSettings,
      ...main.settings,
      enabled: main.settings.enabled && !off,
      automatic: true,
      templates: templates.settings,
    },
    problems: [
      ...main.problems,
      ...templates.problems,
      ...(off ? ['automatic resume is off until that is mended'] : []),
    ],
  }
}
