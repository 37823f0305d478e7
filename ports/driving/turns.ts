// What a host reports of its agents' turns, passed on to each part of the engine that needs it.
import * as E from 'fp-ts/lib/Either.js'
import * as core from '../../core/index.ts'
import type { AgentEvent, Route, TurnEnd } from '../../core/index.ts'
import { createKeyQueue } from './key-queue.ts'
import type { Parts } from './parts.ts'
import type { AgentView, TurnReports } from './turnkeeper-api.ts'

/** No request is taken to have run longer than this before its reply. */
const LONGEST_REQUEST_MS = 5 * core.MINUTE

export interface Turns {
  readonly reports: TurnReports
  readonly report: (agent: string, event: () => Promise<AgentEvent>) => Promise<AgentView>
  /** Begins a turn of ours. True if a host that was holding the last one has taken the prompt. */
  readonly begin: (agent: string, prompt: string) => boolean
  readonly isHeld: (agent: string) => boolean
  /** Lets a held turn end. */
  readonly drop: (agent: string) => void
  /** Finishes the reports, closes the machines, and only then lets every held turn end. */
  readonly close: () => Promise<void>
}

interface RunningTurn {
  readonly by: core.Starter
  /** A moment no later than its current request. */
  readonly askedAt: number
  readonly hasReplied?: boolean
}

