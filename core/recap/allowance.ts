// The bound on automatic model recaps, for the whole machine. The day has `maxPerDay` places, each
// a route of its own in the ledger, which keeps the time that it was last taken.
import { accountFacts, latest, type Ledger, type QuotaFact } from '../quota/ledger.ts'
import { DAY } from '../time/units.ts'

const routeOf = (place: number) => ({ account: 'recaps', provider: '', model: String(place) })

/** The fact that takes a free place, and the claim that rivals for it contend by. Null if none is. */
export const freePlace = (
  ledger: Ledger,
  maxPerDay: number,
  now: number,
): { readonly fact: QuotaFact; readonly claim: string } | null => {
  const takenAt = (place: number): number => latest(ledger, routeOf(place), 'recapped')?.at ?? -DAY
  // Another host may allow more, and so have taken places beyond ours.
  const taken = accountFacts(ledger, routeOf(0)).filter(({ at }) => now - at < DAY)
  if (taken.length >= maxPerDay) return null
  let place = 0
  while (now - takenAt(place) < DAY) place++
  const fact = { kind: 'recapped', route: routeOf(place), at: now } as const
  return { fact, claim: `recap ${place} ${takenAt(place)}` }
}
