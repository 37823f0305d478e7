import type { CliUser } from '../../agent-cli/index.ts'
import type { ProcessOptions } from '../../node/index.ts'

/** The arguments of one run of a host's program. */
export type Step = readonly string[]

/** A change to a settings file, where the host has no command for it. Resolves to the files changed. */
export type Edit = (user: User) => Promise<readonly string[]>

export interface User extends CliUser {
  /** Runs the host's program, and resolves to what it printed. Rejects if it fails. */
  readonly ask: (step: Step, talk?: Pick<ProcessOptions, 'input' | 'until'>) => Promise<string>
}

/** A copy of turnkeeper that a host knows of. */
export interface Install {
  /** Where it was installed from. */
  readonly source: string
  /** `offered`: the host has the marketplace, but not the plugin in it. */
  readonly state: 'enabled' | 'disabled' | 'offered'
  /** The folder that the host loads, where that is a copy of `Host.plugin`. */
  readonly copy?: string | undefined
}

export interface Survey {
  readonly installs: readonly Install[]
  /** The names of its other plugins, and the commands of its hooks. Rivals are sought in these. */
  readonly neighbours: readonly string[]
  /** Settings under which it would not load us, each as a sentence with the way round it. */
  readonly obstacles: readonly string[]
}

/** All that `turnkeeper setup` knows about one host. */
export interface Host {
  /** Its command, and its name on our command line. */
  readonly name: string
  readonly title: string
  /** The oldest version that can run the plugin, and those that it is tested with. */
  readonly versions: { readonly oldest: string; readonly tested: readonly string[] }
  /** What the host is told to install, from the root of this package. */
  readonly source: string
  /** The folder that the build fills, from the root of this package. */
  readonly plugin: string
  readonly survey: (user: User) => Promise<Survey>
  /** The steps that install from `source`, or bring up to date what was installed from there. */
  readonly install: (source: string, present: Install | undefined) => readonly (Step | Edit)[]
  readonly remove: (install: Install) => readonly (Step | Edit)[]
  /** What the user must still do before a current install works. Null if nothing. */
  readonly pending?: (user: User) => Promise<string | null>
  /** Deletes what the host keeps of a plugin that it has removed. */
  readonly tidy?: (user: User) => Promise<void>
  /** What removing does to open sessions, if they do not keep the plugin. */
  readonly afterRemoval?: string
  /** What the user will see next. */
  readonly expect: string
}
