import * as E from 'fp-ts/lib/Either.js'
import {
  defaultRecapSettings,
  recapEligibility,
  recapView,
  type Conversation,
  type EndedTurn,
  type RecapStatus,
  type RecapView,
} from '../../../core/index.ts'
import { agendaOf } from '../agenda.ts'
import { attempt } from '../attempt.ts'
import { mailboxes } from '../mailboxes.ts'
import type { Recapper, RecapperPorts } from './contract.ts'
import { withinDeadline } from './deadline.ts'
import { historyOf } from './history.ts'
import { slotsOf } from './slots.ts'
import { writerOf } from './writer.ts'

const RUNS_AT_ONCE = 2
const TURNS_REMEMBERED = 50

/** One recap on its way: asked for, or due to the turn that it names. */
interface Run {
  readonly turn: Pick<EndedTurn, 'ending' | 'endedAt'> | null
  readonly control: AbortController
  status: RecapStatus
}

interface Agent {
  readonly id: string
  /** The ids of ended turns, newest first. */
  turns: readonly string[]
  sinceRecap: number
  /** The latest run of either kind, which may be over. */
  latest: Run | null
  request: { readonly run: Run; readonly done: Promise<void> } | null
}

const isLive = ({ status }: Run): boolean => ['waiting', 'queued', 'writing'].includes(status.kind)

/** Starts a recapper. It does nothing until it is told of a turn or asked for a recap. */
export const createRecapper = (ports: RecapperPorts): Recapper => {
  const { host, clock } = ports
  const agents = new Map<string, Agent>()
  const history = historyOf(clock, ports.store)
  const write = writerOf(ports)
  const agenda = agendaOf(clock)
  const slots = slotsOf(RUNS_AT_ONCE)
  const inOrder = mailboxes()
  let stopped = false

  const agentOf = (id: string): Agent => {
    const agent = agents.get(id) ?? { id, turns: [], sinceRecap: 0, latest: null, request: null }
    agents.set(id, agent)
    return agent
  }

  const view = async (id: string): Promise<RecapView> => {
    const agent = agents.get(id)
    const status = (agent?.request?.run ?? agent?.latest)?.status ?? { kind: 'idle' }
    const settings = E.getOrElse(() => defaultRecapSettings)(
      E.tryCatch(() => host.settings(), String),
    )
    return recapView(settings, await history.of(id), status, history.problem(id))
  }

  const publish = (id: string): void =>
    void attempt(async () => host.onChange?.(id, await view(id)))

  const report = (agent: Agent, run: Run, status: RecapStatus): void => {
    if (run.control.signal.aborted) return
    run.status = status
    publish(agent.id)
  }

  /** Reports a run that is not due, and comes back to one that only has to wait. */
  const isDue = async (agent: Agent, run: Run, seen: Conversation | null): Promise<boolean> => {
    const recaps = await history.of(agent.id)
    if (run.control.signal.aborted) return false
    if (!run.turn) return true

    const sinceRecap = recaps.length > 0 ? agent.sinceRecap : null
    const recapped = recaps.some(({ turn }) => turn === agent.turns[0])
    const turn = { ...run.turn, sinceRecap, recapped }
    const verdict = recapEligibility(host.settings(), turn, seen, clock.now())
    if (verdict.kind === 'due') return true
    if (verdict.kind === 'waiting')
      agenda.set(agent.id, verdict.until, () => void pursue(agent, run))
    report(agent, run, verdict)
    return false
  }

  const produce = async (agent: Agent, run: Run): Promise<void> => {
    const { signal } = run.control
    const [turn = null] = agent.turns
    const covered = agent.sinceRecap
    const read = await withinDeadline(clock, signal, () => host.conversation(agent.id))
    if (E.isLeft(read)) throw new Error(read.left.detail ?? 'the conversation did not load in time')
    if (!(await isDue(agent, run, read.right))) return

    const recap = await write({
      conversation: read.right,
      history: await history.of(agent.id),
      turn,
      automatic: run.turn !== null,
      signal,
      onAsk: (model) => report(agent, run, { kind: 'writing', model }),
    })
    if (!recap || signal.aborted) return

    agent.sinceRecap -= covered
    const saved = history.add(agent.id, recap)
    report(agent, run, { kind: 'idle' })
    void attempt(() => host.onRecap?.(agent.id, recap))
    await saved
  }

  const pursue = (agent: Agent, run: Run): Promise<void> =>
    inOrder(agent.id, async () => {
      const result = await attempt(async () => {
        if (!(await isDue(agent, run, null))) return
        // Each look at a parent's subagents comes this way, and must not make its status flicker.
        const held = run.status.kind === 'waiting' && run.status.reason === 'subagents'
        if (!held) report(agent, run, { kind: 'queued' })
        await slots(() => produce(agent, run), { urgent: !run.turn, signal: run.control.signal })
      })
      if (E.isLeft(result)) report(agent, run, { kind: 'failed', problem: result.left })
    })

  const dropAutomatic = (agent: Agent): void => {
    if (agent.latest?.turn) agent.latest.control.abort()
    agenda.cancel(agent.id)
  }

  const begin = (agent: Agent, turn: Run['turn']): Run => {
    dropAutomatic(agent)
    agent.latest = { turn, control: new AbortController(), status: { kind: 'queued' } }
    return agent.latest
  }

  const halt = (agent: Agent): Promise<void> => {
    agent.request?.run.control.abort()
    dropAutomatic(agent)
    agents.delete(agent.id)
    return inOrder(agent.id, () => Promise.resolve())
  }

  const forget = async (id: string): Promise<void> => {
    await Promise.all([halt(agentOf(id)), history.erase(id)])
    publish(id)
  }

  return {
    view,
    forget,
    turnStarted: (id) => {
      const agent = agentOf(id)
      const run = agent.latest
      if (run?.turn && isLive(run)) report(agent, run, { kind: 'skipped', reason: 'superseded' })
      dropAutomatic(agent)
    },
    turnEnded: (id, turnId, ending) => {
      const agent = agentOf(id)
      if (stopped || agent.turns.includes(turnId)) return
      agent.turns = [turnId, ...agent.turns].slice(0, TURNS_REMEMBERED)
      if (ending === 'finished') agent.sinceRecap += 1
      void pursue(agent, begin(agent, { ending, endedAt: clock.now() }))
    },
    generate: async (id) => {
      const agent = agentOf(id)
      if (!stopped && !agent.request) {
        const run = begin(agent, null)
        const release = (): void => void (agent.request = null)
        agent.request = { run, done: pursue(agent, run).then(release) }
      }
      await agent.request?.done
      return view(id)
    },
    prune: async (isArchived) => {
      for (const id of await history.sweep()) {
        const archived = await attempt(() => isArchived?.(id))
        if (E.isRight(archived) && archived.right) await forget(id)
      }
    },
    stop: async () => {
      stopped = true
      await Promise.all([...agents.values()].map(halt))
    },
  }
}
