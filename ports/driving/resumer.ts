import * as E from 'fp-ts/lib/Either.js'
import {
  dueAt,
  initialState,
  noticeText,
  promptText,
  resumeFormat,
  step,
} from '../../core/index.ts'
import type {
  AgentEvent,
  Answer,
  HandoverResult,
  ResumeEffect,
  ResumeEvent,
  ResumeSettings,
  ResumeState,
  Wording,
} from '../../core/index.ts'
import type { AgentHost } from '../driven/agent-host.ts'
import type { Claim } from '../driven/claim.ts'
import type { Clock } from '../driven/clock.ts'
import type { Display } from '../driven/display.ts'
import type { Store } from '../driven/store.ts'
import { agendaOf } from './agenda.ts'
import { attempt, callsOn } from './attempt.ts'
import { handoversOf, type Handover } from './handovers.ts'
import { lanesOf } from './lanes.ts'
import { mailboxes } from './mailboxes.ts'
import { shelfOf } from './shelf.ts'

/** What a host supplies. Its functions may throw or reject, except the clock's and `settings`. */
export interface ResumerPorts {
  readonly clock: Clock
  readonly store: Store
  readonly claim: Claim
  readonly host: AgentHost
  readonly display: Display
  /** Read at every step, so changes apply at once. */
  readonly settings: () => ResumeSettings
}

/** Resumes any number of agents on one timer. No method rejects. */
export interface Resumer {
  /** Takes up every wait in the store. */
  readonly start: () => Promise<void>
  /** Resolves to the agent's state once the event, and any send that it began, is dealt with. */
  readonly tell: (agent: string, event: AgentEvent) => Promise<ResumeState>
  /** An agent's state, with the current settings applied. */
  readonly stateOf: (agent: string) => Promise<ResumeState>
  /** Gives a stopped turn's work to a new agent, so that the two are never both set to run. */
  readonly handOver: (handover: Handover) => Promise<HandoverResult>
  /** Finishes saving and stops. Waits stay in the store for the next start. */
  readonly close: () => Promise<void>
}

const RETRY_MS = 30_000

/** A host may have to start the agent's process first. */
const SEND_MS = 120_000

