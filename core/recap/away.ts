import type { ResumeState, TurnEnd } from '../resume/state.ts'
import type { Ending } from '../turn/ending.ts'
import type { Stop } from '../stop/stop.ts'
import { causeWords } from '../text/causes.ts'
import { formatTime } from '../text/time.ts'
import { line } from './prose.ts'

/** A stop that was overcome while the user was away. Times are epoch milliseconds. */
export interface Absence {
  readonly stoppedAt: number
  /** The kind of the stop, or of the ending where no provider refused. */
  readonly cause: Stop['kind'] | Extract<Ending['kind'], 'cut-off' | 'silent'>
  readonly wentOnAt: number
  /** The provider or model that took the work over. Absent when the same agent was resumed. */
  readonly handedTo?: string | undefined
}

const causeOf = (ending: Ending): Absence['cause'] | null => {
  if (ending.kind === 'stopped') return ending.stop.kind
  return ending.kind === 'cut-off' || ending.kind === 'silent' ? ending.kind : null
}

/** The absence that began with a turn's end. */
export const absenceAfter = (end: TurnEnd, wentOnAt: number, handedTo?: string): Absence | null => {
  const cause = causeOf(end.ending)
  return cause && { stoppedAt: end.at, cause, wentOnAt, handedTo }
}

/**
 * The absence that a state ends, if it has just been resumed by a wait rather than by hand, or
 * its work has just been `handedTo` another provider.
 */
export const absenceOf = (
  { phase }: ResumeState,
  wentOnAt: number,
  handedTo?: string,
): Absence | null => {
  const wait = phase.kind === 'resumed' ? phase.wait : null
  if (phase.kind === 'idle' || !(wait ?? handedTo)) return null
  return absenceAfter(phase.end, wentOnAt, handedTo ?? wait?.via)
}

/** When the agent stopped, why, and when it went on. Null when it never stopped. */
export const awayNote = (away: readonly Absence[], now: number, zone: string): string | null => {
  const [first, last] = [away[0], away.at(-1)]
  if (!first || !last) return null

  const time = (at: number): string => formatTime(at, now, zone)
  const often = away.length > 1 ? `${away.length} times, first ` : ''
  const handover = away.findLast(({ handedTo }) => handedTo)
  const wentOn = [
    handover && `handed over to ${line(handover.handedTo ?? '', 80)} at ${time(handover.wentOnAt)}`,
    handover !== last && `${away.length > 1 ? 'last ' : ''}resumed at ${time(last.wentOnAt)}`,
  ]
  const stopped = `stopped ${often}at ${time(first.stoppedAt)} on ${causeWords(first.cause).phrase}`
  return `While you were away: ${[stopped, ...wentOn].filter(Boolean).join('; ')}.`
}
