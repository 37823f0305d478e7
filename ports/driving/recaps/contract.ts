import type { Ending, RecapView } from '../../../core/index.ts'
import type { Clock } from '../../driven/clock.ts'
import type { Completion } from '../../driven/completion.ts'
import type { RecapHost } from '../../driven/recap-host.ts'
import type { Store } from '../../driven/store.ts'

/** What a recapper runs on. */
export interface RecapperPorts {
  readonly host: RecapHost
  readonly complete: Completion
  readonly clock: Clock
  /** Keyed by agent id, and used for nothing else. Without one, recaps last until the exit. */
  readonly store?: Store | undefined
}

/** Writes and keeps the recaps of any number of agents. Nothing here throws or rejects. */
export interface Recapper {
  /** The agent began a turn: an automatic recap that is waiting or being written is dropped. */
  readonly turnStarted: (agentId: string) => void
  /** The agent ended a turn. The id must be new for each turn: a repeated one is ignored. */
  readonly turnEnded: (agentId: string, turnId: string, ending: Ending['kind']) => void
  /**
   * Writes a recap now, whatever the timing rules say, and resolves when that is over. Progress
   * goes to `onChange`, so a host need not wait. A second request joins the first.
   */
  readonly generate: (agentId: string) => Promise<RecapView>
  readonly view: (agentId: string) => Promise<RecapView>
  /** The agent was archived: stops its work and deletes its recaps. */
  readonly forget: (agentId: string) => Promise<void>
  /** Deletes expired recaps, and those of agents archived meanwhile. Call it at start-up. */
  readonly prune: (isArchived?: (agentId: string) => Promise<boolean>) => Promise<void>
  /** Cancels everything for good, and resolves once the work has ended. */
  readonly stop: () => Promise<void>
}
