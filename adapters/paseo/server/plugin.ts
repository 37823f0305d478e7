import type { Turnkeeper } from '../../../ports/public.ts'
import type { Daemon } from './daemon/daemon.ts'
import type { Settings } from './settings.ts'

/** What every feature is given. */
export interface Plugin {
  readonly daemon: Daemon
  readonly engine: Turnkeeper
  readonly settings: Settings
  /** Resolves once the settings are read and the saved waits taken up. Tell the engine only then. */
  readonly started: Promise<void>
}
