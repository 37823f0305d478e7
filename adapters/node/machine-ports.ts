// The ports that are the same for every plugin on this machine.
import path from 'node:path'
import { readRecapSettings, type FallbackSettings } from '../../core/public.ts'
import type { RecapSettings, ResumeSettings } from '../../core/public.ts'
import { readAutoresume, settingsNamed } from '../../ports/host.ts'
import type { Claim, Description, Store, TurnkeeperPorts } from '../../ports/public.ts'
import { systemClock } from './clock.ts'
import { accountId, machineFolder, readMachineSettings, sharedFolder } from './machine.ts'
import { createNotifier } from './notifier.ts'
import type { Env } from './platform.ts'
import { bestEffortStore, fileClaims, fileStore } from './store.ts'
import { readWorkspace } from './workspace.ts'

/** The machine's `settings.json`, as the engine takes it. */
export interface HostSettings {
  readonly resume: ResumeSettings & FallbackSettings
  readonly recap: RecapSettings
  /** The user's bound on the waits of a script. */
  readonly maxHold: number | null
  /** What is wrong with the file, in words for the user. */
  readonly problems: readonly string[]
}

/**
 * Reads the file afresh. Automatic mode is on and `maxHold` is null, unless `overrides`, which is
 * for what the host and not the user decides, says otherwise.
 */
export const readHostSettings = (
  overrides: Partial<ResumeSettings> = {},
  env: Env = process.env,
): HostSettings => {
  const file = readMachineSettings(env)
  const resume = readAutoresume(file.settings)
  const recap = readRecapSettings(settingsNamed(file.settings, 'recap'))
  return {
    resume: { ...resume.settings, maxHold: null, ...overrides },
    recap: recap.settings,
    maxHold: resume.settings.maxHold,
    problems: [file, resume, recap].flatMap(({ problems }) => problems),
  }
}

/** What `machinePorts` needs to know of a host. */
export interface MachineHost {
  /** The `cwd` that it gives is also the agent's workspace. */
  readonly describe: (agent: string) => Description | Promise<Description>
  /** As for `readHostSettings`. */
  readonly overrides?: Partial<ResumeSettings>
  /** Whether a script is waiting for this agent, so that `maxHold` bounds its waits. */
  readonly isScripted?: ((agent: string) => boolean) | undefined
  /** Gets the settings' problems, one to a line, each time that they change. */
  readonly warn?: (problems: string) => void
  readonly env?: Env
}

/** To spread into `createTurnkeeper`, beside `host`, `store` and `claim`. */
export interface MachinePorts extends Required<
  Pick<TurnkeeperPorts, 'clock' | 'shared' | 'notify' | 'describe' | 'workspace'>
> {
  readonly settings: (agent?: string) => HostSettings['resume']
}

/** Joins an engine to the machine's clock, settings, shared folder and notifier, and to git. */
export const machinePorts = (host: MachineHost): MachinePorts => {
  const { describe, overrides, isScripted, warn, env = process.env } = host
  let reported = ''
  return {
    clock: systemClock,
    shared: sharedFolder(machineFolder('state', env)),
    notify: createNotifier(env),
    describe,
    workspace: async (agent) => readWorkspace((await describe(agent)).cwd, env),
    settings: (agent) => {
      const { resume, maxHold, problems } = readHostSettings(overrides, env)
      const [before, report] = [reported, problems.join('\n')]
      reported = report
      if (report !== '' && report !== before) warn?.(report)
      return agent !== undefined && isScripted?.(agent) ? { ...resume, maxHold } : resume
    },
  }
}

/**
 * Folders in the shared folder for a host's `store`, `claim`, `models.store` and `recaps.store`. An
 * engine takes up every wait in its store, so a host with one for each project names that as `scope`.
 *
 * Given a folder of its `own`, beside its sessions, the claims are made there too. A shared folder
 * that fails then stops no resume, though a wait cannot outlast the process.
 */
export const hostStores = (
  host: string,
  scope = '',
  own?: string,
): Readonly<Record<'waits' | 'models' | 'recaps', Store>> & { readonly claim: Claim } => {
  const folder = path.join(machineFolder('state'), host)
  const open = own === undefined ? fileStore : bestEffortStore
  const store = (name: string): Store => open(path.join(folder, accountId(scope), name))
  const shared = fileClaims(path.join(folder, 'claims'))
  const first = own === undefined ? null : fileClaims(path.join(own, 'turnkeeper-claims'))
  return {
    waits: store('waits'),
    models: store('models'),
    recaps: store('recaps'),
    // A rival that was given no such folder asks only in the shared one.
    claim: first ? async (id) => (await first(id)) && shared(id).catch(() => true) : shared,
  }
}
