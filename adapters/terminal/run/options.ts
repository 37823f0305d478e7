// The options of `run` that are settings. They lie over the machine's settings file.
import { readNotifySettings } from '../../../core/public.ts'
import type { FallbackSettings, ResumeSettings } from '../../../core/public.ts'
import { layeredSettings, readAutoresume } from '../../../ports/host.ts'
import { readMachineSettings } from '../../node/index.ts'
import { UsageError, type Terminal } from '../command.ts'
import { say } from '../wording.ts'

export type RunSettings = ResumeSettings & FallbackSettings

/** What the user gave, as typed, under the keys of `autoresume`. */
export type GivenSettings = Readonly<Record<string, string | boolean>>

/** The option for each setting. */
const NAMES = {
  maxHold: '--max-wait',
  maxUnattended: '--max-unattended',
  maxResumes: '--max-resumes',
  reserve: '--reserve',
  paidOverage: '--paid-overage',
  quietHours: '--quiet-hours',
  fallbackAfter: '--fallback-after',
}

export const SETTING_OPTIONS = {
  ...Object.fromEntries(
    Object.values(NAMES).map((name) => [name.slice(2), { type: 'string' } as const]),
  ),
  'paid-overage': { type: 'boolean' },
  'no-paid-overage': { type: 'boolean' },
} as const

/** Picks the settings out of the parsed options. A wrong one is a usage error. */
export const givenSettings = (values: Readonly<Record<string, unknown>>): GivenSettings => {
  const given: Record<string, string | boolean> = {}
  for (const [key, option] of Object.entries(NAMES)) {
    const value = values[option.replace('--', 'no-')] ? false : values[option.slice(2)]
    if (typeof value !== 'string' && typeof value !== 'boolean') continue
    const [misuse] = readAutoresume({ autoresume: { [key]: value } }).problems
    if (misuse) throw new UsageError(misuse.replace(`autoresume.${key}`, option))
    given[key] = value
  }
  return given
}

/** A reset within `--max-wait` is waited for however distant, unless the settings file alone says not. */
const ANY_RESET = { maxWait: '366d' }

export const settingsFor = (given: GivenSettings, terminal: Terminal): RunSettings => {
  const options = { autoresume: 'maxHold' in given ? { ...ANY_RESET, ...given } : given }
  const machine = readMachineSettings(terminal.env)
  const layers = [{ autoresume: ANY_RESET }, machine.settings, options]
  const { settings, problems } = readAutoresume(layers.reduce(layeredSettings))
  // The user may be gone by the time that the first notification fails.
  const notify = readNotifySettings(machine.settings).problems
  for (const problem of [...machine.problems, ...problems, ...notify]) say(terminal, problem)
  return { ...settings, names: NAMES, outlives: true }
}
