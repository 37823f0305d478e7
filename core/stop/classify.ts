import { cluesOf, keeping, type Clues } from './evidence/clues.ts'
import { isApiError, isNotice } from './kind/notice.ts'
import { kindOf } from './kind/rules.ts'
import { resetOf } from './reset/reset.ts'
import type { Evidence, Reset, Stop } from './stop.ts'

const resetFor = (kind: Stop['kind'], clues: Clues): Reset | null => {
  if (kind === 'limit') return resetOf(clues)
  // A fault does not mend when some window reopens, so only a request to retry counts.
  if (kind === 'transient') return resetOf(keeping(clues, ({ name }) => name.includes('retry')))
  return null
}

/** Reads why a turn stopped. Null means ordinary assistant prose. */
export const classifyStop = (evidence: Evidence): Stop | null => {
  const isFromAgent = evidence.channel === 'assistant'
  if (isFromAgent && !isNotice(evidence.text)) return null

  const clues = cluesOf(evidence)
  const { kind, rule } = kindOf(clues)
  // "Recursion limit reached." has the shape of a notice, but is the agent's own news.
  if (isFromAgent && kind === 'other' && !isApiError(evidence.text)) return null
  return { kind, rule, reset: resetFor(kind, clues) }
}
