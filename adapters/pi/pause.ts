// Keeps unattended work from its next request while a guard holds it. At the end of a turn every
// tool has finished, no request is open, and pi has not yet begun to compact.
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Turnkeeper } from '../../ports/public.ts'
import { resume } from './host.ts'
import type { Context } from './pi.ts'
import { markRunning, markSettled } from './session/running.ts'
import type { Session } from './session/session.ts'

/** pi queues a message only after every extension has seen it, and reports that to none. */
const QUEUE_POLL_MS = 100

export interface Pause {
  readonly isActive: () => boolean
  /** Stays in the run for as long as the engine holds it, and says what ended that. */
  readonly keep: (
    ask: () => ReturnType<Turnkeeper['betweenTools']>,
    running: Context,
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

  const outlast: Pause['keep'] = async (ask, ctx) => {
    const { signal = new AbortController().signal } = ctx
    const interrupted = spoken()
    const held = await ask()
    if (!held) return 'going-on'
    // Another pi may take the session over meanwhile.
    markSettled(ctx.sessionManager)
    const prompt =
      signal.aborted || (await Promise.race([held.resumed, interrupted, once(signal, 'abort')]))
    if (signal.aborted) return 'aborted'
    if (typeof prompt === 'string') resume(session, prompt, false)
    else if (hasSpoken()) markRunning(ctx.sessionManager)
    else {
      ctx.abort()
      return 'stopped'
    }
    return 'going-on'
  }

  return {
    isActive: () => isActive,
    keep: async (ask, ctx) => {
      if (ctx.signal?.aborted || hasSpoken()) return 'going-on'
      isActive = true
      return outlast(ask, ctx).finally(() => (isActive = false))
    },
    heard: (isTyped) => {
      typed = isTyped
      if (typed) onTyped()
    },
  }
}
