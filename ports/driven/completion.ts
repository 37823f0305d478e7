import type { CompletionFailure, RecapModel, RecapPrompt } from '../../core/index.ts'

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
