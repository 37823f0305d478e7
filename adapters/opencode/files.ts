// What both halves of the plugin read from disk.
import path from 'node:path'
import { readRecapSettings } from 'turnkeeper'
import { readAutoresume, settingsNamed } from 'turnkeeper/host'
import { accountId, fileStore, machineFolder, readMachineSettings } from 'turnkeeper/node'
import type { RecapSettings, ResumeSettings } from 'turnkeeper'
import type { Store } from 'turnkeeper/ports'

export const FOLDER = path.join(machineFolder('state'), 'opencode')

/** OpenCode runs one plugin for each directory, and each must take up only its own waits. */
export const storeOf = (directory: string, name: 'waits' | 'models' | 'recaps'): Store =>
  fileStore(path.join(FOLDER, accountId(directory), name))

type Settings = { resume: ResumeSettings; recap: RecapSettings; problems: string }

export const readSettings = (): Settings => {
  const file = readMachineSettings()
  const resume = readAutoresume(file.settings)
  const recap = readRecapSettings(settingsNamed(file.settings, 'recap'))
  return {
    resume: { ...resume.settings, maxHold: null, names: { continue: '/autoresume now' } },
    recap: recap.settings,
    problems: [file, resume, recap].flatMap(({ problems }) => problems).join('\n'),
  }
}
