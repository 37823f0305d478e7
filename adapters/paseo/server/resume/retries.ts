// OpenCode waits out a limit inside its turn. No hook says so, and only its timeline shows it.
import { turnEndOf } from '../../../../core/public.ts'
import type { Item, Route, Turn, TurnEnd } from '../../../../core/public.ts'
import { causeOf, createTimers } from '../../../../ports/host.ts'
import { systemClock as clock } from '../../../node/index.ts'
import type { Agent } from '../daemon/agent.ts'
import { detach, log } from '../daemon/calls.ts'
import { readProfilesIfAny } from '../daemon/config.ts'
import type { Daemon } from '../daemon/daemon.ts'
import { readLastEntry } from '../daemon/timeline.ts'

const POLL_MS = 30_000

const RETRY_ROW = /^Provider retry \(attempt \d+\): /

/** The limit that a row says is being waited out, if it does. */
const limitIn = (id: string, route: Route, item: Item | undefined, at: number): TurnEnd | null => {
  if (item?.kind !== 'error' || !RETRY_ROW.test(item.text)) return null
  const outcome = { kind: 'failed', failure: { text: item.text.replace(RETRY_ROW, '') } } as const
  const end = turnEndOf(id, route, { items: [], outcome, endedAt: at, zone: clock.zone() })
  return causeOf(end.ending) === 'limit' ? end : null
}

/** The limit that a turn was waiting out when the user stopped it. */
export const abandonedRetry = async (
  { paseo, roster }: Daemon,
  agent: string,
  { id, at }: TurnEnd,
  route: Route,
  { items }: Turn,
): Promise<TurnEnd | null> => {
  if (items.at(-1)?.kind !== 'error' || roster.get(agent)?.status !== 'idle') return null
  // A stated delay counts from the row, which may be hours older than the stop.
  const last = await readLastEntry(paseo(), agent).catch(log)
  const limit = last && limitIn(`${id}-retry`, route, last.item, last.at)
  return limit ? { ...limit, at } : null
}

/** Watches OpenCode's agents while they run. Returns what stops that. */
export const followRetries = (
  { paseo, roster }: Daemon,
  show: (id: string, limit: TurnEnd | null) => void,
): (() => void) => {
  const timers = createTimers(clock)
  const isRunning = (id: string): boolean => roster.get(id)?.status === 'running'

  const lookLater = (agent: Agent): void => {
    if (isRunning(agent.id)) timers.set(agent.id, clock.now() + POLL_MS, () => detach(look(agent)))
  }
  const look = async (agent: Agent): Promise<void> => {
    const { id, provider, model } = agent
    const last = await readLastEntry(paseo(), id).catch(log)
    const route = { account: '', provider, model }
    if (last && isRunning(id)) show(id, limitIn('retry', route, last.item, last.at))
    lookLater(agent)
  }
  const begin = async (agent: Agent): Promise<void> => {
    if ((await readProfilesIfAny(paseo()))(agent.provider).family === 'opencode') lookLater(agent)
  }

  roster.listen((id, agent, before) => {
    const wasRunning = before?.status === 'running'
    if (agent?.status === 'running' && !wasRunning) detach(begin(agent))
    if (agent?.status === 'running' || !wasRunning) return
    timers.cancel(id)
    show(id, null)
  })
  return timers.close
}
