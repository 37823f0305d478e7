// The two places where a wait is kept inside pi's run.
//
// Print and JSON mode exit once pi settles, so there a stop is held at the start of another turn,
// the one place where pi can be held and still obey a signal.
//
// In every mode, a guard pauses unattended work at the end of a turn. Then every tool has finished,
// no request is open, and pi has not yet begun to retry or compact. A turn that does not follow
// from the last, such as another extension's, is paused at its start.
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { redact } from '../../core/public.ts'
import { plainLine } from '../../ports/host.ts'
import type { Turnkeeper } from '../../ports/public.ts'
import { resume } from './host.ts'
import type { Boundary, Context } from './pi.ts'
import { lastError } from './session/branch.ts'
import type { Session } from './session/journal.ts'
import { say } from './session/lines.ts'
import { markRunning, markSettled } from './session/rivals.ts'

type Held = ReturnType<Turnkeeper['holdTurn']>

/** pi queues a message only after every extension has seen it, and reports that to none. */
const QUEUE_POLL_MS = 100

/** What ends a wait first, which may be the run's abort. */
const endOf = async (ctx: Context, ...ends: readonly Promise<unknown>[]): Promise<unknown> => {
  // Another pi may take the session over meanwhile.
  markSettled(ctx.sessionManager)
  const { signal = new AbortController().signal } = ctx
  return signal.aborted || Promise.race([...ends, once(signal, 'abort')])
}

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
      const prompt = await endOf(ctx, resumed)
      held = undefined
      if (typeof prompt === 'string') resume(session, prompt, 'held')
      else ctx.abort()
      // pi will report only the abort.
      if (prompt === null) say(ctx, redact(plainLine(lastError(ctx.sessionManager))))
    },
  }
}

/** At its start, a turn has its own message, and needs no prompt to go on. */
export type Place = 'turn-start' | 'turn-end'

export interface Pause {
  readonly isActive: () => boolean
  /** Stays in the run for as long as the engine holds it, and says what ended that. */
  readonly keep: (
    ask: () => Held,
    running: Context,
    place: Place,
  ) => Promise<'going-on' | 'stopped' | 'aborted'>
  /** Takes note of input. What the user typed makes the work theirs, once pi has queued it. */
  readonly heard: (isTyped: boolean) => void
}

export const createPause = (session: Session): Pause => {
  let isActive = false
  let typed = false
  let onTyped = (): void => undefined

  const hasSpoken = (): boolean => typed && session.ctx.hasPendingMessages()

  const spoken = async (): Promise<void> => {
    await new Promise<void>((resolve) => (onTyped = resolve))
    while (isActive && !hasSpoken()) await sleep(QUEUE_POLL_MS)
  }

  const outlast: Pause['keep'] = async (ask, ctx, place) => {
    const interrupted = spoken()
    const held = await ask()
    if (!held) return 'going-on'
    const prompt = await endOf(ctx, held.resumed, interrupted)
    if (ctx.signal?.aborted) return 'aborted'
    if (typeof prompt === 'string' && place === 'turn-end') resume(session, prompt, 'paused')
    else if (typeof prompt === 'string' || hasSpoken()) markRunning(ctx.sessionManager)
    else {
      ctx.abort()
      return 'stopped'
    }
    return 'going-on'
  }

  return {
    isActive: () => isActive,
    keep: async (ask, ctx, place) => {
      if (ctx.signal?.aborted || hasSpoken()) return 'going-on'
      isActive = true
      return outlast(ask, ctx, place).finally(() => (isActive = false))
    },
    heard: (isTyped) => {
      typed = isTyped
      if (typed) onTyped()
    },
  }
}
