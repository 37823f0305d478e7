// Some CLIs sleep through a limit by themselves, and print nothing. `--max-wait` bounds that too.
import { endingOf } from '../../../core/public.ts'
import { formatDuration, formatTime } from '../../../ports/host.ts'
import type { Turn } from '../../../core/public.ts'
import type { Clock } from '../../../ports/public.ts'
import { reasonOf, type RunDisplay } from './display.ts'
import type { RunSettings } from './options.ts'

/** A shorter pause is one of the CLI's ordinary retries. */
const SHORTEST_WAIT_MS = 60_000

/** The waits that a CLI keeps by itself, over all of its launches. */
export interface OwnWaits {
  /** Takes a failed turn that the CLI means to retry, and the time of the look before this one. */
  readonly count: (turn: Turn, lastLook: number) => void
  /** Takes the time that was waited between two launches. */
  readonly add: (ms: number) => void
  /** Aborts when the waits would pass `maxHold`. */
  readonly tooLong: AbortSignal
  /** The settings, with the CLI's waits taken off `maxHold`. */
  readonly settingsLeft: () => RunSettings
}

export const createOwnWaits = (
  clock: Clock,
  settings: RunSettings,
  display: RunDisplay,
): OwnWaits => {
  const maxHold = settings.maxHold ?? Infinity
  const tooLong = new AbortController()
  const waited = { byCli: 0, byUs: 0 }
  let announced: number | undefined

  const isWait = ({ retryAt, endedAt }: Turn): boolean =>
    retryAt === undefined || (retryAt > clock.now() && retryAt - endedAt >= SHORTEST_WAIT_MS)

  const count = (turn: Turn, lastLook: number): void => {
    if (!isWait(turn)) return
    const now = clock.now()
    const ending = endingOf(turn)
    const reset = ending.kind === 'stopped' ? ending.stop.reset?.at : undefined
    const timeOf = (at: number): string => formatTime(at, now, clock.zone())
    if (announced !== turn.endedAt) {
      const until = turn.retryAt ? `until ${timeOf(turn.retryAt)}` : 'and does not say how long'
      display.say(reasonOf(turn))
      display.say(`the CLI is waiting by itself, ${until}`)
    }
    announced = turn.endedAt

    waited.byCli += now - Math.max(lastLook, turn.endedAt)
    if (waited.byCli + waited.byUs + (turn.retryAt ?? now) - now <= maxHold) return
    const resets = reset === undefined ? '' : ` · resets ${timeOf(reset)}`
    const bound = `waiting would take over ${formatDuration(maxHold)} in all`
    display.say(`■ stopping the CLI · ${bound}${resets} · raise --max-wait to wait longer`)
    tooLong.abort()
  }

  return {
    tooLong: tooLong.signal,
    settingsLeft: () => ({ ...settings, maxHold: Math.max(0, maxHold - waited.byCli) }),
    count,
    add: (ms) => void (waited.byUs += ms),
  }
}
