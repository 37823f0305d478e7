import type { Look, TurnEnd } from '../../core/index.ts'

/** The agents themselves. */
export interface AgentHost {
  /** A fresh look at an agent, taken just before each send. */
  readonly look: (agent: string, end: TurnEnd) => Promise<Look>
  /** Starts a turn. Resolves once the host has accepted the message, not when the turn ends. */
  readonly send: (agent: string, text: string, id: string) => Promise<void>
  /** Changes the agent's model before a send. Needed only by a host that reports a `relief`. */
  readonly switchModel?: (agent: string, end: TurnEnd, model: string) => Promise<void>
  /** Whether the host would ignore a second send under the same id. False if absent. */
  readonly deduplicates?: () => boolean
}
