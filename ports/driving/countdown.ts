import { countdownOf, type ResumeSettings, type Wait } from '../../core/index.ts'
import type { Clock } from '../driven/clock.ts'
import { orElse } from './calls.ts'

/**
 * Returns a function that keeps one line counting down to a wait's end, or clears it given null.
 * `draw` is called only when the line changes, and if it throws, the countdown stops.
 */
export const createCountdown = (
  clock: Clock,
  settings: () => ResumeSettings,
  draw: (text: string | undefined) => void,
): ((wait: Wait | null) => void) => {
  let shown: string | undefined
  let stop: (() => void) | undefined

  const show = (wait: Wait | null): void => {
    stop?.()
    const now = clock.now()
    const countdown = wait && countdownOf(wait, { now, zone: clock.zone(), settings: settings() })
    if (countdown?.text !== shown) draw((shown = countdown?.text))
    if (countdown && countdown.staleAt < Infinity)
      stop = clock.after(countdown.staleAt - now, () => orElse(() => show(wait), undefined))
  }
  return show
}
