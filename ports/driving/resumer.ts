import * as E from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as TE from 'fp-ts/lib/TaskEither.js'
import * as core from '../../core/index.ts'
import type { AgentEvent, Answer, HandoverResult, ResumeEffect } from '../../core/index.ts'
import type { ResumeEvent, ResumeSettings, ResumeState } from '../../core/index.ts'
import type { AgentHost, Display } from '../driven/agent-host.ts'
import type { Clock } from '../driven/clock.ts'
import type { Claim, Store } from '../driven/store.ts'
import { announce, attempt, createCall, orElse } from './calls.ts'
import { createHandovers, type Handover } from './handovers.ts'
import { createQueue } from './queue.ts'
import { createQuota, type Quota } from './quota.ts'
import { createRunner, RETRY_MS, type Runner } from './runner.ts'
import { createTimers } from './timers.ts'
import { createTypedStore } from './typed-store.ts'

/** What a host supplies. Its functions may throw, reject or hang, except the clock's. */
export interface ResumerPorts {
  readonly clock: Clock
  readonly store: Store
  readonly claim: Claim
  readonly host: AgentHost
  readonly display: Display
  /** Read at every step, so changes apply at once. */
  readonly settings: (agent?: string) => ResumeSettings
  /** By default, one that knows only what this resumer learns. */
  readonly quota?: Quota | undefined
}

/** Resumes any number of agents on one timer. No method rejects. */
export interface Resumer {
  /** Takes up every wait in the store. */
  readonly start: () => Promise<void>
  /** Resolves to the agent's state once the event, and any send that it began, is dealt with. */
  readonly tell: (agent: string, event: AgentEvent) => Promise<ResumeState>
  /** An agent's state. Of one that this resumer has not taken up, it only reads what is saved. */
  readonly stateOf: (agent: string) => Promise<ResumeState>
  /** Every agent's state, saved or taken up. It only reads. */
  readonly list: () => Promise<readonly ResumeState[]>
  /** Gives a stopped turn's work to a new agent, so that the two are never both set to run. */
  readonly handOver: (handover: Handover) => Promise<HandoverResult>
  /** Finishes saving and stops. Waits stay in the store for the next start. */
  readonly close: () => Promise<void>
}

/** A host may have to start the agent's process first. */
const SEND_MS = 2 * core.MINUTE

type Request = Extract<ResumeEffect, { id: string }>

