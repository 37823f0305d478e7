import { endingOf, type Ending } from './ending.ts'
import type { Turn } from './turn.ts'

/** How much an ending tells about a stop: whether there was one, its cause, its reset. */
const detail = (ending: Ending): number =>
  ending.kind === 'stopped'
    ? 1 + Number(ending.stop.kind !== 'other') + Number(ending.stop.reset !== null)
    : 0

/**
 * Judges a turn that a host and the agent's own transcript both describe. The transcript decides
 * where the host kept no record, and where it knows as much or more about the cause of a stop.
 */
export const weighTurns = (host: Turn, transcript: Turn): Ending => {
  const shown = endingOf(host)
  if (host.outcome.kind === 'cancelled') return shown
  const recorded = endingOf({ ...transcript, awaitingUser: host.awaitingUser === true })
  const needed = Math.max(detail(shown), host.outcome.kind === 'unknown' ? 0 : 2)
  return detail(recorded) >= needed ? recorded : shown
}
