import { readDuration, readTimeSpan, type Duration } from '../../time/duration.ts'
import { MINUTE } from '../../time/units.ts'
import { fills, type Spot } from './cues.ts'
import type { Reading } from './reading.ts'

const HEDGE = /^(?:[~≈约] ?|(?:about|around|approx[a-z.]*|roughly|(?:at )?least|another|up to) )/i

/** Other ways to write a delay, and the plain way. "Wait a minute" is only an idiom. */
const REWRITES: readonly (readonly [RegExp, string])[] = [
  [/^(?:one|an?(?= hour| day)|(?:less than|under) (?:a|1))\b/i, '1'],
  [/^\d+ ?(?:-|–|to) ?(?=\d+ ?[a-z])/, ''],
  [/^PT(?=\d)/, ''],
  [/^(\d+h\d\d)\b(?![ .]?[\dm])/, '$1m'],
  [/^seconds: (\d+)/, '$1s'],
]

const durationAt = (lead: string, text: string): Duration | undefined => {
  // After "at", 15h30 is a time of day.
  if (/ (?:at|à|às) $/i.test(lead)) return undefined
  const plain = REWRITES.reduce((rest, [form, by]) => rest.replace(form, by), text)
  // The header's name implies seconds, and after any word but "in", hh:mm:ss is a time of day.
  if (/^retry after $/i.test(lead) && /^\d{1,6}($|[.,)](?!\d))/.test(plain))
    return readDuration(`${parseInt(plain)}s`)
  return readDuration(plain) ?? (/\bin:? $/i.test(lead) ? readTimeSpan(plain) : undefined)
}

/** The first delay stated in words, such as "try again in 2hr 15min". */
export const statedDelay = (spots: readonly Spot[], observedAt: number): Reading | undefined => {
  for (const spot of spots) {
    const text = spot.text.replace(HEDGE, '')
    const duration = durationAt(spot.lead, text)
    if (!duration || !fills(spot, duration.length)) continue
    // A client that says it is retrying soon is reporting its own backoff.
    if (/^retrying/i.test(spot.lead) && duration.ms <= MINUTE) continue
    const { ms, grain } = duration
    return { at: observedAt + ms, grain, source: 'text', isApproximate: text !== spot.text }
  }
  return undefined
}

/** A host's report of a `retry-after` that was longer than it would wait. */
export const requestedDelay = (text: string, observedAt: number): Reading | undefined => {
  const delay = /(?:[Ss]erver|[Pp]rovider) requested (\d.{1,20})/.exec(text)?.[1]
  return delay === undefined ? undefined : statedDelay([{ lead: '', text: delay }], observedAt)
}
