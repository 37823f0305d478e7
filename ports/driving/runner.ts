// Drives one of core's state machines for any number of agents: loads, steps, saves, keeps time.
import { SECOND } from '../../core/index.ts'
import type { Clock } from '../driven/clock.ts'
import { createKeyQueue } from './key-queue.ts'
import type { Timers } from './timers.ts'
import type { TypedStore } from './typed-store.ts'

/** How soon a store that has failed is tried again. */
export const RETRY_MS = 30 * SECOND

type OwnEvent =
  { readonly kind: 'restored'; readonly agent: string } | { readonly kind: 'tick' | 'damaged' }

interface Storing {
  readonly kind: 'save' | 'forget'
}

const isStoring = (effect: { readonly kind: string }): effect is Storing =>
  effect.kind === 'save' || effect.kind === 'forget'

/** A state machine, with what it needs of the world. */
export interface Machine<State, Saved, Event, Effect> {
  readonly initial: (agent: string, saved: Saved | null) => State
  readonly step: (
    state: State,
    event: Event | OwnEvent,
  ) => { readonly state: State; readonly effects: readonly (Effect | Storing)[] }
  readonly dueAt: (state: State) => number | null
  readonly toSave: (state: State) => Saved
  readonly store: TypedStore<Saved>
  /** Runs before the step, in the agent's turn. */
  readonly prepare?: (event: Event | OwnEvent) => Promise<unknown> | undefined
  /** Starts an effect. A promise is waited for outside the agent's turn, so it can be cancelled. */
  readonly perform: (agent: string, effect: Effect) => Promise<unknown> | undefined
  readonly onStep: (agent: string, before: State, after: State) => void
}

export interface Runner<State, Event> {
  /** Resolves to the agent's state once the event, and every call that it began, is dealt with. */
  readonly tell: (agent: string, event: Event | OwnEvent) => Promise<State>
  /** The agent's state after the events told so far. It takes no step. */
  readonly settled: (agent: string) => Promise<State>
  /** The agents that this runner has taken up. */
  readonly states: ReadonlyMap<string, State>
  /** Resolves to what keeps the agent's state out of the store, if anything does. */
  readonly flush: (agent: string) => Promise<string | null>
  /** Finishes saving. Later events are ignored. */
  readonly close: () => Promise<unknown>
}

export const createRunner = <State, Saved extends object, Event, Effect extends { kind: string }>(
  machine: Machine<State, Saved, Event, Effect>,
  clock: Clock,
  timers: Timers,
): Runner<State, Event> => {
  const states = new Map<string, State>()
  const unsaved = new Map<string, Saved | null>()
  const unread = new Set<string>()
  const inTurn = createKeyQueue()
  let closed = false

  const current = (agent: string): State => states.get(agent) ?? machine.initial(agent, null)

  const save = async (agent: string): Promise<string | null> => {
    const value = unsaved.get(agent)
    if (value === undefined) return null
    unread.delete(agent)
    const problem = await machine.store.save(agent, value)
    if (problem === null) unsaved.delete(agent)
    timers.set(`save ${agent}`, problem ? clock.now() + RETRY_MS : null, () => void flush(agent))
    return problem
  }
  const flush = (agent: string): Promise<string | null> =>
    unsaved.has(agent) ? inTurn(agent, () => save(agent)) : Promise.resolve(null)

  const advance = async (agent: string, before: State, event: Event | OwnEvent, isKept = true) => {
    const { state, effects } = machine.step(before, event)
    const calls: (Promise<unknown> | undefined)[] = []
    const shown = current(agent)
    states.set(agent, state)
    for (const effect of effects) {
      if (!isStoring(effect)) calls.push(machine.perform(agent, effect))
      else if (isKept) {
        unsaved.set(agent, effect.kind === 'save' ? machine.toSave(state) : null)
        await save(agent)
      }
    }
    timers.set(`due ${agent}`, machine.dueAt(state), () => void tell(agent, { kind: 'tick' }))
    machine.onStep(agent, shown, state)
    return calls
  }

  const restore = async (agent: string) => {
    const saved = await machine.store.load(agent)
    unread.delete(agent)
    if (typeof saved !== 'string')
      return advance(agent, machine.initial(agent, saved), { kind: 'restored', agent })
    if (saved === 'unreadable') {
      unread.add(agent)
      timers.set(`load ${agent}`, clock.now() + RETRY_MS, () => void tell(agent, { kind: 'tick' }))
    }
    return advance(agent, current(agent), { kind: 'damaged' }, saved === 'damaged')
  }

  const tell = async (agent: string, event: Event | OwnEvent): Promise<State> => {
    if (closed) return current(agent)
    const calls = await inTurn(agent, async () => {
      const restoring = states.has(agent) && !unread.has(agent) ? [] : await restore(agent)
      await machine.prepare?.(event)
      return [...restoring, ...(await advance(agent, current(agent), event))]
    })
    await Promise.all(calls.filter((call) => call !== undefined))
    return current(agent)
  }

  return {
    tell,
    settled: (agent) => inTurn(agent, () => Promise.resolve(current(agent))),
    states,
    flush,
    close: async () => {
      closed = true
      await inTurn.drained()
      await Promise.all([...unsaved.keys()].map(flush))
    },
  }
}
