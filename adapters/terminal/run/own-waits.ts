// Some CLIs sleep through a limit by themselves, and print nothing. `--max-wait` bounds that too.
import { endingOf, formatDuration, formatTime } from '../../../core/index.ts'
import type { ResumeSettings, Turn } from '../../../core/index.ts'
import type { Clock } from '../../../ports/index.ts'
import { reasonOf, type RunDisplay } from './display.ts'

/** A look can start a process, so looks are rare unless `--max-wait` is short. */
const LOOK_MS = { least: 2000, most: 30_000 }

/** A shorter pause is one of the CLI's ordinary retries. */
const SHORTEST_WAIT_MS = 60_000

/** The waits that a CLI keeps by itself, over all of its launches. */
export interface OwnWaits {
  /** Calls `look` from time to time, until the function that it returns is called. */
  readonly watch: (look: () => Promise<Turn | undefined>) => () => void
  /** Aborts when the waits would pass `maxHold`. */
  readonly tooLong: AbortSignal
  /** The settings, with the CLI's waits taken off `maxHold`. */
  readonly settingsLeft: () => ResumeSettings
}

export const createOwnWaits = (
  clock: Clock,
  settings: ResumeSettings,
  display: RunDisplay,
): OwnWaits => {
  const maxHold = settings.maxHold ?? Infinity
  const every = Math.min(Math.max(maxHold / 4, LOOK_MS.least), LOOK_MS.most)
  const tooLong = new AbortController()
  const waited = { byCli: 0, byUs: 0 }
  let exitedAt: number | undefined
  let announced: number | undefined

  const isWait = ({ retryAt, endedAt }: Turn): boolean =>
    retryAt === undefined || (retryAt > clock.now() && retryAt - endedAt >= SHORTEST_WAIT_MS)

  const count = (turn: Turn, lastLook: number): void => {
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
    watch: (look) => {
      waited.byUs += clock.now() - (exitedAt ?? clock.now())
      let cancel: (() => void) | undefined
      const schedule = (): void => {
        const lastLook = clock.now()
        const check = async (): Promise<void> => {
          const turn = await look().catch(() => undefined)
          if (!cancel) return
          if (turn && isWait(turn)) count(turn, lastLook)
          if (!tooLong.signal.aborted) schedule()
        }
        cancel = clock.after(every, () => void check())
      }
      schedule()
      return () => {
        cancel?.()
        cancel = undefined
        exitedAt = clock.now()
      }
    },
  }
}
