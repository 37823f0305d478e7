import { readAutoresume } from '../settings/autoresume.ts'
import { DAY, MINUTE } from '../time/units.ts'
import { defaultResumeSettings, type ResumeSettings } from './settings.ts'

/** The guards on unattended spending, as typed. A blank one is left to the machine's settings. */
export interface GuardPreferences {
  readonly maxUnattended: string
  readonly reserve: string
  readonly quietHours: string
  readonly paidOverage: '' | 'allow' | 'never'
}

/** The resume settings as a settings screen shows them. */
export interface ResumePreferences {
  readonly automatic: boolean
  /** The least margin after a reset. */
  readonly graceMinutes: number
  /** Automatic mode does not wait for a reset that is further away. */
  readonly maxWaitDays: number
  /** The prompts, named as in `Templates`. */
  readonly resuming: string
  readonly retrying: string
  readonly continuing: string
}

/** Under these nothing is sent unasked. The prompts show in the chat, so they are whole sentences. */
export const RESUME_DEFAULTS: ResumePreferences = {
  automatic: defaultResumeSettings.automatic,
  graceMinutes: 2,
  maxWaitDays: defaultResumeSettings.maxWait / DAY,
  resuming: 'A usage limit stopped your last turn. Carry on from where you left off.',
  retrying: 'A provider error stopped your last turn. Carry on from where you left off.',
  continuing: defaultResumeSettings.templates.continuing,
}

/** What a screen calls each guard, and so what notices call it. */
export const GUARD_LABELS = {
  maxUnattended: 'Unattended for at most',
  reserve: 'Reserve',
  quietHours: 'Quiet hours',
  paidOverage: 'Paid extra usage',
} as const

/** The guards that were filled in, in the shape of a settings file. */
export const guardsAsFile = (guards: GuardPreferences): Readonly<Record<string, unknown>> => {
  const { maxUnattended, reserve, quietHours, paidOverage } = guards
  const typed = Object.entries({ maxUnattended, reserve, quietHours })
  return {
    autoresume: {
      ...Object.fromEntries(typed.filter(([, text]) => text.trim() !== '')),
      ...(paidOverage !== '' && { paidOverage: paidOverage === 'allow' }),
    },
  }
}

/** Why text cannot be a guard's value, by the rules of the settings file. Null if it can. */
export const guardProblem = (key: keyof GuardPreferences, typed: string): string | null => {
  const [problem] =
    typed.trim() === '' ? [] : readAutoresume({ autoresume: { [key]: typed } }).problems
  return problem ? `${problem.replace(`autoresume.${key} must be`, 'Enter')}.` : null
}

/** The least and greatest value of each numeric preference. All are whole numbers. */
export const RESUME_RANGES = {
  graceMinutes: { min: 0, max: 120 },
  maxWaitDays: { min: 1, max: 366 },
} as const

/** The settings that preferences stand for. */
export const resumeSettingsFrom = (preferences: ResumePreferences): ResumeSettings => {
  const { automatic, graceMinutes, maxWaitDays, resuming, retrying, continuing } = preferences
  return {
    ...defaultResumeSettings,
    automatic,
    grace: graceMinutes * MINUTE,
    maxWait: maxWaitDays * DAY,
    templates: { ...defaultResumeSettings.templates, resuming, retrying, continuing },
  }
}