/** Runs core's resume state machine on a host's ports. */
export const createResumer = (ports: ResumerPorts): Resumer => {
  const { clock, host, display, quota = createQuota({ clock }) } = ports
  const timers = createTimers(clock)
  const call = createCall(clock, timers)
  const warn = (agent: string, problem: string): void =>
    announce(() => display.warn(agent, problem))
  const store = createTypedStore(ports.store, core.resumeFormat, warn, call)
  /** Claims that were won after their deadline, and so must not be taken for a rival's. */
  const wonLate = new Set<string>()
  let settings = core.defaultResumeSettings

  const situation = (agent?: string): core.Situation => ({
    now: clock.now(),
    settings: (settings = orElse(
      () => ({ ...core.defaultResumeSettings, ...ports.settings(agent) }),
      settings,
    )),
    // Asking for the zone is slow, and only one guard needs it.
    zone: settings.quietHours ? clock.zone() : 'UTC',
    ledger: quota.ledger(),
    deduplicates: orElse(() => host.deduplicates?.() === true, false),
  })
  const wording = (agent: string): core.Wording => ({ ...situation(agent), zone: clock.zone() })

  const claim = async (id: string): Promise<E.Either<string, boolean>> => {
    const taking = attempt(() => ports.claim(id))()
    const won = E.flatten(await call(() => taking)())
    if (E.isLeft(won)) void taking.then(E.map((late) => late && wonLate.add(id)))
    return E.map((now: boolean) => now || wonLate.delete(id))(won)
  }

  const answerTo = (agent: string, request: Request): TE.TaskEither<Answer, Answer> => {
    const { id } = request
    const failing = (kind: Extract<Answer, { error: string }>['kind']) =>
      TE.mapLeft((error: string): Answer => ({ id, kind, error }))

    switch (request.kind) {
      case 'claim':
        return pipe(
          () => claim(id),
          TE.map((won): Answer => ({ id, kind: 'claimed', won })),
          failing('claim-failed'),
        )
      case 'look':
        return pipe(
          async () => E.swap(E.fromNullable(null)(await runner.flush(agent))),
          TE.flatMap(() => call(() => host.look(agent, request.end))),
          TE.map((look): Answer => ({ id, kind: 'looked', look: { ...look } })),
          failing('look-failed'),
        )
      case 'send': {
        const { end, wait, hasNewCommits } = request
        const send = call(
          () => host.send(agent, core.promptText(end, wait, wording(agent), hasNewCommits), id),
          SEND_MS,
        )
        const via = wait?.via
        return pipe(
          via ? call(() => host.switchModel?.(agent, end, via)) : TE.right(undefined),
          failing('switch-failed'),
          TE.flatMap(() => failing('send-failed')(send)),
          TE.map((): Answer => ({ id, kind: 'sent' })),
        )
      }
    }
  }

  const runner: Runner<ResumeState, ResumeEvent> = createRunner<
    ResumeState,
    ResumeState,
    ResumeEvent,
    Exclude<ResumeEffect, { kind: 'save' | 'forget' }>
  >(
    {
      store,
      initial: (agent, saved) => saved ?? core.initialState(agent),
      toSave: (state) => state,
      step: (state, event) => core.step(state, event, situation(state.agent)),
      dueAt: core.dueAt,
      // Another agent, or the account's figures, may know more of a limit than its message says.
      prepare: (event) =>
        (event.kind === 'ended' || event.kind === 'found') &&
        event.end.account &&
        core.causeOf(event.end.ending) === 'limit'
          ? quota.measure(core.routeOf(event.end))
          : undefined,
      perform: (agent, effect) => {
        if (effect.kind === 'learn') return void quota.learn(effect.facts)
        if (effect.kind !== 'notify')
          return TE.toUnion(answerTo(agent, effect))().then((answer) => runner.tell(agent, answer))
        const { notice } = effect
        announce(() => display.notify(agent, core.noticeText(notice, wording(agent)), notice))
        return undefined
      },
      onStep: (_, before, state) => {
        queue.update(state)
        if (state.phase !== before.phase || state.mode !== before.mode)
          announce(() => display.show?.(state))
      },
    },
    clock,
    timers,
  )
  const queue = createQueue(quota, timers, situation, runner.tell)

  const saved = async (agent: string): Promise<ResumeState> =>
    runner.states.get(agent) ?? (await store.peek(agent)) ?? core.initialState(agent)

  const start = async (isFirst: boolean): Promise<void> => {
    const agents = await call(() => ports.store.keys())()
    if (E.isLeft(agents)) {
      if (isFirst) warn('', `could not list saved waits: ${agents.left}`)
      timers.set('start', clock.now() + RETRY_MS, () => void start(false))
      return
    }
    // One by one, or a thousand agents would open a thousand files at once.
    for (const agent of agents.right) await runner.tell(agent, { kind: 'tick' })
  }

  return {
    start: () => start(true),
    // A host that cannot change model must not be told that it will.
    tell: (agent, event) =>
      runner.tell(
        agent,
        event.kind === 'ended' && !host.switchModel ? { ...event, relief: null } : event,
      ),
    stateOf: (agent) => (runner.states.has(agent) ? runner.settled(agent) : saved(agent)),
    list: async () => {
      const stored = E.getOrElseW(() => [])(await call(() => ports.store.keys())())
      const states: ResumeState[] = []
      for (const agent of new Set([...runner.states.keys(), ...stored]))
        states.push(await saved(agent))
      return states
    },
    handOver: createHandovers(runner, host, call),
    close: async () => {
      await runner.close()
      queue.close()
      await quota.flushed()
      timers.close()
    },
  }
}
