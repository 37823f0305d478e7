// Keeps this process's agents in the shared folder, and serves other processes' requests for them.
import * as E from 'fp-ts/lib/Either.js'
import * as core from '../../core/index.ts'
import type { Activity, AgentRequest, AgentSummary, Item, Route } from '../../core/index.ts'
import type { Describe } from '../driven/agent-host.ts'
import type { Clock } from '../driven/clock.ts'
import type { SharedFolder } from '../driven/store.ts'
import { announce, type Call } from './calls.ts'
import { createKeyQueue } from './key-queue.ts'
import { listAgents, REQUEST_MS, summaryKey } from './status.ts'
import { createTypedStore } from './typed-store.ts'

/** What has changed about an agent. */
interface News {
  readonly activity?: Activity
  readonly route?: Route
  readonly items?: readonly Item[]
  /** What the user has just written. */
  readonly request?: string | undefined
}

/** A message such as "commit this" names no task without those before it. */
const REQUESTS_KEPT = 20

export interface Summaries {
  readonly update: (agent: string, news?: News) => void
  /** The agent's summary, once every update so far is in it. */
  readonly of: (agent: string) => Promise<AgentSummary | null>
  /** The agents of this host and folder that were running when their process ended. */
  readonly cutOff: () => Promise<readonly string[]>
  readonly forget: (agent: string) => Promise<unknown>
  readonly close: () => Promise<unknown>
}

interface Parts {
  readonly clock: Clock
  readonly call: Call
  readonly shared: SharedFolder | undefined
  readonly describe: Describe | undefined
  readonly stateOf: (agent: string) => Promise<core.ResumeState>
  readonly withoutOurs: (items: readonly Item[]) => readonly Item[]
  readonly serve: (request: AgentRequest) => Promise<AgentRequest['answer']>
  readonly warn: (problem: string) => void
}

export const createSummaries = (parts: Parts): Summaries => {
  const { clock, call, shared, describe } = parts
  const report = (_: string, problem: string): void => parts.warn(problem)
  const store = shared && createTypedStore(shared.agents, core.summaryFormat, report, call)
  const requests = shared && createTypedStore(shared.requests, core.requestFormat, report, call)
  const known = new Map<string, { readonly activity: Activity; readonly summary: AgentSummary }>()
  const written = new Map<string, readonly Item[]>()
  /** The agents that a request could do something for. With none, nothing is watched. */
  const stopped = new Set<string>()
  const heard = new Set<string>()
  const inOrder = createKeyQueue()
  let unwatch: (() => void) | undefined

  const serveRequests = async (): Promise<void> => {
    for (const key of E.getOrElseW(() => [])(await call(() => shared?.requests.keys() ?? [])())) {
      if (heard.has(key)) continue
      heard.add(key)
      const request = await requests?.peek(key)
      const isOurs = request && request.owner === shared?.process && known.has(request.agent)
      // An old one was given up by its maker, and must not start work now.
      if (!isOurs || request.answer || clock.now() > request.at + REQUEST_MS) continue
      await requests?.save(key, { ...request, answer: await parts.serve(request) })
    }
  }

  const listen = (agent: string, isStopped: boolean): void => {
    if (isStopped) stopped.add(agent)
    else stopped.delete(agent)
    announce(() => {
      if (stopped.size > 0) {
        unwatch ??= shared?.watchRequests(() => void inOrder('', serveRequests))
      } else {
        unwatch?.()
        unwatch = undefined
      }
    })
  }

  const update = async (agent: string, news: News): Promise<void> => {
    if (news.request !== undefined) {
      const before = written.get(agent)?.slice(1 - REQUESTS_KEPT) ?? []
      written.set(agent, [...before, { kind: 'user', text: news.request }])
    }
    const described = await call(() => describe?.(agent))()
    if (E.isLeft(described) || !described.right) return
    const {
      host,
      cwd,
      title,
      session = null,
      earlier = [],
      losesWait,
      items = written.get(agent) ?? news.items ?? [],
    } = described.right
    const state = await parts.stateOf(agent)
    const end = core.lastEndOf(state)
    const activity =
      news.activity ??
      known.get(agent)?.activity ??
      (end && { kind: 'ended', ending: end.ending, question: null })
    if (!activity) return

    // After a restart, the task is known only from the summary that was left.
    const before = known.get(agent)?.summary ?? (await store?.peek(summaryKey({ host, id: agent })))
    const {
      account = '',
      provider = '',
      model = '',
    } = news.route ?? (end && core.routeOf(end)) ?? before ?? {}
    const task = core.taskOf({ title, items: parts.withoutOurs(items) }) || (before?.task ?? '')
    // A host may report one start twice, as the run and as its message, which is worth one write.
    const isRepeat =
      activity.kind === 'running' &&
      before?.state === 'running' &&
      clock.now() - before.at < core.SECOND
    const summary = {
      ...{ id: agent, host, cwd, session, earlier, account, provider, model, task },
      ...core.agentStateOf(activity, state),
      at: news.activity && !isRepeat ? clock.now() : (before?.at ?? end?.at ?? clock.now()),
      owner: shared?.process ?? null,
      ...(losesWait && { losesWait }),
    }
    known.set(agent, { activity, summary })
    listen(agent, summary.state === 'waiting' || summary.state === 'stopped')
    if (JSON.stringify(summary) !== JSON.stringify(before))
      await store?.save(summaryKey(summary), summary)
  }

  const isOursAndCutOff = async ({ id, host, cwd, ...summary }: AgentSummary) => {
    if (summary.owner !== null || summary.detail !== core.causeWords('cut-off').title) return false
    if (core.lastEndOf(await parts.stateOf(id))) return false
    const described = await call(() => describe?.(id))()
    return E.isRight(described) && described.right?.host === host && described.right.cwd === cwd
  }

  return {
    cutOff: async () => {
      const all = shared ? await listAgents(shared) : []
      const found = await Promise.all(all.map(isOursAndCutOff))
      return all.filter((_, nth) => found[nth]).map(({ id }) => id)
    },
    update: (agent, news = {}) =>
      describe && void inOrder(`agent ${agent}`, () => update(agent, news)),
    of: (agent) =>
      inOrder(`agent ${agent}`, () => Promise.resolve(known.get(agent)?.summary ?? null)),
    forget: (agent) =>
      inOrder(`agent ${agent}`, async () => {
        const summary = known.get(agent)?.summary
        known.delete(agent)
        written.delete(agent)
        listen(agent, false)
        if (summary) await store?.save(summaryKey(summary), null)
      }),
    // The process may live on with other agents.
    close: async () => {
      await inOrder.drained()
      for (const [agent, { summary }] of known) {
        listen(agent, false)
        const saved = summary.state !== 'finished' && (await store?.peek(summaryKey(summary)))
        if (saved && saved.owner === summary.owner)
          await store?.save(summaryKey(saved), core.ownerless(saved))
      }
    },
  }
}
