import { SECOND } from '../time/units.ts'
import type { Evidence, Reset, Stop } from './stop.ts'

const KINDS: Readonly<Record<number, Stop['kind']>> = {
  401: 'auth',
  402: 'billing',
  429: 'limit',
  503: 'transient',
}

const resetOf = ({ headers, observedAt }: Evidence): Reset | null => {
  const delay = Number(headers?.['retry-after']) * SECOND
  return delay > 0 ? { at: observedAt + delay, source: 'header', precision: 'second' } : null
}

/** Reads why a turn stopped. Null means ordinary assistant prose. */
export const classifyStop = (evidence: Evidence): Stop | null => {
  if (evidence.channel === 'assistant') return null
  const kind = KINDS[evidence.status ?? 0] ?? 'other'
  const renews = kind === 'limit' || kind === 'transient'
  return { kind, rule: 'status', reset: renews ? resetOf(evidence) : null }
}
