// The machine's settings with pi's on top, and what follows from the way that pi was started.
import { readRecapSettings, type Reading, type RecapSettings } from '../../core/public.ts'
import type { FallbackSettings, ResumeSettings } from '../../core/public.ts'
import { layeredSettings, plainLine, readAutoresume, settingsNamed } from '../../ports/host.ts'
import { readMachineSettings } from '../node/index.ts'
import { nameOf } from './names.ts'
import type { Session } from './session/journal.ts'

export interface Settings {
  readonly resume: ResumeSettings & FallbackSettings
  readonly recap: RecapSettings
}

/** A file that could not be read may have said no. */
const SEND_NOTHING = { autoresume: { enabled: false }, recap: { model: 'local' } }

/** pi-autoresume's notices, which its users' scripts expect. */
const TAG = '[autoresume]'
const TEMPLATES = {
  waiting: `◦ {limit} hit · resume {reset_abs} · ${TAG}`,
  waiting_backoff: '◦ {limit} hit · retry in {retry_in} · [autoresume {attempt}/{max}]',
  waiting_retry: `◦ provider error · retry in {retry_in} · ${TAG}`,
}

export const readSettings = ({ pi, ctx, owner, ignored }: Session): Reading<Settings> => {
  const machine = readMachineSettings()
  const typed = layeredSettings(machine.settings, pi.getSettings())
  const isUnclear = ignored.length > 0 || machine.problems.length > 0
  const file = isUnclear ? layeredSettings(typed, SEND_NOTHING) : typed
  const resume = readAutoresume(file, TEMPLATES)
  const recap = readRecapSettings(settingsNamed(file, 'recap'))
  const usable = ctx.modelRegistry.getAvailable().map((model) => nameOf(model).toLowerCase())
  const names = {
    maxHold: 'autoresume.maxHold',
    maxResumes: 'autoresume.maxResumes',
    maxUnattended: 'autoresume.maxUnattended',
    paidOverage: 'autoresume.paidOverage',
    reserve: 'autoresume.reserve',
    quietHours: 'autoresume.quietHours',
    continue: ctx.hasUI ? '/autoresume now' : 'pi -p -c "/autoresume now"',
  }
  // A script should fail at once on a fault with no end in sight, not hang for hours.
  const patience = ctx.hasUI ? { maxHold: null } : { retryFaults: false }
  return {
    settings: {
      resume: { ...resume.settings, ...patience, names, tag: TAG, automatic: !owner },
      // A script's process ends with its turn, and nobody is there to read a recap.
      recap: { ...recap.settings, automatic: recap.settings.automatic && ctx.hasUI },
    },
    problems: [
      ...ignored.map(
        (name) =>
          `pi cannot read ${plainLine(name)} as JSON; automatic resume is off until that is mended`,
      ),
      ...machine.problems,
      ...resume.problems,
      ...resume.settings.fallback
        .filter((name) => !usable.includes(name.trim().toLowerCase()))
        .map((name) => `autoresume.fallback: ${plainLine(name)} is not a model with credentials`),
      ...recap.problems,
    ],
  }
}
