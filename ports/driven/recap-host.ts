import type {
  CompletionFailure,
  Conversation,
  ModelOffer,
  Recap,
  RecapModel,
  RecapPrompt,
  RecapSettings,
  RecapView,
} from '../../core/index.ts'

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

/** One question for one model. */
export interface CompletionRequest extends RecapModel, RecapPrompt {
  /** Aborted when the answer is no longer wanted. Settle once the work has really ended. */
  readonly signal: AbortSignal
  /**
   * The agent's folder, given when the model is allowed only as the agent's own provider. Refuse
   * with `other-endpoint` if settings there send the agent's text elsewhere.
   */
  readonly cwd?: string | undefined
}

/** A model's text, or why there is none. */
export type CompletionResult = { readonly kind: 'reply'; readonly text: string } | CompletionFailure

/** Asks a model once, with no tools and no saved session. A rejection counts as `failed`. */
export type Completion = (request: CompletionRequest) => Promise<CompletionResult>
