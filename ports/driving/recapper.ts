import * as E from 'fp-ts/lib/Either.js'
import * as core from '../../core/index.ts'
import type { Absence, CompletionFailure, Ending, RecapView } from '../../core/index.ts'
import type { RecapEffect, RecapEvent, RecapState } from '../../core/index.ts'
import type { Clock } from '../driven/clock.ts'
import { memoryStore } from '../driven/memory.ts'
import type { Completion, RecapHost } from '../driven/recap-host.ts'
import type { Store } from '../driven/store.ts'
import { announce, attempt, createCall, orElse } from './calls.ts'
import { createQuota, type Quota } from './quota.ts'
import { createRunner, type Runner } from './runner.ts'
import { createSlots } from './slots.ts'
import { createTimers } from './timers.ts'
import { createTypedStore } from './typed-store.ts'

/** What a recapper runs on. */
export interface RecapperPorts {
  readonly host: RecapHost
  readonly complete: Completion
  readonly clock: Clock
  /** Keyed by agent id, and used for nothing else. Without one, recaps last until the exit. */
  readonly store?: Store | undefined
  /** By default, one that knows only what this recapper learns. */
  readonly quota?: Quota | undefined
}

/** Writes and keeps the recaps of any number of agents. Nothing here throws or rejects. */
export interface Recapper {
  /**
   * The agent began a turn: an automatic recap that is waiting or being written is dropped.
   * If that was `byUser`, they are back, and what happened while they were away is forgotten.
   */
  readonly turnStarted: (agentId: string, byUser?: boolean) => void
  /** The agent ended a turn. The id must be new for each turn: a repeated one is ignored. */
  readonly turnEnded: (agentId: string, turnId: string, ending: Ending | Ending['kind']) => void
  /** The work got past a stop while the user was away, which its next recaps will say. */
  readonly absent: (agentId: string, absence: Absence) => void
  /** The work went back from a fallback `to` its own model. */
  readonly returned: (agentId: string, to: string) => void
  /**
   * Writes a recap now, whatever the timing rules say, and resolves when that is over. Progress
   * goes to `onChange`, so a host need not wait. A second request joins the first. With `local`,
   * no model is asked.
   */
  readonly generate: (agentId: string, options?: { readonly local?: boolean }) => Promise<RecapView>
  readonly view: (agentId: string) => Promise<RecapView>
  /** The agent was archived: stops its work and deletes its recaps. */
  readonly forget: (agentId: string) => Promise<void>
  /** Deletes expired recaps, and those of agents archived meanwhile. Call it at start-up. */
  readonly prune: (isArchived?: (agentId: string) => Promise<boolean>) => Promise<void>
  /** Cancels everything for good, and resolves once the work has ended. */
  readonly stop: () => Promise<void>
}

const RUNS_AT_ONCE = 2
const DEADLINE_MS = core.MINUTE

/** An aborted call keeps its slot while it ends its processes, but not for ever. */
const WIND_DOWN_MS = 15 * core.SECOND

/** While the settings cannot be read, a run gets as far as saying so, and no text is sent. */
const UNREADABLE = { ...core.defaultRecapSettings, automatic: true, model: 'local' }

type Effect = Exclude<RecapEffect, { kind: 'save' | 'forget' }>

