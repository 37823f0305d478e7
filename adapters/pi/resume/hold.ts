// Print and JSON mode exit once pi settles, so there the wait happens inside the run. The start
// of a turn is the one place where pi can be held and still obey a signal.
import type { Boundary, Context } from '../pi.ts'
import { markSettled } from '../session/running.ts'

export interface Hold {
  readonly active: () => boolean
  /** Makes pi start another turn without the failed reply, and so with no added text. */
  readonly begin: (boundary: Boundary, failedEntry: string) => Boundary
  /** Keeps that turn from its request until the hold ends. */
  readonly wait: (ctx: Context) => Promise<void>
  readonly end: (how: 'resume' | 'abort') => void
}

export const createHold = (): Hold => {
  let ended: Promise<'resume' | 'abort'> | undefined
  let finish: Hold['end'] | undefined

  const end: Hold['end'] = (how) => {
    finish?.(how)
    finish = undefined
  }

  return {
    active: () => finish !== undefined,
    begin: ({ entries }, targetId) => {
      ended = new Promise((resolve) => (finish = resolve))
      const omit = { type: 'context_edit', targetId, replacement: null }
      return { entries: [...entries, omit], continue: true }
    },
    wait: async (ctx) => {
      if (!ended) return
      // Another pi may take the session over meanwhile.
      if (finish) markSettled(ctx.sessionManager)
      const abort = (): void => end('abort')
      const { signal } = ctx
      if (signal?.aborted) abort()
      signal?.addEventListener('abort', abort)
      const how = await ended
      signal?.removeEventListener('abort', abort)
      ended = undefined
      if (how === 'abort') ctx.abort()
    },
    end,
  }
}