export const createTurns = (parts: Parts): Turns => {
  const { ports, call, emit, warn, situation, viewOf } = parts
  const { quota, resumer, recapper, fallbacks, summaries, notifications } = parts
  const { clock, recaps } = ports
  const turns = new Map<string, RunningTurn>()
  const holds = new Map<string, (prompt: string | null) => void>()
  /** The turn that each agent's summary last took in. */
  const summed = new Map<string, string>()
  const inOrder = createKeyQueue()

  const release = (agent: string, prompt: string | null): boolean => {
    holds.get(agent)?.(prompt)
    return holds.delete(agent)
  }

  /** Keeps a host's reports in the order made, though judging one may have to wait for a port. */
  const report = async (agent: string, event: () => AgentEvent | Promise<AgentEvent>) => {
    const [told] = await inOrder(agent, async () => [resumer.tell(agent, await event())] as const)
    return viewOf(await told)
  }

  /** A reply shows that its route served when it was asked for, which may have been before a limit. */
  const served = (agent: string, route: Route, repliedAt: number): void => {
    const { by = 'other', askedAt = repliedAt } = turns.get(agent) ?? {}
    turns.set(agent, { by, askedAt: repliedAt, hasReplied: true })
    const at = Math.min(repliedAt, Math.max(askedAt, repliedAt - LONGEST_REQUEST_MS))
    void quota.learn([{ kind: 'served', route, at }])
  }

  const withWorkspace = async <End extends object>(agent: string, end: End): Promise<End> => {
    const workspace = await call(() => ports.workspace?.(agent))()
    return E.isRight(workspace) && workspace.right ? { ...end, workspace: workspace.right } : end
  }

  /** Reports an event with a hold in place, as the step may send at once. */
  const reportHeld = async (agent: string, event: () => Promise<AgentEvent>) => {
    let resumed = Promise.resolve<string | null>(null)
    const view = await report(agent, async () => {
      const told = await event()
      release(agent, null)
      resumed = new Promise((resolve) => holds.set(agent, resolve))
      return told
    })
    const isWaiting = view.wait !== null || core.isUnsettled(view.state)
    if (!isWaiting) release(agent, null)
    return { view, resumed, isHeld: isWaiting || (await resumed) !== null }
  }

  const judge = async (agent: string, end: TurnEnd, turn: core.Turn): Promise<AgentEvent> => {
    const isNew = (await resumer.stateOf(agent)).seen.id !== end.id
    const { by = 'other', hasReplied } = turns.get(agent) ?? {}
    if (isNew && core.madeProgress(turn, end.ending, by)) {
      // Replies that were reported as they came must not be judged again by later figures.
      const route = !hasReplied || turn.progressed ? core.routeOf(end) : undefined
      served(agent, core.routeOf(end), end.at)
      await resumer.tell(agent, { kind: 'progressed', at: end.at, route })
    }
    if (isNew) emit({ agent, kind: 'ended', end })
    turns.delete(agent)
    const relief = await call(async () => fallbacks?.reliefFor(await resumer.stateOf(agent), end))()
    const stop = core.canPass(end.ending) ? await withWorkspace(agent, end) : end
    return { kind: 'ended', end: stop, relief: (E.isRight(relief) && relief.right) || null }
  }

  /** Once a turn's end is dealt with, makes it known to other processes and to a user who is away. */
  const sumUp = (end: TurnEnd, { items }: core.Turn, view: AgentView): AgentView => {
    const { agent, state } = view
    if (state.seen.id !== end.id || summed.get(agent) === end.id) return view
    summed.set(agent, end.id)
    const activity = {
      kind: 'ended',
      ending: end.ending,
      question: core.questionOf(items),
    } as const
    summaries.update(agent, { activity, items, route: core.routeOf(end) })
    // A stop that could be waited for has a notice of its own, and an interruption was the user's.
    if (state.unattended && !core.canPass(end.ending) && end.ending.kind !== 'interrupted')
      notifications.ended(() => summaries.of(agent))
    return view
  }

  const started = async (agent: string, by: core.Starter, at: number, request?: string) => {
    // A host cannot always tell our prompt from a turn of its own.
    const isOurs = by === 'other' && turns.get(agent)?.by === 'turnkeeper'
    turns.set(agent, { by: isOurs ? 'turnkeeper' : by, askedAt: at })
    summaries.update(agent, { activity: { kind: 'running' }, request })
    if (recaps) recapper.turnStarted(agent, by === 'user')
    if (by !== 'turnkeeper')
      await report(agent, () => (by === 'user' ? { kind: 'spoke', at } : { kind: 'started' }))
  }

  const stepOf = (agent: string, id: string, route: Route) => async (): Promise<AgentEvent> => ({
    kind: 'between-tools',
    end: await withWorkspace(agent, { ...route, id, at: clock.now() }),
  })

  const reports: TurnReports = {
    turnStarted: (agent, by, at = clock.now()) => started(agent, by, at),
    userWrote: (agent, text, at = clock.now()) => started(agent, 'user', at, text),
    requesting: async (agent) => {
      const returned = await call(() => fallbacks?.goHomeIfFree(agent))()
      if (E.isLeft(returned)) warn(agent, `could not go back to your model: ${returned.left}`)
      else if (recaps && returned.right) recapper.returned(agent, returned.right)
      turns.set(agent, { by: 'other', ...turns.get(agent), askedAt: clock.now() })
    },
    asking: (agent, isAsking) => {
      summaries.update(agent, { activity: { kind: isAsking ? 'asking' : 'running' } })
      if (isAsking && turns.get(agent)?.by === 'turnkeeper')
        notifications.ended(() => summaries.of(agent))
    },
    replied: async (agent, route) => {
      const at = clock.now()
      served(agent, route, at)
      await report(agent, () => ({ kind: 'progressed', at, route }))
    },
    sawUsage: async (route, usage, at = clock.now()) => {
      if (!usage || (!usage.paid && usage.windows.length === 0)) return
      const { windows, paid, inferred } = usage
      const since = paid &&
        inferred && { since: core.paidFor(quota.ledger(), route, at)?.since ?? at }
      await quota.learn([{ kind: 'usage', route, at, windows, paid, ...since }])
    },
    turnEnded: async (agent, id, route, turn, recorded) => {
      const end = core.turnEndOf(id, route, turn, recorded)
      if (recaps && turn.retryAt === undefined) recapper.turnEnded(agent, id, end.ending)
      return sumUp(end, turn, await report(agent, () => judge(agent, end, turn)))
    },
    holdTurn: async (agent, id, route, turn) => {
      const end = core.turnEndOf(id, route, turn)
      const { view, resumed, isHeld } = await reportHeld(agent, () => judge(agent, end, turn))
      sumUp(end, turn, view)
      if (recaps && !isHeld) recapper.turnEnded(agent, id, end.ending)
      return isHeld ? { resumed } : null
    },
    betweenTools: async (agent, id, route) => {
      // Most steps are not held, and must not pay for a look at the workspace.
      if (!(await reports.isHeldBack(agent, route))) return null
      const { view, resumed } = await reportHeld(agent, stepOf(agent, id, route))
      return core.lastEndOf(view.state)?.id === id ? { resumed } : null
    },
    mustPause: async (agent, id, route) =>
      (await reports.isHeldBack(agent, route)) &&
      core.lastEndOf((await report(agent, stepOf(agent, id, route))).state)?.id === id,
    isHeldBack: async (agent, route) => {
      const { unattended, user } = await inOrder(agent, () => resumer.stateOf(agent))
      const ask = { purpose: 'step', agent, route, user } as const
      return unattended && core.admit(ask, situation()).kind !== 'go'
    },
    turnFound: (agent, end, anyStop = false) =>
      report(agent, () => ({ kind: 'found', end, anyStop })),
    findCutOff: async (lastTurn) => {
      for (const agent of await summaries.cutOff()) {
        const last = await call(() => lastTurn(agent))()
        if (E.isLeft(last) || turns.has(agent)) continue
        const { id, route, turn } = last.right
        await reports.turnFound(agent, core.turnEndOf(id, route, turn))
      }
    },
    quitting: async (agent) => {
      await report(agent, () => ({ kind: 'quit' }))
    },
    archived: async (agent) => {
      turns.delete(agent)
      summed.delete(agent)
      await Promise.all([report(agent, () => ({ kind: 'archived' })), recapper.forget(agent)])
      await summaries.forget(agent)
    },
  }

  return {
    reports,
    report,
    begin: (agent, prompt) => {
      turns.set(agent, { by: 'turnkeeper', askedAt: clock.now() })
      summaries.update(agent, { activity: { kind: 'running' } })
      return release(agent, prompt)
    },
    isHeld: (agent) => holds.has(agent),
    drop: (agent) => release(agent, null),
    close: async () => {
      await inOrder.drained()
      await Promise.all([resumer.close(), recapper.stop()])
      for (const agent of holds.keys()) release(agent, null)
    },
  }
}
