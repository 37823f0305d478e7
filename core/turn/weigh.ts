import type { Stop } from '../stop/stop.ts'
import { endingOf, type Ending } from './ending.ts'
import type { Turn } from './turn.ts'

const causeOf = (ending: Ending): Stop | undefined =>
  ending.kind === 'stopped' && ending.stop.rule !== 'unrecognised' ? ending.stop : undefined

/**
 * Judges a turn that a host and the agent's own transcript both describe. The host has only the
 * words of a stop. The transcript has its fields, and tells a notice from a model's reply.
 */
export const weighTurns = (host: Turn, transcript: Turn): Ending => {
  const shown = endingOf(host)
  const told = host.outcome.kind
  if (told === 'cancelled') return shown
  // The host saw the turn end, so a retry that the transcript promises is over, or will never come.
  if (told !== 'unknown' && transcript.retryAt !== undefined) return shown

  const modelReplied = transcript.outcome.kind === 'completed'
  const awaitingUser = host.awaitingUser === true
  const recorded = endingOf({ ...transcript, modelReplied, awaitingUser })
  const [words, fields] = [causeOf(shown), causeOf(recorded)]
  if (fields) return fields.kind === words?.kind && !fields.reset && words.reset ? shown : recorded

  if (told === 'failed' || told === 'open') return shown
  const isFinal = modelReplied || transcript.outcome.kind === 'truncated'
  return isFinal || (told === 'unknown' && !words) ? recorded : shown
}
