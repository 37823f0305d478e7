// For a host that asks its plugins what to do about a failed request, and waits for the answer.
import { endingOf, MINUTE, usageInHeaders, type Route, type Turn } from '../../core/index.ts'
import type { Clock } from '../driven/clock.ts'
import { createTimers } from './timers.ts'
import type { Turnkeeper } from './turnkeeper-api.ts'

const TOUCH_MS = MINUTE / 2

/** Whether the host's own retry, and any reset that was stated, come within a minute. */
export const isShortWait = (turn: Turn): boolean => {
  const ending = endingOf(turn)
  const resetAt = (ending.kind === 'stopped' && ending.stop.reset?.at) || 0
  return Math.max(turn.retryAt ?? Infinity, resetAt) - turn.endedAt <= MINUTE
}

/** What such a host calls in place of `holdTurn`, `betweenTools`, `replied` and `turnEnded`. */
export interface RetryHook {
  readonly started: (session: string) => void
  /** Await it before each request. False: a guard has stopped the work, so end the turn. */
  readonly requesting: (session: string, route: Route) => Promise<boolean>
  /** Gives a response's headers, for their usage figures and for a failure that follows. */
  readonly responded: (session: string, route: Route, headers: Record<string, string>) => void
  /**
   * Await it when a request fails, with `retryAt` if the host would retry. True: the wait is over,
   * so repeat the request. False: fail the turn. Null: do as the host would have done.
   */
  readonly failed: (session: string, route: Route, turn: Turn) => Promise<boolean | null>
  readonly asking: (session: string, isAsking: boolean) => Promise<void>
  /** `turn` is null if the host itself broke it off, as when it shuts down. */
  readonly ended: (session: string, route: Route, turn: Turn | null) => Promise<unknown>
  /** For `look`. An agent that is held is not running, whatever its host says. */
  readonly isRunning: (agent: string) => boolean
  /** Whether it is held for a subagent's failure, which a change of its own model would not mend. */
  readonly isHeldForSubagent: (agent: string) => boolean
  /**
   * For a host that unloads an idle plugin. Until `signal`, calls `touch` every 30 s for each agent
   * that waits outside the hook, as after a restart. Call it before the engine's `start`.
   */
  readonly keepLoaded: (signal: AbortSignal, touch: (agent: string) => Promise<unknown>) => void
}

/** `agentOf` names the agent that a session is or works for. Null leaves the session alone. */
export const createRetryHook = (
  engine: Turnkeeper,
  clock: Clock,
  agentOf: (session: string) => string | null | Promise<string | null> = (session) => session,
): RetryHook => {
  const running = new Set<string>()
  /** Sessions whose latest request has not failed. */
  const served = new Set<string>()
  /** Each agent's wait, and the session that began it. Its other subagents join that. */
  const holds = new Map<string, { by: string; goesOn: Promise<boolean | null> }>()
  /** Agents whose stop the engine will not wait for. Told of it again, it would arm afresh. */
  const dropped = new Set<string>()
  /** Sessions that a guard has stopped. Their end is no interruption, which would lift a cancel. */
  const stopped = new Set<string>()
  const lastHeaders = new Map<string, Record<string, string>>()

  const withHeaders = (session: string, turn: Turn): Turn => {
    if (turn.outcome.kind !== 'failed') return turn
    const headers = lastHeaders.get(session) ?? turn.outcome.failure.headers
    return { ...turn, outcome: { kind: 'failed', failure: { ...turn.outcome.failure, headers } } }
  }

  /** Resolves to whether the work goes on after the wait, or to null if there was none. */
  const hold = (agent: string, by: string, begin: () => ReturnType<Turnkeeper['holdTurn']>) => {
    const wait = async () => {
      const held = await begin()
      return held && (await held.resumed) !== null
    }
    const joined = holds.get(agent) ?? { by, goesOn: wait().finally(() => holds.delete(agent)) }
    holds.set(agent, joined)
    return joined.goesOn
  }

  return {
    started: (session) => {
      running.add(session)
      dropped.delete(session)
    },
    requesting: async (session, route) => {
      for (const kept of [stopped, lastHeaders]) kept.delete(session)
      const agent = await agentOf(session)
      if (agent === null) return true
      // A reply is reported here, as a host's event for it could come later and end a new pause.
      if (served.has(session) && !holds.has(agent)) {
        dropped.delete(agent)
        await engine.replied(agent, route)
        await engine.requesting(agent)
      }
      served.add(session)
      const step = () => engine.betweenTools(agent, `step ${clock.now()}`, route)
      // If a message from the user ended the pause, nothing stands and the turn goes on.
      const goesOn =
        (await hold(agent, session, step)) !== false || !(await engine.view(agent)).standing
      // A parent's last reply came before its subagent's pause, and must not lift the cancel.
      if (!goesOn) served.delete(agent)
      if (!goesOn) stopped.add(session)
      return goesOn
    },
    responded: (session, route, headers) => {
      lastHeaders.set(session, headers)
      void engine.sawUsage(route, usageInHeaders(headers))
    },
    failed: async (session, route, told) => {
      const [turn, agent] = [withHeaders(session, told), await agentOf(session)]
      if (agent === null) return null
      for (const each of [session, agent]) served.delete(each)
      if (dropped.has(agent) || isShortWait(turn)) return null
      const stop = { ...turn, retryAt: undefined }
      const begin = () => engine.holdTurn(agent, String(turn.endedAt), route, stop)
      const goesOn = await hold(agent, session, begin)
      if (goesOn) return true
      dropped.add(agent)
      // The host's own retries would go on waiting, past `maxHold`.
      const { phase } = (await engine.view(agent)).state
      return phase.kind === 'offered' && phase.reason === 'too-long' ? false : goesOn
    },
    asking: async (session, isAsking) => {
      const agent = await agentOf(session)
      if (agent !== null) engine.asking(agent, isAsking)
    },
    ended: async (session, route, told) => {
      const turn = told && withHeaders(session, told)
      for (const kept of [running, served, lastHeaders]) kept.delete(session)
      if (stopped.delete(session) || !turn || (await agentOf(session)) !== session) return null
      // Escape ends the wait, and leaves the stop on offer.
      if (turn.outcome.kind === 'cancelled' && holds.has(session))
        return engine.act(session, 'cancel')
      const isKnown = turn.outcome.kind === 'failed' && dropped.has(session)
      return isKnown ? null : engine.turnEnded(session, String(turn.endedAt), route, turn)
    },
    isRunning: (agent) => running.has(agent) && !holds.has(agent),
    isHeldForSubagent: (agent) => (holds.get(agent)?.by ?? agent) !== agent,
    keepLoaded: (signal, touch) => {
      const timers = createTimers(clock)
      const touchLater = (agent: string): void =>
        timers.set(agent, clock.now() + TOUCH_MS, () => {
          touchLater(agent)
          if (!holds.has(agent)) touch(agent).catch(() => null)
        })
      engine.subscribe((event) => {
        if (event.kind === 'changed') (event.view.wait ? touchLater : timers.cancel)(event.agent)
      })
      signal.addEventListener('abort', timers.close)
    },
  }
}
