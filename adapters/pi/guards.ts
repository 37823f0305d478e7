// Each place where pi is about to make a request that a guard on unattended spending may hold.
import { endingOf, type Route } from '../../core/public.ts'
import { causeOf } from '../../ports/host.ts'
import type { Turnkeeper } from '../../ports/public.ts'
import type { Pause, Place } from './hold.ts'
import { idBeforeTurn } from './host.ts'
import { routeTo, servingModel } from './models.ts'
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
  /** Takes note of input. What the user typed is never held. */
  readonly heard: (isTyped: boolean) => void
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
  let run: { pausedAt?: LastPause } | undefined
  let repliedBy: Route | undefined
  /** The engine hears of the user's message only after its turn has started. */
  let isTypedNext = false
  let stopOverhearing: (() => void) | undefined

  const isHeldBack = async (route: Route | undefined): Promise<boolean> =>
    route !== undefined && engine().isHeldBack(agent, route)

  /** Where the next request goes. Naming its account takes time, which attended work is spared. */
  const unattendedRoute = async (): Promise<Route | undefined> => {
    const model = (await engine().view(agent)).state.unattended && servingModel(ctx)
    return model ? routeTo(ctx, model.provider, model.id) : undefined
  }

  /** Whether pi may ask again by itself after the last reply: to retry it, or to compact first. */
  const mayAskAgain = (): boolean => {
    const { turn } = lastTurn(ctx, { ...lastRequest(), aborted: false })
    return ['transient', 'context', 'cut-off'].includes(causeOf(endingOf(turn)))
  }

  const pauseAt = async (place: Place, route: Route, running: Context): Promise<void> => {
    const last = lastTurn(ctx).id
    const id = place === 'turn-start' ? idBeforeTurn(last) : last
    const outcome = await pause.keep(() => engine().betweenTools(agent, id, route), running, place)
    if (outcome !== 'going-on') run = { pausedAt: { id, isAborted: outcome === 'aborted' } }
  }

  /** Waits inside the run, if a guard holds the request that `follows` the last message. */
  const pauseIfHeld = async (running: Context, follows = () => true): Promise<void> => {
    const route = repliedBy
    if (route && (await isHeldBack(route)) && follows()) await pauseAt('turn-end', route, running)
  }

  // Another extension has handled the user's input, and this is not its turn.
  pi.on('before_agent_start', ({ messageType }) => void (isTypedNext &&= messageType !== 'custom'))

  pi.on('turn_end', (_, running) =>
    pauseIfHeld(running, () => lastRequest().isFollowed === true || mayAskAgain()),
  )

  // Each refresh reads the whole conversation, on an allowance that is spent or held back.
  pi.on('cache_warming_decision', async () =>
    (await engine().view(agent)).wait || (await isHeldBack(repliedBy))
      ? { action: 'stop' }
      : undefined,
  )

  pi.on('session_before_compact', async ({ reason }) => {
    if (reason === 'manual') return undefined
    // pi compacts before the user's next prompt instead. Before a queued one, that is now.
    if (!isTypedNext && (await isHeldBack(await unattendedRoute()))) return { cancel: true }
    if (!run || !repliedBy) return undefined
    const [route, provider] = [repliedBy, ctx.modelRegistry.getProvider(repliedBy.provider)]
    if (provider && (await engine().view(agent)).state.unattended)
      stopOverhearing = overhear(provider, (usage) => engine().sawUsage(route, usage))
    return undefined
  })
  pi.on('session_compact_failed', () => stopOverhearing?.())

  // Its reply may have been the first paid one. Before a retry there is no signal to hear Escape
  // by, so that pause is left to the turn's start.
  pi.on('session_compact', async (_, running) => {
    stopOverhearing?.()
    if (running.signal) await pauseIfHeld(running)
  })

  return {
    heard: (isTyped) => {
      isTypedNext = isTyped
      pause.heard(isTyped)
    },
    runStarted: () => void (run ??= {}),
    turnStarting: async (running) => {
      const route = isTypedNext ? undefined : await unattendedRoute()
      if (route && (await isHeldBack(route))) await pauseAt('turn-start', route, running)
    },
    replied: (route) => {
      repliedBy = route
      isTypedNext &&= ctx.hasPendingMessages()
    },
    endsAtPause: () => run?.pausedAt !== undefined,
    runSettled: () => {
      const pausedAt = run?.pausedAt
      run = undefined
      return pausedAt
    },
  }
}
