import { cluesOf } from './evidence/clues.ts'
import { isApiError, isNotice } from './kind/notice.ts'
import { kindOf } from './kind/rules.ts'
import { resetOf } from './reset/reset.ts'
import type { Evidence, Stop } from './stop.ts'

/** Reads why a turn stopped. Null means ordinary assistant prose. */
export const classifyStop = (evidence: Evidence): Stop | null => {
  const isAgents = evidence.channel === 'assistant'
  if (isAgents && !isNotice(evidence.text)) return null

  const clues = cluesOf(evidence)
  const { kind, rule } = kindOf(clues)
  // "Recursion limit reached." has a notice's shape, but is the agent's own news.
  if (isAgents && kind === 'other' && !isApiError(evidence.text)) return null
  return { kind, rule, reset: kind === 'limit' || kind === 'transient' ? resetOf(clues) : null }
}
