// The engine: joins the ledger, resuming, fallback models and recaps, so that a host decides nothing.
import * as core from '../../core/index.ts'
import type { ResumeState, TurnEnd } from '../../core/index.ts'
import { memoryClaims, memoryStore } from '../driven/memory.ts'
import { createActions } from './actions.ts'
import { announce, createCall, orElse } from './calls.ts'
import { createFallbacks } from './fallbacks.ts'
import { forecastBy } from './forecast.ts'
import { createNotifications } from './notifications.ts'
import type { Parts } from './parts.ts'
import { createQuota, type Quota } from './quota.ts'
import { createRecapper } from './recapper.ts'
import { createResumer } from './resumer.ts'
import { createSummaries } from './summaries.ts'
import { createTimers } from './timers.ts'
import { createTurns } from './turns.ts'
import { createWarnings } from './warnings.ts'
import type { AgentView, Turnkeeper, TurnkeeperEvent, TurnkeeperPorts } from './turnkeeper-api.ts'

const DEFAULTS = { ...core.defaultResumeSettings, ...core.defaultFallbackSettings }

/** How long closing waits for a notification to be delivered. */
const CLOSING_MS = 5 * core.SECOND

const unsupported = (): Promise<never> => Promise.reject(new Error('this host cannot do that'))

/** Starts the engine. It does nothing until it is started, or told of a turn. */
export const createTurnkeeper = (ports: TurnkeeperPorts): Turnkeeper => {
  const { clock, host, models, recaps } = ports
  // Two processes that shared waits but not claims would both send.
  if (ports.store && !ports.claim)
    throw new TypeError('a `store` needs a `claim` that lasts as long')
  const listeners = new Set<(event: TurnkeeperEvent) => unknown>()
  const call = createCall(clock, createTimers(clock))
  let known = DEFAULTS

  const settings = (agent?: string): typeof known =>
    (known = orElse(() => ({ ...DEFAULTS, ...ports.settings(agent) }), known))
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

  const possible = <Has extends Pick<core.Standing, 'actions'>>(has: Has): Has => ({
    ...has,
    actions: has.actions.filter((action) => action !== 'handover' || ports.handsOver),
  })
  const viewOf = (state: ResumeState): AgentView => {
    const all = core.standingOf(state, clock.now())
    const standing = all && { ...possible(all), renewal: all.renewal && possible(all.renewal) }
    return { agent: state.agent, standing, wait: core.pendingWait(state), state }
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
        // A held turn has not ended, so neither its items nor the recapper know of its stop.
        const stop = turns.isHeld(agent) && core.lastEndOf(await resumer.stateOf(agent))
        const ending = conversation.ending ?? (stop ? { ...stop.ending, at: stop.at } : undefined)
        return { ...conversation, ending, items: withoutOurs(conversation.items) }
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
      const { notice, text, failed, view } = await actions.act(agent, action)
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
        if (!turns.begin(agent, text)) await (host.send?.(agent, text, id) ?? unsupported())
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
        if (!core.pendingWait(state) && !core.isUnsettled(state)) turns.drop(state.agent)
      },
    },
  })

  const parts: Parts = {
    ...{ ports, call, emit, subscribe, warn, situation, viewOf, withoutOurs, noteAbsence },
    ...{ quota, resumer, recapper, fallbacks, summaries, notifications },
  }
  const turns = createTurns(parts)
  let markClosed = (): void => undefined
  const actions = createActions(parts, turns, new Promise((resolve) => (markClosed = resolve)))

  return {
    ...turns.reports,
    ...actions,
    start: async () => {
      await resumer.start()
      for (const { agent } of await resumer.list()) void resumer.tell(agent, { kind: 'reachable' })
    },
    isOurPrompt: (text, id) =>
      id?.startsWith('turnkeeper:') === true || core.isPromptText(text, settings().templates),
    forecast: forecastBy(parts),
    view: async (agent) => viewOf(await resumer.stateOf(agent)),
    list: async () => (await resumer.list()).map(viewOf),
    subscribe,

    recaps: recapper,
    quota,
    close: async (how) => {
      if (how === 'quit')
        for (const { agent } of await resumer.list()) await turns.reports.quitting(agent)
      await turns.close()
      markClosed()
      await Promise.all([summaries.close(), call(notifications.drained, CLOSING_MS)()])
    },
  }
}
