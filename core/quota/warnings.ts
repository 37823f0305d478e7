// One line when a window passes 80%, and another at 95%.
import { formatDuration, formatTime } from '../text/time.ts'
import { HOUR, MINUTE } from '../time/units.ts'
import { accountFacts, windowName } from './ledger.ts'
import type { Ledger, QuotaFact, QuotaWindow, Route } from './ledger.ts'

const LEVELS = [95, 80]

/** Figures come in whole percents, so a shorter stretch gives no rate worth stating. */
const SHORTEST_STRETCH = 5 * MINUTE

/** A window as it was at one moment. */
export type WindowReading = QuotaWindow & { readonly at: number }

/** Whether two readings are of one window, with no reset between them. */
export const isSameWindow = (earlier: WindowReading, later: WindowReading): boolean =>
  earlier.minutes === later.minutes &&
  earlier.models === later.models &&
  later.at < (earlier.resetsAt ?? earlier.at + (earlier.minutes ?? 300) * MINUTE)

/** The warning that a reading calls for, unless some process has given it. A full window has none. */
export const warningFor = (
  ledger: Ledger,
  route: Route,
  reading: WindowReading,
): (QuotaFact & { readonly kind: 'warned' }) | null => {
  const { at, minutes, models, usedPercent, resetsAt } = reading
  const level = LEVELS.find((each) => usedPercent >= each)
  if (level === undefined || usedPercent >= 100 || (resetsAt ?? Infinity) <= at) return null
  const isGiven = accountFacts(ledger, route).some(
    (fact) =>
      fact.kind === 'warned' &&
      fact.level >= level &&
      isSameWindow({ ...fact.window, at: fact.at }, reading),
  )
  const window = { minutes, models, usedPercent, resetsAt }
  return isGiven ? null : { kind: 'warned', route, at, level, window }
}

/** How long the rest of a window lasts: at its rate since an `earlier` reading, or since it opened. */
const timeLeft = (reading: WindowReading, earlier: WindowReading | undefined): number | null => {
  const { at, usedPercent, resetsAt, minutes } = reading
  const opening = resetsAt && minutes ? { at: resetsAt - minutes * MINUTE, usedPercent: 0 } : null
  const from = [earlier, opening].find(
    (each) => each && at - each.at >= SHORTEST_STRETCH && each.usedPercent < usedPercent,
  )
  return from ? ((100 - usedPercent) * (at - from.at)) / (usedPercent - from.usedPercent) : null
}

/** A window in a few words, such as `5-hour 62%, resets 14:10`. */
export const windowText = (window: QuotaWindow, now: number, zone: string): string => {
  const resets =
    window.resetsAt === null ? '' : `, resets ${formatTime(window.resetsAt, now, zone)}`
  return `${windowName(window) ?? 'usage'} ${Math.floor(window.usedPercent)}%${resets}`
}

export const warningText = (
  { provider }: Route,
  reading: WindowReading,
  earlier: WindowReading | undefined,
  zone: string,
): string => {
  const left = timeLeft(reading, earlier)
  const line = `◦ ${provider} ${windowText(reading, reading.at, zone)}`
  if (left === null) return line
  if (reading.at + left >= (reading.resetsAt ?? Infinity)) return `${line} · enough at this rate`
  const unit = left > 10 * HOUR ? HOUR : MINUTE
  return `${line} · about ${formatDuration(Math.ceil(left / unit) * unit)} left at this rate`
}
