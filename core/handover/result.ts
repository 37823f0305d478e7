import { line } from '../recap/prose.ts'

/** What came of asking a host for a new agent. `failed` only when there certainly is none. */
export type Creation =
  | { readonly kind: 'created'; readonly agent: string }
  | { readonly kind: 'failed' | 'unknown'; readonly error: string }

/** How a handover ended. When it is `refused`, the host was never asked. */
export type HandoverResult =
  | Creation
  | { readonly kind: 'refused'; readonly why: 'under-way' | 'moved-on' | 'busy' | 'unsaved' }

const REFUSALS = {
  'under-way': 'A handover of this work is already under way.',
  'moved-on': 'The agent has moved on, or did not stop, so there is nothing to hand over.',
  busy: 'The agent or one of its subagents is busy. Try again in a moment.',
  unsaved: 'The wait could not be put aside on disk, so no agent was started.',
}

/** Why a handover did not succeed, in words for the user. */
export const handoverProblem = (result: Exclude<HandoverResult, { kind: 'created' }>): string => {
  if (result.kind === 'refused') return REFUSALS[result.why]
  const error = line(result.error, 300)
  return result.kind === 'failed'
    ? `No agent was started: ${error}`
    : `The new agent may have started, so check before you send again: ${error}`
}
