import { cluesOf, keeping } from './evidence/clues.ts'
import { reportsIn } from './evidence/log.ts'
import { isClipped } from './evidence/text.ts'
import { isHostError, isNotice } from './kind/notice.ts'
import { kindOf } from './kind/rules.ts'
import { resetOf } from './reset/reset.ts'
import type { Evidence, Stop } from './stop.ts'
import { windowOf } from './window.ts'

const stopIn = (evidence: Evidence): Stop => {
  const clues = cluesOf(evidence)
  const { kind, rule } = kindOf(clues)
  if (kind === 'limit') {
    const window = windowOf(clues)
    const reset = resetOf(clues)
    return window ? { kind, rule, reset, window } : { kind, rule, reset }
  }
  if (kind !== 'transient') return { kind, rule, reset: null }
  // A fault does not mend when some window reopens, so only a request to retry counts.
  return { kind, rule, reset: resetOf(keeping(clues, ({ name }) => name.includes('retry'))) }
}

/** Whether the process died, rather than being refused. */
export const isDeath = ({ rule }: Stop): boolean => rule === 'process-died'

/** A bare "limit reached" after a limit only says the same again. */
const restates = (stop: Stop, earlier: Stop | undefined): boolean =>
  stop.kind === 'limit' && earlier?.kind === 'limit' && !stop.reset && !stop.window

/** Of several stops in a pasted log, the last decides. A status or a payload means one failure. */
const lastStopIn = (evidence: Evidence): Stop => {
  const whole = stopIn(evidence)
  if (isDeath(whole) || evidence.status || evidence.payload) return whole
  const reports = reportsIn(evidence.text, isNotice)
  if (reports.length < (isClipped(evidence.text) ? 1 : 2)) return whole

  const stops = reports
    .map((text) => stopIn({ ...evidence, text }))
    .filter((stop) => stop.rule !== 'unrecognised' && !isDeath(stop))
  return stops.find((stop, nth) => !restates(stop, stops[nth + 1])) ?? whole
}

/** Reads why a turn stopped. Null means ordinary assistant prose. */
export const classifyStop = (evidence: Evidence): Stop | null => {
  if (evidence.channel !== 'assistant') return lastStopIn(evidence)
  if (!isNotice(evidence.text)) return null
  const stop = stopIn(evidence)
  // "Recursion limit reached." has the shape of a notice, but is the agent's own news.
  return stop.kind === 'other' && !isHostError(evidence.text) ? null : stop
}
