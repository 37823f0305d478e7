import { formatDuration } from '../../../../ports/host.ts'

const MINUTE = 60_000

/** An instant as this device writes it, with its date unless that is today. */
export const timeText = (at: number, now: number): string => {
  const date = new Date(at)
  const time = date.toLocaleTimeString(undefined, { hour: 'numeric', minute: '2-digit' })
  return date.toDateString() === new Date(now).toDateString()
    ? time
    : `${date.toLocaleDateString(undefined, { month: 'short', day: 'numeric' })}, ${time}`
}

const AGES = [
  ['d', 24 * 60 * MINUTE],
  ['h', 60 * MINUTE],
  ['m', MINUTE],
] as const

/** How long ago, in the largest unit that fits. */
export const ageText = (at: number, now: number): string => {
  const unit = AGES.find(([, size]) => now - at >= size)
  return unit ? `${Math.floor((now - at) / unit[1])}${unit[0]} ago` : 'just now'
}

/** A countdown runs in minutes, then through its last minute in seconds. */
const stepOf = (left: number): number => (left > MINUTE ? MINUTE : 1000)

export const countdownText = (left: number): string =>
  formatDuration(Math.ceil(left / stepOf(left)) * stepOf(left))

/** Milliseconds until the countdown reads differently. */
export const untilNextStep = (left: number): number =>
  left > 0 ? left % stepOf(left) || stepOf(left) : Infinity
