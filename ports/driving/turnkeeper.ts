// The engine: joins the ledger, resuming, fallback models and recaps, so that a host decides nothing.
import * as E from 'fp-ts/lib/Either.js'
import * as core from '../../core/index.ts'
import type { AgentEvent, Notice, ResumeState, Route, TurnEnd } from '../../core/index.ts'
import { memoryClaims, memoryStore } from '../driven/memory.ts'
import { announce, createCall, orElse } from './calls.ts'
import { createFallbacks } from './fallbacks.ts'
import { createKeyQueue } from './key-queue.ts'
import { createNotifications } from './notifications.ts'
import { createQuota, type Quota } from './quota.ts'
import { createRecapper } from './recapper.ts'
import { createResumer } from './resumer.ts'
import { createSummaries } from './summaries.ts'
import { createTimers } from './timers.ts'
import { createWarnings } from './warnings.ts'
import type { AgentView, Turnkeeper, TurnkeeperEvent, TurnkeeperPorts } from './turnkeeper-api.ts'

/** No request is taken to have run longer than this before its reply. */
const LONGEST_REQUEST_MS = 5 * core.MINUTE

const DEFAULTS = { ...core.defaultResumeSettings, ...core.defaultFallbackSettings }

/** How long closing waits for a notification to be delivered. */
const CLOSING_MS = 5 * core.SECOND

const FAILURES: readonly Notice['kind'][] = ['gave-up', 'expired', 'delayed', 'not-cancelled']

const unsupported = (): Promise<never> => Promise.reject(new Error('this host cannot do that'))