/** Runs core's resume state machine on a host's ports. */
export const createResumer = (ports: ResumerPorts): Resumer => {
  const { clock, store, claim, host, display, settings } = ports
  const states = new Map<string, ResumeState>()
  const inTurn = mailboxes()
  const agenda = agendaOf(clock)
  const call = callsOn(clock, agenda)
  const lanes = lanesOf(clock, agenda, (agent, event) => void tell(agent, event))
  const warn = (agent: string, problem: string): void =>
    void attempt(() => display.warn(agent, problem))
  const shelf = shelfOf(store, resumeFormat, warn, call)
  const wording = (): Wording => ({ now: clock.now(), zone: clock.zone(), settings: settings() })
  let closed = false

  /** Agents whose latest state is not in the store, and those whose saved state is yet to be read. */
  const unsaved = new Map<string, ResumeState | null>()
  const unread = new Set<string>()
  /** Claims that were won after their deadline, and so must not be taken for a rival's. */
  const wonLate = new Set<string>()

  const save = async (agent: string): Promise<string | null> => {
    const state = unsaved.get(agent)
    if (state === undefined) return null
    unread.delete(agent)
    const problem = await shelf.save(agent, state)
    if (problem === null) unsaved.delete(agent)
    const retryAt = problem === null || closed ? null : clock.now() + RETRY_MS
    agenda.set(`save ${agent}`, retryAt, () => void inTurn(agent, () => save(agent)))
    return problem
  }

  const takeClaim = async (id: string): Promise<E.Either<string, boolean>> => {
    const taking = attempt(() => claim(id))
    const won = E.flatten(await call(() => taking))
    if (E.isLeft(won)) void taking.then((late) => E.isRight(late) && late.right && wonLate.add(id))
    return E.map((now: boolean) => now || wonLate.delete(id))(won)
  }

  const answerTo = async (
    agent: string,
    effect: Extract<ResumeEffect, { id: string }>,
  ): Promise<Answer> => {
    const { id } = effect
    if (effect.kind === 'claim') {
      const won = await takeClaim(id)
      return E.isRight(won)
        ? { id, kind: 'claimed', won: won.right }
        : { id, kind: 'claim-failed', error: won.left }
    }
    if (effect.kind === 'look') {
      const problem = unsaved.has(agent) ? await inTurn(agent, () => save(agent)) : null
      const look = problem ? E.left(problem) : await call(() => host.look(agent, effect.end))
      return E.isRight(look)
        ? { id, kind: 'looked', look: look.right }
        : { id, kind: 'look-failed', error: look.left }
    }
    const via = effect.wait?.via
    const switched = via && (await call(() => host.switchModel?.(agent, effect.end, via)))
    if (switched && E.isLeft(switched)) return { id, kind: 'switch-failed', error: switched.left }
    const text = promptText(effect.end, effect.wait, wording())
    const sent = await call(() => host.send(agent, text, id), SEND_MS)
    return E.isRight(sent) ? { id, kind: 'sent' } : { id, kind: 'send-failed', error: sent.left }
  }

  /** Takes one step, and returns the calls to the host that it started. */
  const advance = async (
    agent: string,
    before: ResumeState,
    event: ResumeEvent,
  ): Promise<readonly Promise<unknown>[]> => {
    const deduplicates = E.exists(Boolean)(E.tryCatch(() => host.deduplicates?.(), String))
    const situation = { now: clock.now(), settings: settings(), deduplicates }
    const { state, effects } = step(before, event, situation)
    states.set(agent, state)

    const calls: Promise<unknown>[] = []
    for (const effect of effects) {
      if (effect.kind === 'notify') {
        const { notice } = effect
        void attempt(() => display.notify(agent, noticeText(notice, wording()), notice))
      } else if (effect.kind === 'queue') lanes(effect.lane, agent, effect.news)
      // Not awaited here, so that the user can still cancel while the host is slow.
      else if ('id' in effect) calls.push(answerTo(agent, effect).then((done) => tell(agent, done)))
      else if (event.kind !== 'damaged' || !unread.has(agent)) {
        unsaved.set(agent, effect.kind === 'save' ? state : null)
        await save(agent)
      }
    }

    agenda.set(`agent ${agent}`, dueAt(state), () => void tell(agent, { kind: 'tick' }))
    const changed = state.phase !== before.phase || state.mode !== before.mode
    if (changed || (event.kind === 'restored' && state.phase.kind !== 'idle'))
      void attempt(() => display.show?.(state))
    return calls
  }

  const current = (agent: string): ResumeState => states.get(agent) ?? initialState(agent)

  const restore = async (agent: string): Promise<readonly Promise<unknown>[]> => {
    const saved = await shelf.open(agent)
    unread.delete(agent)
    if (E.isRight(saved))
      return advance(agent, saved.right ?? initialState(agent), { kind: 'restored', agent })
    if (saved.left === 'unreadable') {
      unread.add(agent)
      agenda.set(`read ${agent}`, clock.now() + RETRY_MS, () => void stateOf(agent))
    }
    return advance(agent, initialState(agent), { kind: 'damaged' })
  }

  const tell = async (agent: string, event: ResumeEvent): Promise<ResumeState> => {
    if (closed) return current(agent)
    const calls = await inTurn(agent, async () => {
      const restoring = states.has(agent) && !unread.has(agent) ? [] : await restore(agent)
      // A host that cannot change model must not be told that it will.
      const heard = event.kind === 'ended' && !host.switchModel ? { ...event, relief: null } : event
      return [...restoring, ...(await advance(agent, current(agent), heard))]
    })
    await Promise.all(calls)
    return current(agent)
  }

  const stateOf = (agent: string): Promise<ResumeState> => tell(agent, { kind: 'tick' })

  const start = async (isFirst: boolean): Promise<void> => {
    const agents = await call(() => store.keys())
    // One by one, or a thousand agents would open a thousand files at once.
    if (E.isRight(agents)) for (const agent of agents.right) await stateOf(agent)
    else if (!closed) agenda.set('start', clock.now() + RETRY_MS, () => void start(false))
    if (E.isLeft(agents) && isFirst) warn('', `could not list saved waits: ${agents.left}`)
  }

  return {
    tell,
    stateOf,
    handOver: handoversOf(tell, (agent) => !unsaved.has(agent), host, call),
    start: () => start(true),
    close: async () => {
      closed = true
      await inTurn.drained()
      agenda.clear()
    },
  }
}
