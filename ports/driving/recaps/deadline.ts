import * as E from 'fp-ts/lib/Either.js'
import type { CompletionFailure } from '../../../core/index.ts'
import type { Clock } from '../../driven/clock.ts'
import { attempt } from '../attempt.ts'

const DEADLINE_MS = 60_000

/** An aborted call keeps its slot while it ends its processes, but not for ever. */
const WIND_DOWN_MS = 15_000

/** Calls a host's function with a signal that aborts at the deadline, or when `outer` does. */
export const withinDeadline = async <A>(
  clock: Clock,
  outer: AbortSignal,
  call: (signal: AbortSignal) => Promise<A>,
): Promise<E.Either<CompletionFailure, A>> => {
  const cutShort = (): E.Either<CompletionFailure, A> =>
    E.left({ kind: outer.aborted ? 'cancelled' : 'timed-out' })
  if (outer.aborted) return cutShort()

  const inner = new AbortController()
  const abort = (): void => inner.abort()
  const timers = [clock.after(DEADLINE_MS, abort)]
  const abandoned = new Promise<null>((resolve) => {
    inner.signal.addEventListener('abort', () => {
      timers.push(clock.after(WIND_DOWN_MS, () => resolve(null)))
    })
  })

  outer.addEventListener('abort', abort)
  const result = await Promise.race([attempt(() => call(inner.signal)), abandoned])
  outer.removeEventListener('abort', abort)
  for (const cancel of timers) cancel()

  if (!result || inner.signal.aborted) return cutShort()
  return E.isRight(result) ? result : E.left({ kind: 'failed', detail: result.left })
}
