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
import { attempt } from './attempt.ts'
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

/** Runs core's resume state machine on a host's ports. */
export const createResumer = (ports: ResumerPorts): Resumer => {
  const { clock, store, claim, host, display, settings } = ports
  const states = new Map<string, ResumeState>()
  const inTurn = mailboxes()
  const agenda = agendaOf(clock)
  const lanes = lanesOf(clock, agenda, (agent, event) => void tell(agent, event))
  const warn = (agent: string, problem: string): void =>
    void attempt(() => display.warn(agent, problem))
  const shelf = shelfOf(store, resumeFormat, warn)
  const wording = (): Wording => ({ now: clock.now(), zone: clock.zone(), settings: settings() })
  let closed = false

  const answerTo = async (
    agent: string,
    effect: Extract<ResumeEffect, { id: string }>,
  ): Promise<Answer> => {
    const { id } = effect
    const answer = await attempt(async (): Promise<Answer> => {
      switch (effect.kind) {
        case 'claim':
          return { id, kind: 'claimed', won: await claim(id) }
        case 'look':
          return { id, kind: 'looked', look: await host.look(agent, effect.end) }
        case 'send':
          if (effect.wait?.via) await host.switchModel?.(agent, effect.end, effect.wait.via)
          await host.send(agent, promptText(effect.end, effect.wait, wording()), id)
          return { id, kind: 'sent' }
      }
    })
    return E.isRight(answer)
      ? answer.right
      : { id, kind: `${effect.kind}-failed`, error: answer.left }
  }

  /** Takes one step, and returns the calls to the host that it started. */
  const advance = async (
    agent: string,
    before: ResumeState,
    event: ResumeEvent,
  ): Promise<readonly Promise<unknown>[]> => {
    const deduplicates = host.deduplicates?.() ?? false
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
      else await shelf.save(agent, effect.kind === 'save' ? state : null)
    }

    agenda.set(`agent ${agent}`, dueAt(state), () => void tell(agent, { kind: 'tick' }))
    const changed = state.phase !== before.phase || state.mode !== before.mode
    if (changed || event.kind === 'restored') void attempt(() => display.show?.(state))
    return calls
  }

  const current = (agent: string): ResumeState => states.get(agent) ?? initialState(agent)

  const tell = async (agent: string, event: ResumeEvent): Promise<ResumeState> => {
    if (closed) return current(agent)
    const calls = await inTurn(agent, async () => {
      const saved = states.has(agent) ? null : await shelf.load(agent)
      const restoring = saved ? await advance(agent, saved, { kind: 'restored', agent }) : []
      return [...restoring, ...(await advance(agent, current(agent), event))]
    })
    await Promise.all(calls)
    return current(agent)
  }

  const stateOf = (agent: string): Promise<ResumeState> => tell(agent, { kind: 'tick' })

  return {
    tell,
    stateOf,
    handOver: handoversOf(tell, store, host),
    start: async () => {
      const agents = await attempt(store.keys)
      if (E.isLeft(agents)) warn('', `could not list saved waits: ${agents.left}`)
      // One by one, or a thousand agents would open a thousand files at once.
      else for (const agent of agents.right) await stateOf(agent)
    },
    close: async () => {
      closed = true
      await inTurn.drained()
      agenda.clear()
    },
  }
}
