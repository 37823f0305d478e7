import { readRecapSettings, type RecapSettings, type ResumeSettings } from '../../core/public.ts'
import { readAutoresume, settingsNamed } from '../../ports/host.ts'
import { readMachineSettings } from '../node/index.ts'
import type { Terminal } from './command.ts'
import { say } from './wording.ts'

/** The machine's settings, for a command that only reads. Problems that bear on it are reported. */
export const settingsOn = (
  terminal: Terminal,
): { recap: RecapSettings; resume: ResumeSettings } => {
  const machine = readMachineSettings(terminal.env)
  const { settings, problems } = readRecapSettings(settingsNamed(machine.settings, 'recap'))
  for (const problem of [...machine.problems, ...problems]) say(terminal, problem)
  return { recap: settings, resume: readAutoresume(machine.settings).settings }
}
