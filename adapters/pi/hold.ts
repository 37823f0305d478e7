// Print and JSON mode exit once pi settles, so there the wait happens inside the run. The start
// of a turn is the one place where pi can be held and still obey a signal.
import { once } from 'node:events'
import { redact } from '../../core/public.ts'
import { plainLine } from '../../ports/host.ts'
import type { Turnkeeper } from '../../ports/public.ts'
import { resume } from './host.ts'
import type { Boundary, Context } from './pi.ts'
import { lastError } from './session/branch.ts'
import { say } from './session/lines.ts'
import { markSettled } from './session/running.ts'
import type { Session } from './session/session.ts'

type Held = ReturnType<Turnkeeper['holdTurn']>

export interface Hold {
  readonly isActive: () => boolean
  /** If a wait follows, makes pi start another turn without the failed reply. */
  readonly begin: (held: Held, boundary: Boundary, failed: string) => Promise<Boundary | undefined>
  /** Keeps that turn from its request until the wait ends. */
  readonly wait: (running: Context) => Promise<void>
}

export const createHold = (session: Session): Hold => {
  let held: Held | undefined
  return {
    isActive: () => held !== undefined,
    begin: async (asked, { entries }, targetId) => {
      held = asked
      if (!(await held)) return (held = undefined)
      const omit = { type: 'context_edit', targetId, replacement: null }
      return { entries: [...entries, omit], continue: true }
    },
    wait: async (ctx) => {
      const resumed = (await held)?.resumed
      if (!resumed) return
      // Another pi may take the session over meanwhile.
      markSettled(ctx.sessionManager)
      const { signal = new AbortController().signal } = ctx
      const prompt = signal.aborted || (await Promise.race([resumed, once(signal, 'abort')]))
      held = undefined
      if (typeof prompt === 'string') resume(session, prompt, true)
      else ctx.abort()
      // pi will report only the abort.
      if (prompt === null) say(ctx, redact(plainLine(lastError(ctx.sessionManager))))
    },
  }
}
