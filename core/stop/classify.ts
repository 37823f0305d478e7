import { cluesOf } from './evidence/clues.ts'
import { isNotice } from './kind/notice.ts'
import { kindOf } from './kind/rules.ts'
import { resetOf } from './reset/reset.ts'
import type { Evidence, Stop } from './stop.ts'

/** Reads why a turn stopped. Null means ordinary assistant prose. */
export const classifyStop = (evidence: Evidence): Stop | null => {
  if (evidence.channel === 'assistant' && !isNotice(evidence.text)) return null
  const clues = cluesOf(evidence)
  const { kind, rule } = kindOf(clues)
  return { kind, rule, reset: kind === 'limit' || kind === 'transient' ? resetOf(clues) : null }
}
