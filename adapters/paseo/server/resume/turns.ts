// Tells the engine what agents do: live from hooks, and from snapshots for what the hooks missed.
import { questionOf, redact, turnEndOf, type Turn, type TurnEnd } from '../../../../core/public.ts'
import { causeOf, createKeyQueue, createTimers } from '../../../../ports/host.ts'
import { systemClock as clock } from '../../../node/index.ts'
import { errorOf, showsEnd, type Agent } from '../daemon/agent.ts'
import { detach, log } from '../daemon/calls.ts'
import type { Plugin } from '../plugin.ts'
import { readEvidence } from './evidence.ts'
import type { Host } from './host.ts'
import type { Board } from './board.ts'
import { abandonedRetry, followRetries } from './retries.ts'
import { createVerdicts, HOOK_MS, type Begun, type LastTurn } from './verdicts.ts'

const lastTurnOf = (agent: Agent, end: TurnEnd, turn: Turn, wasUnattended: boolean): LastTurn => {
  const question = end.ending.kind === 'finished' ? questionOf(turn.items) : null
  return {
    end,
    question: question && redact(question),
    error: errorOf(agent),
    wasUnattended,
    isAsking: turn.awaitingUser === true,
  }
}

/** Returns a function that stops, and resolves when all that was heard so far is dealt with. */
export const followTurns = (
  { daemon, engine, settings, started }: Plugin,
  host: Host,
  board: Board,
): (() => Promise<unknown>) => {
  const { roster } = daemon
  const verdicts = createVerdicts(daemon.folder('verdicts'), board.warn)
  const running = new Set<string>()
  /** The time of the last message to each agent that the engine has been told of. */
  const toldOf = new Map<string, number>()
  /** Opening an agent erases its error. */
  const closedErrors = new Map<string, string | undefined>()
  const queue = createKeyQueue()
  const timers = createTimers(clock)
  const stopRetries = followRetries(daemon, board.retrying)
  const inOrder = (id: string, job: () => Promise<unknown>) => queue(id, () => started.then(job))

  const keep = (id: string, last: LastTurn): Promise<unknown> => {
    board.show(id, last)
    return verdicts.save(id, last)
  }

  /** Paseo can record a message after its turn has begun, or while we were off. */
  const reportMessage = async (agent: Agent): Promise<void> => {
    const { id, spokenAt } = agent
    const { standing, state } = await engine.view(id)
    const known = Math.max(toldOf.get(id) ?? 0, standing?.end.at ?? state.seen.at)
    const since = await host.since(agent, known)
    toldOf.set(id, spokenAt)
    if (since !== 'nothing')
      await engine.turnStarted(id, since === 'other' ? 'user' : 'other', spokenAt)
  }

  /** The hook does not say who began the turn: Paseo also prompts a parent by itself. */
  const began = async (id: string, at: number): Promise<void> => {
    host.prompted.delete(id)
    await Promise.all([
      engine.turnStarted(id, 'other', at),
      verdicts.begin(id, { at, isAsking: false }),
    ])
    const agent = await roster.refresh(id)
    if (agent) await reportMessage(agent)
  }

  const ended = async (id: string, outcome: unknown, at: number): Promise<void> => {
    const agent = await roster.refresh(id).catch(() => roster.get(id))
    if (!agent) return
    await reportMessage(agent).catch(log)
    const { last: saved, begun } = await verdicts.of(agent)
    const evidence = await readEvidence(daemon, agent, { begun, heard: { outcome, at } })
    const end = turnEndOf(...evidence)
    // A new turn erases the saved verdict, so one that is still there was of this turn.
    if (running.has(id) || (saved && causeOf(saved.end.ending) === causeOf(end.ending))) return
    const [, route, turn] = evidence
    const wasUnattended = (await engine.view(id)).state.unattended
    await engine.turnEnded(id, ...evidence)
    // Stopping the turn is the only way out of OpenCode's own wait, and the limit still stands.
    const limit =
      end.ending.kind === 'interrupted' ? await abandonedRetry(daemon, id, end, route, turn) : null
    if (limit) await engine.turnFound(id, limit)
    const last = lastTurnOf(agent, end, turn, wasUnattended)
    board.ended(id, last)
    await verdicts.save(id, { ...last, end: limit ?? end })
    timers.cancel(id)
  }

  /** Hooks are best effort, and can come in either order. */
  const endedUnheard = async (id: string, at: number): Promise<void> => {
    const agent = roster.get(id)
    if (agent?.status !== 'idle' || (await verdicts.of(agent)).last) return
    running.delete(id)
    await ended(id, undefined, at)
  }

  const judge = async (agent: Agent, begun?: Begun): Promise<LastTurn> => {
    const evidence = await readEvidence(daemon, agent, { begun })
    const { unattended } = (await engine.view(agent.id)).state
    return lastTurnOf(agent, turnEndOf(...evidence), evidence[2], unattended)
  }

  const opened = async (agent: Agent): Promise<void> => {
    const { id, spokenAt } = agent
    const { last: saved, begun } = await verdicts.of(agent)
    const last = saved ?? (await judge(agent, begun))
    const { standing } = await engine.view(id)
    // A message opens a closed agent too, and then the turn is not over.
    if (running.has(id) || host.prompted.has(id) || standing?.status === 'sending') return
    if (standing && standing.end.at >= spokenAt) return
    await engine.turnFound(id, last.end)
    if (!saved) await keep(id, last)
  }

  /** Lists a turn that its agent was closed in the middle of, and leaves the agent closed. */
  const closed = async (id: string): Promise<void> => {
    const agent = roster.get(id)
    if (agent?.status !== 'closed' || !(await verdicts.of(agent)).begun) return
    // With no timeline, a turn that is known to have ended would look unanswered.
    if (!showsEnd(agent) || agent.lastError !== undefined) await opened(agent)
  }

  /** Closing an agent drops its pending permissions, so we note whether it has one. */
  const noteAsking = async (agent: Agent): Promise<void> => {
    const { id, awaitingUser: isAsking } = agent
    const { last, begun } = await verdicts.of(agent)
    if (isAsking === ((last ?? begun)?.isAsking ?? false)) return
    if (last) await keep(id, { ...last, isAsking })
    else if (agent.status === 'running')
      await verdicts.begin(id, { at: begun?.at ?? clock.now(), isAsking })
  }

  const gone = (id: string): Promise<unknown> => {
    for (const each of [running, toldOf, closedErrors]) each.delete(id)
    return inOrder(id, () => Promise.all([engine.archived(id), verdicts.forget(id)]))
  }

  daemon.on('agent.turn.before', (id) => {
    const at = clock.now()
    running.add(id)
    settings.refresh()
    return inOrder(id, () => began(id, at))
  })
  daemon.on('agent.turn.after', (id, { outcome }) => {
    const at = clock.now()
    running.delete(id)
    return inOrder(id, () => ended(id, outcome, at))
  })
  daemon.on('agent.archive.after', gone)

  const seen = (agent: Agent, before: Agent | undefined): void => {
    const { id } = agent
    const later = (job: () => Promise<unknown>): void => detach(inOrder(id, job))
    // Reading a message wakes its agent, so at first sight that is done only for a stopped one.
    if (agent.spokenAt !== before?.spokenAt)
      later(async () => (before ?? (await engine.view(id)).standing) && reportMessage(agent))
    // A message can join a turn that is running.
    if (before?.status === 'running' && agent.spokenAt !== before.spokenAt)
      later(
        async () =>
          running.has(id) &&
          verdicts.begin(id, { at: agent.spokenAt, isAsking: agent.awaitingUser }),
      )
    if (before?.status === 'running' && (agent.status === 'idle' || agent.status === 'closed')) {
      const at = clock.now()
      timers.set(id, at + HOOK_MS, () => later(() => endedUnheard(id, at).then(() => closed(id))))
    }
    if (before && agent.awaitingUser !== before.awaitingUser) engine.asking(id, agent.awaitingUser)
    // An agent that we first see idle may have been closed and reopened, with no answer given.
    const mayHaveAnswered =
      agent.status !== 'closed' && (before?.awaitingUser ?? agent.status === 'running')
    if (agent.awaitingUser ? !before?.awaitingUser : mayHaveAnswered) later(() => noteAsking(agent))
    if (agent.status === 'closed') {
      running.delete(id)
      closedErrors.set(id, agent.lastError)
    }
    // Only an agent that is already open is judged, so that none is woken.
    const wasOpen = before?.status === 'idle' || before?.status === 'running'
    if (agent.status !== 'idle' || wasOpen || agent.spokenAt === 0) return
    const lastError = agent.lastError ?? closedErrors.get(id)
    later(() => opened({ ...agent, lastError }))
  }
  roster.listen((id, agent, before) => (agent ? seen(agent, before) : detach(gone(id))))

  const recall = async (agent: Agent): Promise<void> => {
    const { last } = await verdicts.of(agent)
    if (last) board.show(agent.id, last)
    else await closed(agent.id)
  }

  /** Refreshing an agent that the roster lacks shows that it is archived, which drops its verdict. */
  const catchUp = async (): Promise<void> => {
    for (const id of await verdicts.agents()) {
      const agent = roster.get(id)
      await (agent ? inOrder(id, () => recall(agent)) : roster.refresh(id))
    }
  }
  detach(daemon.connected.then(catchUp))

  return () => {
    stopRetries()
    return queue.drained().finally(timers.close)
  }
}