/** Starts a recapper. It does nothing until it is told of a turn or asked for a recap. */
export const createRecapper = (ports: RecapperPorts): Recapper => {
  const { host, clock, store = memoryStore(), quota = createQuota({ clock }) } = ports
  const timers = createTimers(clock)
  const call = createCall(clock, timers)
  const slots = createSlots(RUNS_AT_ONCE)
  const problems = new Map<string, string>()
  const runs = new Map<string, { readonly control: AbortController; done: Promise<unknown> }>()
  const settings = (): core.RecapSettings =>
    orElse(() => ({ ...core.defaultRecapSettings, ...host.settings() }), UNREADABLE)
  let prunedAt = clock.now()

  const takePlace = async (): Promise<boolean> => {
    const place = core.freePlace(quota.ledger(), settings().maxPerDay, clock.now())
    if (!place) return false
    // If the claim is lost, the fact is true all the same: a rival has just taken that place.
    void quota.learn([place.fact])
    return (await quota.claim(place.claim)) || takePlace()
  }

  /** Calls a host's function with a signal that aborts at the deadline, or when the run does. */
  const within = async <A>(
    run: AbortSignal,
    work: (signal: AbortSignal) => Promise<A>,
  ): Promise<E.Either<CompletionFailure, A>> => {
    const control = new AbortController()
    const abandoned = new Promise<null>((resolve) => {
      const windDown = (): void =>
        timers.set(control, clock.now() + WIND_DOWN_MS, () => resolve(null))
      control.signal.addEventListener('abort', windDown)
    })
    const abort = (): void => control.abort()
    timers.set(control, clock.now() + DEADLINE_MS, abort)
    run.addEventListener('abort', abort)
    const result = run.aborted
      ? null
      : await Promise.race([attempt(() => work(control.signal))(), abandoned])
    run.removeEventListener('abort', abort)
    timers.cancel(control)
    if (!result || control.signal.aborted) return E.left({ kind: 'timed-out' })
    return E.mapLeft((detail: string): CompletionFailure => ({ kind: 'failed', detail }))(result)
  }

  const answerTo = async (
    agent: string,
    effect: Extract<Effect, { run: number }>,
    signal: AbortSignal,
  ): Promise<RecapEvent> => {
    const { run } = effect
    if (effect.kind === 'count') return { run, kind: 'counted', isAllowed: await takePlace() }
    if (effect.kind === 'ask') {
      const { model, prompt, cwd } = effect
      const asked = await within(signal, (signal) =>
        ports.complete({ ...model, ...prompt, cwd, signal }),
      )
      const result = E.toUnion(asked)
      return result.kind === 'reply'
        ? { run, kind: 'replied', model, text: result.text }
        : { run, kind: 'ask-failed', model, failure: result }
    }
    if (effect.kind === 'read') {
      const read = await within(signal, () => (host.settings(), host.conversation(agent)))
      return E.isRight(read)
        ? { run, kind: 'read', conversation: read.right }
        : {
            run,
            kind: 'read-failed',
            problem: read.left.detail ?? 'the conversation did not load in time',
          }
    }
    const [offer] = await Promise.all([within(signal, () => host.models()), quota.measure()])
    return { run, kind: 'listed', offer: E.isRight(offer) ? offer.right : { models: [] } }
  }

  const perform = (agent: string, effect: Effect): Promise<unknown> | undefined => {
    if (effect.kind === 'learn') return void quota.learn(effect.facts)
    if (effect.kind === 'show') {
      announce(() => host.onRecap?.(agent, effect.recap))
      // A host that runs for months must not need a restart to keep the retention promise.
      return clock.now() - prunedAt >= core.DAY ? prune() : undefined
    }
    const key = `${effect.run} ${agent}`
    const run = runs.get(key) ?? { control: new AbortController(), done: Promise.resolve() }
    const { signal } = run.control
    const answer = async (): Promise<void> => {
      const event = await answerTo(agent, effect, signal)
      // A host in plain JavaScript can answer with anything, and the run must still end.
      const told = await attempt(() => runner.tell(agent, event))()
      if (E.isLeft(told))
        await runner.tell(agent, { run: effect.run, kind: 'read-failed', problem: told.left })
    }
    if (effect.kind === 'abort') run.control.abort()
    if (effect.kind !== 'read') return effect.kind === 'abort' ? undefined : answer()

    // Each answer's own effects are waited for, so the slot is held until the run is over.
    run.done = slots(answer, { urgent: effect.urgent, signal }).finally(() => runs.delete(key))
    runs.set(key, run)
    return undefined
  }

  const viewOf = (agent: string, { recaps, status }: RecapState): RecapView =>
    core.recapView(settings(), recaps, status, problems.get(agent) ?? null)

  const runner: Runner<RecapState, RecapEvent> = createRunner<
    RecapState,
    core.SavedRecaps,
    RecapEvent,
    Effect
  >(
    {
      store: createTypedStore(
        store,
        core.recapsFormat,
        (id, problem) => problems.set(id, problem),
        call,
      ),
      initial: (_, saved) => core.initialRecapState(saved),
      toSave: ({ recaps, sinceRecap, away, countedAt }) => ({
        recaps,
        sinceRecap,
        away,
        countedAt,
      }),
      step: (state, event) =>
        core.recapStep(state, event, {
          now: clock.now(),
          zone: clock.zone(),
          settings: settings(),
          ledger: quota.ledger(),
        }),
      dueAt: ({ dueAt }) => dueAt,
      perform,
      onStep: (agent, before, state) => {
        if (state.status === before.status && state.recaps.length >= before.recaps.length) return
        announce(() => host.onChange?.(agent, viewOf(agent, state)))
        // The report of a damaged file stays beside the first recap that takes its place.
        if (state.status.kind === 'queued' && state.recaps.length > 0)
          void runner.flush(agent).then((problem) => problem ?? problems.delete(agent))
      },
    },
    clock,
    timers,
  )

  const view = async (agent: string): Promise<RecapView> =>
    viewOf(agent, await runner.tell(agent, { kind: 'tick' }))

  const ended = (agent: string, { runs: last }: RecapState): Promise<unknown> | undefined =>
    runs.get(`${last} ${agent}`)?.done

  const forget = async (agent: string): Promise<void> => {
    await ended(agent, await runner.tell(agent, { kind: 'archived' }))
    await call(() => store.purge?.(agent))()
  }

  const prune: Recapper['prune'] = async (isArchived) => {
    prunedAt = clock.now()
    const stored = E.getOrElseW(() => [])(await call(() => store.keys())())
    for (const agent of stored) {
      await view(agent)
      if (E.exists(Boolean)(await call(() => isArchived?.(agent))())) await forget(agent)
    }
    await call(() => store.expire?.(core.RECAP_RETENTION))()
  }

  return {
    view,
    forget,
    prune,
    turnStarted: (agent, byUser = false) =>
      void runner.tell(agent, { kind: 'turn-started', byUser }),
    turnEnded: (agent, id, ending) => void runner.tell(agent, { kind: 'turn-ended', id, ending }),
    absent: (agent, absence) => void runner.tell(agent, { kind: 'absent', absence }),
    returned: (agent, to) => void runner.tell(agent, { kind: 'returned', to }),
    generate: async (agent, { local = false } = {}) => {
      await ended(agent, await runner.tell(agent, { kind: 'asked', local }))
      return view(agent)
    },
    stop: async () => {
      for (const agent of runner.states.keys()) void runner.tell(agent, { kind: 'stopped' })
      await runner.close()
      for (const { control } of runs.values()) control.abort()
      await Promise.all([...runs.values()].map(({ done }) => done))
      timers.close()
    },
  }
}
