import type { Conversation, ModelOffer, Recap, RecapSettings, RecapView } from '../../core/index.ts'

/** What the recapper asks of a host, and tells it. Any of these may throw or reject. */
export interface RecapHost {
  /** Called at every decision, so a change applies at once. */
  readonly settings: () => RecapSettings
  /** The agent as it is now. */
  readonly conversation: (agentId: string) => Promise<Conversation>
  readonly models: () => Promise<ModelOffer>
  /** Called once for each new recap: the moment to add its line to the conversation's display. */
  readonly onRecap?: (agentId: string, recap: Recap) => unknown
  /** Called whenever an agent's view has changed. */
  readonly onChange?: (agentId: string, view: RecapView) => unknown
}
