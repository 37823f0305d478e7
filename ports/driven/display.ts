import type { Notice, ResumeState } from '../../core/index.ts'

/** Where the user sees what the resumer does. Nothing shown here may reach a model. */
export interface Display {
  /** An agent's phase or switch has changed. */
  readonly show?: (state: ResumeState) => void
  /** Something happened that belongs in the agent's history. */
  readonly notify: (agent: string, text: string, notice: Notice) => void
  /** Saved state could not be read or written. */
  readonly warn: (agent: string, problem: string) => void
}