/** Starts the engine. It does nothing until it is started, or told of a turn. */
export const createTurnkeeper = (ports: TurnkeeperPorts): Turnkeeper => {
  const { clock, host, models, recaps } = ports
  // Two processes that shared waits but not claims would both send.
  if (ports.store && !ports.claim)
    throw new TypeError('a `store` needs a `claim` that lasts as long')
  const listeners = new Set<(event: TurnkeeperEvent) => unknown>()
  /** Who began each agent's current turn, and a moment no later than its current request. */
  const turns = new Map<string, { readonly by: core.Starter; readonly askedAt: number }>()
  const holds = new Map<string, (prompt: string | null) => void>()
  /** The turn that each agent's summary last took in. */
  const summed = new Map<string, string>()
  const inOrder = createKeyQueue()
  const call = createCall(clock, createTimers(clock))
  let known = DEFAULTS

  const settings = (): typeof known =>
    (known = orElse(() => ({ ...DEFAULTS, ...ports.settings() }), known))
  const situation = () => ({
    now: clock.now(),
    zone: clock.zone(),
    ledger: quota.ledger(),
    settings: settings(),
  })
  const withoutOurs = (items: readonly core.Item[]) =>
    core.withoutOurPrompts(items, settings().templates)

  const emit = (event: TurnkeeperEvent): void => {
    for (const listener of [...listeners]) announce(() => listener(event))
  }
  const subscribe: Turnkeeper['subscribe'] = (listener) => {
    listeners.add(listener)
    return () => listeners.delete(listener)
  }
  const warn = (agent: string, text: string): void => emit({ agent, kind: 'problem', text })

  const viewOf = (state: ResumeState): AgentView => ({
    agent: state.agent,
    standing: core.standingOf(state, clock.now()),
    wait: core.pendingWait(state),
    state,
  })

  const release = (agent: string, prompt: string | null): boolean => {
    holds.get(agent)?.(prompt)
    return holds.delete(agent)
  }

  const quota: Quota = createQuota({
    ...ports,
    warn: (problem) => warn('', problem),
    onUsage: createWarnings(
      clock,
      () => quota,
      (route, text) => {
        emit({ agent: '', kind: 'warning', route, text })
        notifications.warned(text)
      },
    ),
  })

  const fallbacks =
    models &&
    createFallbacks({
      models,
      quota,
      call,
      situation,
      warn,
      onSwitch: (agent, from, to) =>
        emit({
          agent,
          kind: 'switched',
          text: core.safeLine(`⇄ switched from ${from} to ${to}`, 300),
        }),
    })

  const recapper = createRecapper({
    clock,
    quota,
    store: recaps?.store,
    complete: (request) => recaps?.complete(request) ?? unsupported(),
    host: {
      settings: () => recaps?.settings() ?? core.defaultRecapSettings,
      models: () => recaps?.models() ?? unsupported(),
      conversation: async (agent) => {
        const conversation = await (recaps?.conversation(agent) ?? unsupported())
        return { ...conversation, items: withoutOurs(conversation.items) }
      },
      onRecap: (agent, recap) => emit({ agent, kind: 'recap', recap }),
      onChange: (agent, view) => emit({ agent, kind: 'recap-changed', view }),
    },
  })

  const noteAbsence = (agent: string, end: TurnEnd, handedTo?: string): void => {
    const absence = core.absenceAfter(end, clock.now(), handedTo)
    if (absence && recaps) recapper.absent(agent, absence)
  }

  const notifications = createNotifications(ports.notify, { clock, quota, call }, (problem) =>
    warn('', problem),
  )
  const summaries = createSummaries({
    ...{
      clock,
      call,
      withoutOurs,
      shared: ports.shared,
      describe: ports.describe,
      warn: quota.report,
    },
    stateOf: (agent) => resumer.stateOf(agent),
    serve: async ({ agent, action }) => {
      const { notice, text, failed, view } = await act(agent, action)
      const nothing =
        'retryAt' in (view.standing?.end.ending ?? {})
          ? 'its host is waiting by itself; stop that there, with Escape'
          : `there was nothing to ${action}`
      return notice ? { failed, text: text || notice.kind } : { failed: true, text: nothing }
    },
  })

  const resumer = createResumer({
    clock,
    quota,
    settings,
    store: ports.store ?? memoryStore(),
    claim: ports.claim ?? memoryClaims(),
    host: {
      // The agent is looked at last, so that its answer is the freshest.
      look: async (agent, end) => ({
        workspace: await ports.workspace?.(agent),
        ...(await host.look(agent, end)),
      }),
      deduplicates: () => host.deduplicates?.() ?? false,
      send: async (agent, text, id) => {
        turns.set(agent, { by: 'turnkeeper', askedAt: clock.now() })
        summaries.update(agent, { activity: { kind: 'running' } })
        if (!release(agent, text)) await (host.send?.(agent, text, id) ?? unsupported())
      },
      ...(fallbacks && { switchModel: (agent, end, name) => fallbacks.switchTo(agent, name, end) }),
    },
    display: {
      warn,
      notify: (agent, text, notice) => {
        emit({ agent, kind: 'notice', text, notice })
        summaries.update(agent)
        notifications.noticed(notice, () => summaries.of(agent))
        if (notice.kind === 'resumed' && notice.wait)
          noteAbsence(agent, notice.end, notice.wait.via)
      },
      show: (state) => {
        emit({ agent: state.agent, kind: 'changed', view: viewOf(state) })
        summaries.update(state.agent)
        if (!core.pendingWait(state) && !core.isUnsettled(state)) release(state.agent, null)
      },
    },
  })

  /** Keeps a host's reports in the order made, though judging one may have to wait for a port. */
  const report = async (agent: string, event: () => AgentEvent | Promise<AgentEvent>) => {
    const [told] = await inOrder(agent, async () => [resumer.tell(agent, await event())] as const)
    return viewOf(await told)
  }

  /** A reply shows that its route served when it was asked for, which may have been before a limit. */
  const served = (agent: string, route: Route, repliedAt: number): void => {
    const { by = 'other', askedAt = repliedAt } = turns.get(agent) ?? {}
    turns.set(agent, { by, askedAt: repliedAt })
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
    if (isNew && core.madeProgress(turn, end.ending, turns.get(agent)?.by ?? 'other')) {
      served(agent, core.routeOf(end), end.at)
      await resumer.tell(agent, { kind: 'progressed', at: end.at })
    }
    if (isNew) emit({ agent, kind: 'ended', end })
    turns.delete(agent)
    const relief = await call(async () => fallbacks?.reliefFor(await resumer.stateOf(agent), end))()
    const stop = core.canPass(end.ending) ? await withWorkspace(agent, end) : end
    return { kind: 'ended', end: stop, relief: (E.isRight(relief) && relief.right) || null }
  }

  /** Once a turn's end is dealt with, makes it known to other processes and to a user who is away. */
  const summingUp = async (end: TurnEnd, { items }: core.Turn, told: Promise<AgentView>) => {
    const view = await told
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

  const turnEnded: Turnkeeper['turnEnded'] = (agent, id, route, turn, recorded) => {
    const end = core.turnEndOf(id, route, turn, recorded)
    if (recaps && turn.retryAt === undefined) recapper.turnEnded(agent, id, end.ending)
    return summingUp(
      end,
      turn,
      report(agent, () => judge(agent, end, turn)),
    )
  }

  const act: Turnkeeper['act'] = async (agent, action, turn) => {
    const notices: { notice: Notice; text: string }[] = []
    let settle = (): void => undefined
    const unsubscribe = subscribe((event) => {
      if (event.agent !== agent) return
      if (event.kind === 'notice') notices.push(event)
      if (event.kind === 'changed' && !core.isUnsettled(event.view.state)) settle()
    })
    const { state } = await report(agent, async () => {
      const isOnShow =
        turn === undefined || core.lastEndOf(await resumer.stateOf(agent))?.id === turn
      notices.length = 0
      if (!isOnShow) return { kind: 'reachable' }
      if (typeof action === 'object') return { kind: 'arm-at', until: action.resumeAt }
      return { kind: action === 'resume-when-renewed' ? 'arm' : action }
    })
    if (action === 'continue' && core.isUnsettled(state))
      await call(() => new Promise<void>((resolve) => (settle = resolve)), 2 * core.MINUTE)()
    unsubscribe()
    const { notice = null, text = '' } = notices.at(-1) ?? {}
    const failed = notice !== null && FAILURES.includes(notice.kind)
    return { view: viewOf(await resumer.stateOf(agent)), notice, text, failed }
  }

  const targets: Turnkeeper['targets'] = async (from, providers) => {
    await quota.measure()
    return core.handoverTargets(from, providers, situation())
  }

  return {
    start: async () => {
      await resumer.start()
      for (const { agent } of await resumer.list()) void resumer.tell(agent, { kind: 'reachable' })
    },
    turnStarted: async (agent, by, at = clock.now()) => {
      // A host cannot always tell our prompt from a turn of its own.
      const isOurs = by === 'other' && turns.get(agent)?.by === 'turnkeeper'
      turns.set(agent, { by: isOurs ? 'turnkeeper' : by, askedAt: at })
      summaries.update(agent, { activity: { kind: 'running' } })
      if (recaps) recapper.turnStarted(agent, by === 'user')
      if (by !== 'turnkeeper')
        await report(agent, () => (by === 'user' ? { kind: 'spoke', at } : { kind: 'started' }))
    },
    requesting: async (agent) => {
      const returned = await call(() => fallbacks?.goHomeIfFree(agent))()
      if (E.isLeft(returned)) warn(agent, `could not go back to your model: ${returned.left}`)
      else if (recaps && returned.right) recapper.returned(agent, returned.right)
      turns.set(agent, { by: turns.get(agent)?.by ?? 'other', askedAt: clock.now() })
    },
    asking: (agent, isAsking) => {
      summaries.update(agent, { activity: { kind: isAsking ? 'asking' : 'running' } })
      if (isAsking && turns.get(agent)?.by === 'turnkeeper')
        notifications.ended(() => summaries.of(agent))
    },
    replied: async (agent, route) => {
      const at = clock.now()
      served(agent, route, at)
      await report(agent, () => ({ kind: 'progressed', at }))
    },
    turnEnded,
    holdTurn: async (agent, id, route, turn) => {
      const end = core.turnEndOf(id, route, turn)
      const { view, resumed, isHeld } = await reportHeld(agent, () => judge(agent, end, turn))
      await summingUp(end, turn, Promise.resolve(view))
      if (recaps && !isHeld) recapper.turnEnded(agent, id, end.ending)
      return isHeld ? { resumed } : null
    },
    betweenTools: async (agent, id, route) => {
      const { unattended, user } = await inOrder(agent, () => resumer.stateOf(agent))
      // Most steps are not held, and must not pay for a look at the workspace.
      if (
        !unattended ||
        core.admit({ purpose: 'step', agent, route, user }, situation()).kind === 'go'
      )
        return null
      const { view, resumed } = await reportHeld(agent, async () => ({
        kind: 'between-tools',
        end: await withWorkspace(agent, { ...route, id, at: clock.now() }),
      }))
      return core.lastEndOf(view.state)?.id === id ? { resumed } : null
    },
    turnFound: (agent, end, anyStop = false) =>
      report(agent, () => ({ kind: 'found', end, anyStop })),
    quitting: async (agent) => {
      await report(agent, () => ({ kind: 'quit' }))
    },
    archived: async (agent) => {
      turns.delete(agent)
      summed.delete(agent)
      await Promise.all([report(agent, () => ({ kind: 'archived' })), recapper.forget(agent)])
      await summaries.forget(agent)
    },
    isOurPrompt: (text, id) =>
      id?.startsWith('turnkeeper:') === true || core.isPromptText(text, settings().templates),

    act,
    view: async (agent) => viewOf(await resumer.stateOf(agent)),
    list: async () => (await resumer.list()).map(viewOf),
    subscribe,

    standIns: async (agent, provider) =>
      fallbacks
        ? core.standIns(agent, provider, await fallbacks.catalogue(agent), situation())
        : [],
    switchModel: async (agent, typed) => {
      const name = fallbacks && core.modelNamed(await fallbacks.catalogue(agent), typed)
      if (!name) return `${core.safeLine(typed, 200)} is not a provider/model with credentials`
      const switched = await call(() => fallbacks.switchTo(agent, name, null))()
      return E.isLeft(switched) ? switched.left : null
    },
    modelChanged: async (agent) => (await fallbacks?.chosen(agent)) ?? true,

    targets,
    brief: async (agent, input) => {
      const [recap] = (await recapper.view(agent)).history
      return core.handoverBrief({ ...input, items: withoutOurs(input.items), recap })
    },
    handOver: async ({ from, providers, choice, ...handover }) => {
      const offered = core.handoverTargets(from, providers)
      const problem = core.choiceProblem(offered, choice)
      if (problem !== null) return { kind: 'refused', why: 'choice', problem }
      const result = await resumer.handOver(handover)
      const end = core.lastEndOf(await resumer.stateOf(handover.source))
      const label = offered.find(({ id }) => id === choice.provider)?.label
      if (result.kind === 'created' && end)
        for (const agent of [handover.source, result.agent]) noteAbsence(agent, end, label)
      return result
    },

    recaps: recapper,
    quota,
    close: async () => {
      await inOrder.drained()
      await Promise.all([resumer.close(), recapper.stop()])
      for (const agent of holds.keys()) release(agent, null)
      await Promise.all([summaries.close(), call(notifications.drained, CLOSING_MS)()])
    },
  }
}
