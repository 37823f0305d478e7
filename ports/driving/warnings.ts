import { HOUR, isSameWindow, safeLine, warningFor, warningText } from '../../core/index.ts'
import type { QuotaFact, Route, WindowReading } from '../../core/index.ts'
import type { Clock } from '../driven/clock.ts'
import type { Quota } from './quota.ts'

/** Returns what hears each usage report, and gives a warning that no other process has given. */
export const createWarnings = (
  clock: Clock,
  quota: () => Quota,
  warn: (route: Route, text: string) => void,
): ((fact: QuotaFact & { readonly kind: 'usage' }) => Promise<void>) => {
  /** Each account's readings of the last hour, which give the present rate. */
  const recent = new Map<string, readonly WindowReading[]>()

  return async ({ route, at, windows }) => {
    const readings = windows.map((window) => ({ ...window, at }))
    const earlier = (recent.get(route.account) ?? []).filter((each) => each.at > at - HOUR)
    const isNew = (reading: WindowReading): boolean =>
      !earlier.some(
        (each) => isSameWindow(each, reading) && each.usedPercent === reading.usedPercent,
      )
    recent.set(route.account, [...earlier, ...readings.filter(isNew)])

    for (const reading of readings) {
      if (!warningFor(quota().ledger(), route, reading)) continue
      await quota().refresh()
      const fact = warningFor(quota().ledger(), route, reading)
      if (!fact) continue
      void quota().learn([fact])
      const period = Math.round((reading.resetsAt ?? at) / HOUR)
      const id = JSON.stringify([
        route.account,
        reading.minutes,
        reading.models,
        period,
        fact.level,
      ])
      if (route.account !== '' && !(await quota().claim(id))) continue
      const from = earlier.find((each) => isSameWindow(each, reading))
      warn(route, safeLine(warningText(route, reading, from, clock.zone()), 300))
    }
  }
}
