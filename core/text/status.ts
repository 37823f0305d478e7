import { pendingWait, type ResumeState, type Wait } from '../resume/state.ts'
import { MINUTE, SECOND } from '../time/units.ts'
import { plainLine } from './plain.ts'
import { REASONS, type Wording } from './templates.ts'
import { formatDuration, formatTime } from './time.ts'

const stepOf = ({ attempt }: Wait, { backoff }: Wording['settings'], lead: string): string =>
  attempt > 0 ? `${lead}${attempt}/${backoff.length}` : ''

const waitWords = (wait: Wait, { now, zone, settings }: Wording): string => {
  const left = formatDuration(wait.until - now)
  const source = settings.tag ? ` (${REASONS[wait.basis]})` : ''
  return wait.basis === 'backoff'
    ? `backoff${stepOf(wait, settings, ' ')} · retry in ${left}`
    : `resume ${formatTime(wait.until, now, zone)}${source} · in ${left}`
}

/** One line on an agent. `owner` says why automatic mode is off, where the host turned it off. */
export const statusLine = (state: ResumeState, wording: Wording, owner = 'settings'): string => {
  const { enabled, automatic } = wording.settings
  const offBecause =
    (state.mode === 'off' && 'session') ||
    (state.mode === 'unknown' && 'saved state was unreadable') ||
    (!enabled && 'settings') ||
    (state.mode === 'default' && !automatic && owner)
  const wait = pendingWait(state)
  const doing =
    wait && 'end' in state.phase
      ? `waiting · ${plainLine(wait.via ?? state.phase.end.provider)} · ${waitWords(wait, wording)}`
      : 'idle'
  return `autoresume · ${offBecause ? `disabled (${offBecause})` : 'enabled'} · ${doing}`
}

/** A short live line about a wait. */
export interface Countdown {
  readonly text: string
  /** When to ask again, in epoch milliseconds. */
  readonly staleAt: number
}

/** Counts down in minutes, then through the last minute in seconds. */
export const countdownOf = (wait: Wait, { now, zone, settings }: Wording): Countdown => {
  const left = wait.until - now
  const unit = left > MINUTE ? MINUTE : SECOND
  const units = Math.ceil(left / unit)
  const shown = left > MINUTE ? `${units}m` : formatDuration(left)
  const text =
    wait.basis === 'backoff'
      ? `⏳ retry in ${shown}${stepOf(wait, settings, ' · ')}`
      : `⏳ resume ${formatTime(wait.until, now, zone)}${left > MINUTE ? '' : ` · in ${shown}`}`
  // A machine that slept shows the right time within half a minute of waking.
  const staleAt = Math.min(wait.until - (units - 1) * unit, now + 30 * SECOND)
  return { text, staleAt: left > 0 ? staleAt : Infinity }
}
