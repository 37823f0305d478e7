// The view of every agent on the machine, for a process that has none of them open.
import * as E from 'fp-ts/lib/Either.js'
import { byUrgency, ownerless, requestFormat, SECOND, summaryFormat } from '../../core/index.ts'
import type { AgentRequest, AgentSummary } from '../../core/index.ts'
import type { Clock } from '../driven/clock.ts'
import type { SharedFolder } from '../driven/store.ts'
import { attempt } from './calls.ts'
import { createTypedStore } from './typed-store.ts'

/** How long a request stands. An owner notices it within a second, but a send can be slow. */
export const REQUEST_MS = 15 * SECOND
const POLL_MS = 100
const FILES_AT_ONCE = 50

export const summaryKey = ({ host, id }: Pick<AgentSummary, 'host' | 'id'>): string =>
  `${host}-${id}`

const unreported = (): void => undefined

/** Every agent's summary, what needs the user first. It only reads, and skips a damaged one. */
export const listAgents = async (shared: SharedFolder): Promise<readonly AgentSummary[]> => {
  const store = createTypedStore(shared.agents, summaryFormat, unreported)
  const keys = E.getOrElseW(() => [])(await attempt(() => shared.agents.keys())())
  const summaries: (AgentSummary | null)[] = []
  for (let at = 0; at < keys.length; at += FILES_AT_ONCE)
    summaries.push(...(await Promise.all(keys.slice(at, at + FILES_AT_ONCE).map(store.peek))))
  return summaries
    .filter((summary) => summary !== null)
    .map((summary) =>
      summary.owner !== null && shared.isAlive(summary.owner) ? summary : ownerless(summary),
    )
    .sort(byUrgency)
}

/** Asks the process that has a waiting or stopped agent open to act, and gives its answer. */
export const askOwner = async (
  { clock, shared }: { readonly clock: Clock; readonly shared: SharedFolder },
  { id, owner }: AgentSummary,
  action: AgentRequest['action'],
): Promise<NonNullable<AgentRequest['answer']>> => {
  if (owner === null) return { failed: true, text: 'no process has it open' }
  const store = createTypedStore(shared.requests, requestFormat, unreported)
  const at = clock.now()
  const key = `${shared.name}-${at}`
  const problem = await store.save(key, { agent: id, owner, action, at, answer: null })
  if (problem !== null) return { failed: true, text: `the request could not be left: ${problem}` }

  let answer: AgentRequest['answer'] | undefined
  while (!answer && clock.now() < at + REQUEST_MS) {
    await new Promise<void>((resolve) => clock.after(POLL_MS, resolve))
    answer = (await store.peek(key))?.answer
  }
  await store.save(key, null)
  return answer ?? { failed: true, text: 'its process did not answer in 15 s; look at its window' }
}

/**
 * Lists a stranded agent as stopped from now on, for when its host can never open it again.
 * Resolves to what prevented that, if anything did.
 */
export const dismissAgent = async (
  shared: SharedFolder,
  agent: AgentSummary,
): Promise<string | null> => {
  const { id, host, cwd, provider, model, account, task, detail, at, session, earlier } = agent
  return createTypedStore(shared.agents, summaryFormat, unreported).save(summaryKey(agent), {
    ...{ id, host, cwd, provider, model, account, task, detail, at, session, earlier },
    ...{ state: 'stopped', resumeAt: null, owner: null },
  })
}
