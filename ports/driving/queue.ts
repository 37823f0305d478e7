// The waiting agents of this process, by route. The first that is due asks the guards, and then
// claims the next turn in the route's queue, so that of all processes only one gets it.
import {
  admit,
  askOf,
  FIRST_TRY,
  FRESH,
  latest,
  outlookOn,
  routeKey,
  sentFact,
  SPACING,
} from '../../core/index.ts'
import type { Ask, ResumeEvent, ResumeState, Route, Situation } from '../../core/index.ts'
import type { Quota } from './quota.ts'
import type { Timers } from './timers.ts'

interface Line {
  readonly route: Route
  readonly waiting: Set<string>
  /** First come, first. */
  readonly due: Map<string, Ask>
  outlook: string
  isAsking: boolean
  /** The turn that another process won. If it never shows in the ledger, it is claimed anew. */
  lost: { readonly after: number; readonly times: number; readonly until: number } | null
}

export interface Queue {
  /** Hears of each step of each agent. */
  readonly update: (state: ResumeState) => void
  readonly close: () => void
}

export const createQueue = (
  quota: Quota,
  timers: Timers,
  situation: () => Situation,
  tell: (agent: string, event: ResumeEvent) => unknown,
): Queue => {
  const lines = new Map<string, Line>()
  const keys = new Map<string, string>()
  let unwatch: (() => void) | undefined

  const lastSent = ({ route }: Line): number => latest(quota.ledger(), route, 'sent')?.at ?? 0

  /** Resolves to when the line is next worth a look, if its head has to wait. */
  const serve = async (line: Line, ask: Ask): Promise<number | null> => {
    const { agent, route } = ask
    const admission = admit(ask, situation())
    if (admission.kind === 'wait' && admission.why === 'queue') return admission.until
    if (admission.kind === 'go') {
      const after = lastSent(line)
      const lost = line.lost?.after === after ? line.lost : null
      if (lost && situation().now < lost.until) return lost.until
      const times = lost?.times ?? 0
      if (route.account !== '' && !(await quota.claim(`${routeKey(route)} ${after} ${times}`))) {
        // A full disk takes claims, which are empty, but no word of how the winner fared.
        const patience = quota.hasFailed() ? SPACING : FIRST_TRY
        line.lost = { after, times: times + 1, until: situation().now + patience }
        await quota.refresh()
        return null
      }
      void quota.learn([sentFact(ask, quota.ledger(), situation().now)])
    }
    line.due.delete(agent)
    tell(
      agent,
      admission.kind === 'go' ? { kind: 'admitted', route } : { kind: 'deferred', admission },
    )
    return null
  }

  const advance = async (line: Line): Promise<void> => {
    if (line.isAsking || line.due.size === 0) return
    line.isAsking = true
    if (line.route.account !== '') await quota.refresh()
    let until: number | null = null
    for (let [head] = line.due.values(); head && until === null; [head] = line.due.values()) {
      const ledger = quota.ledger()
      until = await serve(line, head)
      // News that came meanwhile may let it go sooner.
      if (quota.ledger() !== ledger) until = null
    }
    line.isAsking = false
    timers.set(line, until, () => void advance(line))
  }

  /** With no neighbour to be served, only the host's usage call can show that a limit has lifted. */
  const measureAt = (line: Line, at: number | null): void => {
    const measure = async (): Promise<void> => {
      const next = await quota.measure(line.route)
      if (line.waiting.size > 0) measureAt(line, next)
    }
    timers.set(line.waiting, at, () => void measure())
  }

  const onChange = (): void => {
    for (const line of lines.values()) {
      const outlook = outlookOn(quota.ledger(), line.route, situation().now)
      if (outlook !== line.outlook)
        for (const agent of line.waiting) tell(agent, { kind: 'quota-changed' })
      line.outlook = outlook
      void advance(line)
    }
  }

  const leave = (agent: string, key: string): void => {
    const line = lines.get(key)
    keys.delete(agent)
    line?.waiting.delete(agent)
    line?.due.delete(agent)
    if (!line || line.waiting.size > 0) return
    lines.delete(key)
    timers.cancel(line)
    measureAt(line, null)
  }

  const close = (): void => {
    for (const [agent, key] of keys) leave(agent, key)
    unwatch?.()
    unwatch = undefined
  }

  return {
    close,
    update: (state) => {
      const { agent } = state
      const ask = askOf(state)
      const [before, key] = [keys.get(agent), ask && routeKey(ask.route)]
      if (before !== undefined && before !== key) leave(agent, before)
      // An idle process does no work.
      if (!ask && lines.size === 0) close()
      if (!ask || !key) return

      const blank = { outlook: '', isAsking: false, lost: null }
      const line = lines.get(key) ?? {
        ...blank,
        route: ask.route,
        waiting: new Set(),
        due: new Map(),
      }
      if (!lines.has(key) && ask.route.account !== '') {
        const last = latest(quota.ledger(), { ...ask.route, model: '' }, 'measured')?.at ?? 0
        const { now } = situation()
        measureAt(line, (now < last + FRESH ? last : now) + FRESH)
      }
      lines.set(key, line)
      keys.set(agent, key)
      line.waiting.add(agent)
      if (ask.isDue) line.due.set(agent, ask)
      else line.due.delete(agent)
      if (ask.route.account !== '' && before !== key) tell(agent, { kind: 'quota-changed' })
      unwatch ??= quota.watch(onChange)
      void advance(line)
    },
  }
}
