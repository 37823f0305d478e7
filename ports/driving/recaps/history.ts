import * as E from 'fp-ts/lib/Either.js'
import { keptRecaps, recapsFormat, type Recap } from '../../../core/index.ts'
import type { Clock } from '../../driven/clock.ts'
import type { Store } from '../../driven/store.ts'
import { attempt } from '../attempt.ts'
import { mailboxes } from '../mailboxes.ts'
import { shelfOf } from '../shelf.ts'

const SWEEP_EVERY_MS = 24 * 60 * 60_000

type Recaps = readonly Recap[]

/** Every agent's recaps, newest first. They stay in memory, so a failed write loses none yet. */
export interface History {
  readonly of: (agentId: string) => Promise<Recaps>
  readonly add: (agentId: string, recap: Recap) => Promise<void>
  readonly erase: (agentId: string) => Promise<void>
  /** Deletes what has expired, and resolves to the agents that were looked at. */
  readonly sweep: () => Promise<readonly string[]>
  /** What last went wrong in the store. */
  readonly problem: (agentId: string) => string | null
}

export const historyOf = (clock: Clock, store: Store | undefined): History => {
  const known = new Map<string, Recaps>()
  const problems = new Map<string, string>()
  const shelf = store && shelfOf(store, recapsFormat, (id, problem) => problems.set(id, problem))
  const inOrder = mailboxes()
  let sweptAt = clock.now()

  const save = async (agentId: string, recaps: Recaps): Promise<void> => {
    // The report of a damaged file stays beside the first recap that takes its place.
    if (known.get(agentId)?.length) problems.delete(agentId)
    known.set(agentId, recaps)
    await shelf?.save(agentId, recaps.length > 0 ? recaps : null)
  }

  const load = async (agentId: string): Promise<Recaps> => {
    const recaps = known.get(agentId) ?? (await shelf?.load(agentId)) ?? []
    const kept = keptRecaps(recaps, clock.now())
    known.set(agentId, kept)
    if (kept.length < recaps.length) await save(agentId, kept)
    return kept
  }

  const of: History['of'] = (agentId) => inOrder(agentId, () => load(agentId))

  const sweep: History['sweep'] = async () => {
    sweptAt = clock.now()
    const stored = await attempt(() => store?.keys() ?? [])
    const agents = new Set([...known.keys(), ...(E.isRight(stored) ? stored.right : [])])
    for (const agentId of agents) await of(agentId)
    return [...agents]
  }

  return {
    of,
    sweep,
    add: async (agentId, recap) => {
      await inOrder(agentId, async () =>
        save(agentId, keptRecaps([recap, ...(await load(agentId))], clock.now())),
      )
      // A host that runs for months must not need a restart to keep the retention promise.
      if (clock.now() - sweptAt >= SWEEP_EVERY_MS) await sweep()
    },
    erase: (agentId) => inOrder(agentId, () => save(agentId, [])),
    problem: (agentId) => problems.get(agentId) ?? null,
  }
}
