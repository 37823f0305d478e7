import type { Named, Target } from './targets.ts'

/** What the user asks a handover to start. */
export interface HandoverChoice {
  readonly provider: string
  readonly model: string
  readonly mode: string | null
  readonly effort: string | null
  /** The user accepts that the new agent may be allowed more than the old one. */
  readonly confirmed: boolean
  readonly brief: string
}

/** Twice what a brief starts at. Every request of the new agent pays for it again. */
export const LONGEST_BRIEF = 16_000

const has = (list: readonly Named[], wanted: string | null): boolean =>
  list.some(({ id }) => id === wanted)

/** Why a choice must not be sent, in words for the user. Null if it may be. */
export const choiceProblem = (
  targets: readonly Target[],
  choice: HandoverChoice,
): string | null => {
  const { mode, effort } = choice
  const target = targets.find(({ id }) => id === choice.provider)
  const model = target?.models.find(({ id }) => id === choice.model)
  if (!target || !model) return 'That model is no longer available.'
  // With no mode named, the provider would fall back on a default that nobody has weighed.
  if (mode === null ? target.modes.length > 0 : !has(target.modes, mode))
    return 'That mode is no longer available.'
  if (effort !== null && !has(model.efforts, effort)) return 'That effort is no longer available.'
  if (target.widening.includes(mode) && !choice.confirmed)
    return 'Confirm the wider permissions first.'
  const excess = choice.brief.length - LONGEST_BRIEF
  if (excess > 0) return `The brief is too long. Cut ${excess} of its characters.`
  return choice.brief.trim() === '' ? 'The brief is empty.' : null
}
