import { formatDuration } from '../../../../ports/host.ts'

const MINUTE = 60_000

const DAY = 24 * 60 * MINUTE

const clockText = (at: number): string =>
  new Date(at).toLocaleTimeString(undefined, { hour: 'numeric', minute: '2-digit' })

const dateText = (at: number): string =>
  new Date(at).toLocaleDateString(undefined, { month: 'short', day: 'numeric' })

/** An instant as this device writes it, with its date unless that is today. */
export const timeText = (at: number, now: number): string =>
  new Date(at).toDateString() === new Date(now).toDateString()
    ? clockText(at)
    : `${dateText(at)}, ${clockText(at)}`

/** Words with instants between them. */
export const timedText = (parts: readonly (string | number)[], now: number): string =>
  parts.map((part) => (typeof part === 'number' ? timeText(part, now) : part)).join('')

/** An instant to come, short enough for a pill: its time within a day, else its date. */
export const shortTimeText = (at: number, now: number): string =>
  at - now < DAY ? clockText(at) : dateText(at)

/** Milliseconds until today's times need their date. */
export const untilTomorrow = (now: number): number => new Date(now).setHours(24, 0, 0, 0) - now

const AGES = [
  ['d', DAY],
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
