// What a screen shows: an agent's countdown, and the engine's news.
import { countdownOf, pendingWait, recapLine, resumeFormat, SECOND } from '../../core/index.ts'
import type { ResumeSettings, Wait } from '../../core/index.ts'
import type { Clock } from '../driven/clock.ts'
import type { Store } from '../driven/store.ts'
import { orElse } from './calls.ts'
import type { TurnkeeperEvent } from './turnkeeper-api.ts'
import { createTypedStore } from './typed-store.ts'

/** An event as a line for the user. Empty if it is only a cue to draw again. */
export const eventText = (event: TurnkeeperEvent): string =>
  event.kind === 'recap' ? recapLine(event.recap) : 'text' in event ? event.text : ''

/** An agent's wait, for a screen in another process than the engine that has this `store`. */
export const savedWait = async (store: Store, agent: string): Promise<Wait | null> => {
  const state = await createTypedStore(store, resumeFormat, () => undefined).peek(agent)
  return state && pendingWait(state)
}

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

/** The same for a screen that hears no events, and so reads the wait each second. Returns its end. */
export const pollCountdown = (
  clock: Clock,
  settings: () => ResumeSettings,
  read: () => Promise<Wait | null>,
  draw: (text: string | undefined) => void,
): (() => void) => {
  // The settings may be a file, so they are read once for each wait.
  let kept: ResumeSettings | undefined
  const show = createCountdown(clock, () => (kept ??= settings()), draw)
  let cancel: (() => void) | null = () => undefined
  const poll = async (): Promise<void> => {
    const wait = await read().catch(() => null)
    if (!cancel) return
    if (!wait) kept = undefined
    orElse(() => show(wait), undefined)
    cancel = clock.after(SECOND, () => void poll())
  }
  void poll()
  return () => {
    cancel?.()
    cancel = null
    show(null)
  }
}
