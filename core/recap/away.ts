import type { ResumeState, TurnEnd } from '../resume/state.ts'
import type { Ending } from '../turn/ending.ts'
import type { Stop } from '../stop/stop.ts'
import { causeWords } from '../text/causes.ts'
import { line } from './prose.ts'
import type { Recap } from './recap.ts'
import { stateText, type TimeWriter, type WorkState } from './state.ts'

/** A stop that was overcome while the user was away. Times are epoch milliseconds. */
export interface Absence {
  readonly stoppedAt: number
  /** The kind of the stop, or of the ending where no provider refused. */
  readonly cause: Stop['kind'] | Extract<Ending['kind'], 'cut-off' | 'silent'>
  readonly wentOnAt: number
  /** The provider or model that took the work over. Absent when the same agent was resumed. */
  readonly handedTo?: string | undefined
  /** The work went back from a fallback to its own model. */
  readonly returned?: { readonly to: string; readonly at: number } | undefined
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

/** The absences with the return from a fallback model noted, if the work was on one. */
export const withReturn = (
  away: readonly Absence[],
  returned: NonNullable<Absence['returned']>,
): readonly Absence[] => {
  const left = away.findLast(({ handedTo }) => handedTo)
  return left ? away.map((each) => (each === left ? { ...each, returned } : each)) : away
}

/** The state that the absences led to. Null if nothing is known to have happened since the last. */
export const presentState = (away: readonly Absence[], state: WorkState): WorkState | null => {
  const last = away.at(-1)
  if (!last) return null
  if (state.since === null) return ['running', 'awaiting-user'].includes(state.kind) ? state : null
  return state.since >= last.wentOnAt && state.since > last.stoppedAt ? state : null
}

/** When the agent stopped, why, how it went on, and where that led. Null if it never stopped. */
export const awayNote = (
  away: readonly Absence[],
  state: WorkState | undefined,
  time: TimeWriter,
): string | null => {
  const [first, last] = [away[0], away.at(-1)]
  if (!first || !last) return null

  const often = away.length > 1 ? `${away.length} times, first ` : ''
  const handover = away.findLast(({ handedTo }) => handedTo)
  const { handedTo, wentOnAt, returned } = handover ?? {}
  const steps: readonly (readonly [string, number | undefined])[] = [
    [`handed over to ${line(handedTo ?? '', 80)}`, wentOnAt],
    [`back on ${line(returned?.to ?? '', 80)}`, returned?.at],
    [away.length > 1 ? 'last resumed' : 'resumed', handover === last ? undefined : last.wentOnAt],
  ]
  const present = state && presentState(away, state)
  const story = [
    `stopped ${often}at ${time(first.stoppedAt)} on ${causeWords(first.cause).phrase}`,
    ...steps
      .flatMap(([step, at]) => (at === undefined ? [] : [{ step, at }]))
      .toSorted((a, b) => a.at - b.at)
      .map(({ step, at }) => `${step} at ${time(at)}`),
    ...(present ? [stateText(present, time).replace(/^stopped/, 'stopped again')] : []),
  ]
  return `While you were away: ${story.join('; ')}.`
}

/** A recap's `away`, with its times in the reader's own zone and clock format. */
export const awayText = (
  { away, absences = [], state }: Pick<Recap, 'away' | 'absences' | 'state'>,
  time: TimeWriter,
): string | null => awayNote(absences, state, time) ?? away
