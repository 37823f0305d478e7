// Paseo's two settings pages, over the machine's settings file.
import { defaultRecapSettings, readRecapSettings } from '../../../core/public.ts'
import type { RecapSettings, ResumeSettings } from '../../../core/public.ts'
import { GUARD_LABELS, guardsAsFile, layeredSettings, settingsNamed } from '../../../ports/host.ts'
import { readAutoresume, RESUME_DEFAULTS, resumeSettingsFrom } from '../../../ports/host.ts'
import { readMachineSettings } from '../../node/index.ts'
import { overMachine, PAGE_DEFAULTS, recapSettings } from '../shared/recap.ts'
import { resumeSettings } from '../shared/resume.ts'
import { log } from './daemon/calls.ts'
import type { Daemon } from './daemon/daemon.ts'

export interface Settings {
  /** Resolves once both pages are read, or have failed to be. */
  readonly ready: Promise<unknown>
  readonly resume: () => ResumeSettings
  readonly recap: () => RecapSettings
  /** What the machine's file alone says of recaps. */
  readonly machineRecap: () => RecapSettings
  readonly wantsPush: () => boolean
  /** What is wrong with the settings, if anything is. */
  readonly problem: () => string | null
  /** Reads the machine's file again. It is not watched, so that an idle plugin does no work. */
  readonly refresh: () => void
  readonly listen: (changed: () => void) => void
}

const UNREAD_PAGE =
  'the Resuming settings could not be read, so automatic resume is off until you reset them'

/** Settings that cannot be read may have forbidden a provider, so until then nothing is sent. */
const UNREAD_RECAP = { ...defaultRecapSettings, model: 'local' }

/** The machine's file, under the guards that the page sets. */
const readMachine = (guards: Readonly<Record<string, unknown>>) => {
  const file = readMachineSettings()
  const resume = readAutoresume(layeredSettings(file.settings, guards))
  const recap = readRecapSettings(settingsNamed(file.settings, 'recap'), PAGE_DEFAULTS)
  const named = [...resume.problems, ...recap.problems].map(
    (problem) => `turnkeeper’s settings.json: ${problem}`,
  )
  return { resume: resume.settings, recap: recap.settings, problems: [...file.problems, ...named] }
}

export const createSettings = (daemon: Daemon): Settings => {
  const listeners: (() => void)[] = []
  const announce = (): void => listeners.forEach((changed) => changed())
  let guards = {}
  let machine = readMachine(guards)
  let wantsPush = false
  let page = resumeSettingsFrom(RESUME_DEFAULTS)
  let pageProblems: readonly string[] = []
  let recap = UNREAD_RECAP

  const ready = Promise.all([
    daemon.settings(resumeSettings, (values) => {
      page = values ? resumeSettingsFrom(values) : { ...page, automatic: false }
      guards = values ? guardsAsFile(values) : guards
      machine = readMachine(guards)
      wantsPush = values?.push ?? false
      pageProblems = values ? [] : [UNREAD_PAGE]
      announce()
    }),
    daemon.settings(recapSettings, (values) => {
      const reading = values && readRecapSettings(values)
      reading?.problems.forEach(log)
      recap = reading?.settings ?? UNREAD_RECAP
      announce()
    }),
  ])

  return {
    ready,
    resume: () => {
      const { automatic, grace, maxWait, templates } = page
      return {
        ...machine.resume,
        automatic,
        grace,
        maxWait,
        templates,
        maxHold: null,
        names: GUARD_LABELS,
      }
    },
    recap: () => overMachine(recap, machine.recap),
    machineRecap: () => machine.recap,
    wantsPush: () => wantsPush,
    problem: () => [...pageProblems, ...machine.problems].join('; ') || null,
    refresh: () => {
      const before = JSON.stringify(machine)
      machine = readMachine(guards)
      if (JSON.stringify(machine) !== before) announce()
    },
    listen: (changed) => void listeners.push(changed),
  }
}
