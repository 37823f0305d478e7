// Tells the resumer what agents do: live from hooks, and from snapshots for what the hooks missed.
import { causeOf, isResuming, turnEndFormat, type TurnEnd } from '../../../../core/index.ts'
import { agendaOf, mailboxes, shelfOf, type Resumer } from '../../../../ports/index.ts'
import { fileStore, systemClock as clock } from '../../../node/index.ts'
import type { Agent } from '../daemon/agent.ts'
import { detach, log } from '../daemon/calls.ts'
import type { Daemon } from '../daemon/daemon.ts'
import type { Host } from './host.ts'
import { judge } from './judge.ts'

interface Parts {
  readonly daemon: Daemon
  readonly resumer: Resumer
  readonly host: Host
  readonly ready: Promise<unknown>
  readonly warn: (agent: string, problem: string) => void
  readonly onEnd: (agent: string, end: TurnEnd) => void
}

/** How long a turn's hook may trail its snapshot before it is taken to be lost. */
const HOOK_MS = 5000

/** Returns a function that stops, and resolves when all that was heard so far is dealt with. */
export const followTurns = ({
  daemon,
  resumer,
  host,
  ready,
  warn,
  onEnd,
}: Parts): (() => Promise<unknown>) => {
  const { roster } = daemon
  // Each agent's last verdict, since a restart makes a failed or interrupted turn look silent.
  const store = fileStore(daemon.folder('verdicts'))
  const verdicts = shelfOf(store, turnEndFormat, warn)
  const running = new Set<string>()
  /** Opening an agent erases its error. */
  const closedErrors = new Map<string, string | undefined>()
  const mail = mailboxes()
  const agenda = agendaOf(clock)
  const inTurn = (id: string, job: () => Promise<unknown>) => mail(id, () => ready.then(job))

  const wentOn = async (id: string, at: number): Promise<void> => {
    const state = await resumer.stateOf(id)
    if (host.prompted.delete(id) && isResuming(state)) return
    const last = 'end' in state.phase ? state.phase.end.at : state.seen.at
    const since = await roster
      .refresh(id)
      .then((agent) => agent && host.since(agent, last))
      .catch(log)
    if (since === 'other') await resumer.tell(id, { kind: 'spoke', at })
    // Paseo prompts a parent by itself. That turn may meet the same limit, so a wait stays.
    else if (state.phase.kind === 'offered') await resumer.tell(id, { kind: 'progressed', at })
  }

  const ended = async (id: string, outcome: unknown, at: number): Promise<void> => {
    const agent = await roster.refresh(id).catch(() => roster.get(id))
    if (!agent) return
    const { end, progressed } = await judge(daemon.paseo(), agent, { outcome, at })
    // A new turn erases the saved verdict, so one that is still there was of this turn.
    const saved = await verdicts.load(id)
    if (saved && saved.at >= agent.spokenAt && causeOf(saved.ending) === causeOf(end.ending)) return
    if (progressed) await resumer.tell(id, { kind: 'progressed', at })
    if (running.has(id)) return
    onEnd(id, end)
    await resumer.tell(id, { kind: 'ended', end })
    await verdicts.save(id, end)
    agenda.cancel(id)
  }

  /** Hooks are best effort, and can come in either order. */
  const endedUnheard = async (id: string, at: number): Promise<void> => {
    const agent = roster.get(id)
    const saved = await verdicts.load(id)
    if (agent?.status !== 'idle' || (saved && saved.at >= agent.spokenAt)) return
    running.delete(id)
    await ended(id, undefined, at)
  }

  const opened = async (agent: Agent, lastError: string | undefined): Promise<void> => {
    const { id, spokenAt } = agent
    const saved = await verdicts.load(id)
    const isCurrent = saved !== null && saved.at >= spokenAt
    const end = isCurrent ? saved : (await judge(daemon.paseo(), { ...agent, lastError })).end
    const { phase } = await resumer.stateOf(id)
    // A message opens a closed agent too, and then the turn is not over.
    if (running.has(id) || host.prompted.has(id) || phase.kind === 'sending') return
    if ('end' in phase && phase.kind !== 'resumed' && phase.end.at >= spokenAt) return
    await resumer.tell(id, { kind: 'found', end })
    if (!isCurrent) await verdicts.save(id, end)
  }

  /** The time of a message can be recorded after its turn has begun, or while we were off. */
  const catchUp = async (agent: Agent, before: Agent | undefined): Promise<void> => {
    const { id, spokenAt } = agent
    const { phase, counts, handedOver } = await resumer.stateOf(id)
    const stopped = phase.kind === 'offered' || phase.kind === 'waiting'
    if (stopped && spokenAt > phase.end.at) return wentOn(id, spokenAt)
    const matters = !stopped && before && (counts.resumes > 0 || handedOver)
    if (matters && (await host.since(agent, before.spokenAt)) === 'other')
      await resumer.tell(id, { kind: 'spoke', at: spokenAt })
  }

  const gone = (id: string): Promise<unknown> => {
    running.delete(id)
    closedErrors.delete(id)
    return inTurn(id, () =>
      Promise.all([resumer.tell(id, { kind: 'archived' }), verdicts.save(id, null)]),
    )
  }

  daemon.on('agent.turn.before', (id) => {
    const at = clock.now()
    running.add(id)
    return inTurn(id, () => Promise.all([wentOn(id, at), verdicts.save(id, null)]))
  })
  daemon.on('agent.turn.after', (id, { outcome }) => {
    const at = clock.now()
    running.delete(id)
    return inTurn(id, () => ended(id, outcome, at))
  })
  daemon.on('agent.archive.after', gone)

  const seen = (agent: Agent, before: Agent | undefined): void => {
    const { id } = agent
    if (agent.spokenAt !== before?.spokenAt) detach(inTurn(id, () => catchUp(agent, before)))
    if (before?.status === 'running' && agent.status === 'idle') {
      const at = clock.now()
      agenda.set(id, at + HOOK_MS, () => detach(inTurn(id, () => endedUnheard(id, at))))
    }
    if (agent.status === 'closed') {
      running.delete(id)
      closedErrors.set(id, agent.lastError)
    }
    // Only an agent that is already open is judged, so that none is woken.
    const wasOpen = before?.status === 'idle' || before?.status === 'running'
    if (agent.status !== 'idle' || wasOpen || agent.spokenAt === 0) return
    const lastError = agent.lastError ?? closedErrors.get(id)
    detach(inTurn(id, () => opened(agent, lastError)))
  }
  roster.listen((id, agent, before) => (agent ? seen(agent, before) : detach(gone(id))))

  const dropArchived = async (): Promise<void> => {
    for (const id of await store.keys()) if (!roster.get(id)) await roster.refresh(id)
  }
  detach(daemon.connected.then(dropArchived))

  return () => mail.drained().finally(agenda.clear)
}
