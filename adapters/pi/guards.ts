// Each place where pi is about to make a request that a guard on unattended spending may hold.
import { endingOf, type Route } from '../../core/public.ts'
import { causeOf } from '../../ports/host.ts'
import type { Turnkeeper } from '../../ports/public.ts'
import type { Pause } from './hold.ts'
import type { Context } from './pi.ts'
import { lastTurn } from './session/branch.ts'
import type { Session } from './session/journal.ts'
import { overhear, type RequestReport } from './session/requests.ts'

/** A pause that a run ends at. The engine already has it as the end of the turn. */
interface LastPause {
  readonly id: string
  readonly isAborted: boolean
}

export interface Guards {
  readonly runStarted: () => void
  readonly turnStarting: (running: Context) => Promise<void>
  readonly replied: (route: Route) => void
  readonly endsAtPause: () => boolean
  readonly runSettled: () => LastPause | undefined
}

export const watchSpending = (
  { pi, ctx, agent }: Session,
  engine: () => Turnkeeper,
  pause: Pause,
  lastRequest: () => RequestReport,
): Guards => {
  let run: { pausedAt?: LastPause; retriesAfterCompaction?: boolean } | undefined
  let repliedBy: Route | undefined
  let stopOverhearing: (() => void) | undefined

  const isHeldBack = async (): Promise<boolean> =>
    repliedBy !== undefined && engine().isHeldBack(agent, repliedBy)

  /** Whether pi may ask again by itself after the last reply: to retry it, or to compact first. */
  const mayAskAgain = (): boolean => {
    const { turn } = lastTurn(ctx, { ...lastRequest(), aborted: false })
    return ['transient', 'context', 'cut-off'].includes(causeOf(endingOf(turn)))
  }

  /** Waits inside the run, if a guard holds the request that `follows` the last message. */
  const pauseIfHeld = async (running: Context, follows = () => true): Promise<void> => {
    const route = repliedBy
    if (!route || !(await isHeldBack()) || !follows()) return
    const { id } = lastTurn(ctx)
    const outcome = await pause.keep(() => engine().betweenTools(agent, id, route), running)
    if (outcome !== 'going-on') run = { pausedAt: { id, isAborted: outcome === 'aborted' } }
  }

  pi.on('turn_end', (_, running) =>
    pauseIfHeld(running, () => lastRequest().isFollowed === true || mayAskAgain()),
  )

  // Each refresh reads the whole conversation, on an allowance that is spent or held back.
  pi.on('cache_warming_decision', async () =>
    (await engine().view(agent)).wait || (await isHeldBack()) ? { action: 'stop' } : undefined,
  )

  pi.on('session_before_compact', async ({ reason }) => {
    if (reason === 'manual' || !run || !repliedBy) return undefined
    // pi compacts before its next prompt instead. Before a queued message, that is now.
    if (!ctx.hasPendingMessages() && (await isHeldBack())) return { cancel: true }
    const [route, provider] = [repliedBy, ctx.modelRegistry.getProvider(repliedBy.provider)]
    if (provider && (await engine().view(agent)).state.unattended)
      stopOverhearing = overhear(provider, (usage) => engine().sawUsage(route, usage))
    return undefined
  })
  pi.on('session_compact_failed', () => stopOverhearing?.())

  // Its reply may have been the first paid one. Before a retry there is no signal to hear Escape
  // by, so that pause is put off until the turn starts.
  pi.on('session_compact', async ({ willRetry }, running) => {
    stopOverhearing?.()
    if (running.signal) await pauseIfHeld(running)
    else if (run) run.retriesAfterCompaction = willRetry
  })

  return {
    runStarted: () => void (run ??= {}),
    turnStarting: async (running) => {
      if (!run?.retriesAfterCompaction) return
      run.retriesAfterCompaction = false
      await pauseIfHeld(running)
    },
    replied: (route) => void (repliedBy = route),
    endsAtPause: () => run?.pausedAt !== undefined,
    runSettled: () => {
      const pausedAt = run?.pausedAt
      run = undefined
      return pausedAt
    },
  }
}
