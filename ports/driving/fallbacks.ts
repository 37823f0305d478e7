// Changes an agent's model when core's fallback rules say so.
import * as E from 'fp-ts/lib/Either.js'
import * as core from '../../core/index.ts'
import type { FallbackState, ModelCatalogue, Relief, TurnEnd } from '../../core/index.ts'
import type { ModelHost } from '../driven/agent-host.ts'
import { memoryStore } from '../driven/memory.ts'
import type { Call } from './calls.ts'
import type { Quota } from './quota.ts'
import { createTypedStore } from './typed-store.ts'

export interface Fallbacks {
  readonly reliefFor: (state: core.ResumeState, end: TurnEnd) => Promise<Relief | null>
  /** Leaves the model that stopped at `end` for a stand-in, or by the user's choice if null. */
  readonly switchTo: (agent: string, name: string, end: TurnEnd | null) => Promise<void>
  /** Resolves to the model that the agent went back to, if it did. */
  readonly goHomeIfFree: (agent: string) => Promise<string | null>
  /** Resolves to false if the change was our own. */
  readonly chosen: (agent: string) => Promise<boolean>
  readonly catalogue: (agent: string) => Promise<ModelCatalogue>
}

interface Parts {
  readonly models: ModelHost
  readonly quota: Quota
  readonly call: Call
  readonly situation: () => Parameters<typeof core.reliefFor>[3]
  readonly warn: (agent: string, problem: string) => void
  readonly onSwitch: (agent: string, from: string, to: string) => void
}

const HOME: FallbackState = { away: null }

export const createFallbacks = (parts: Parts): Fallbacks => {
  const { models, quota, call, situation } = parts
  const store = createTypedStore(
    models.store ?? memoryStore(),
    core.fallbackFormat,
    parts.warn,
    call,
  )
  const states = new Map<string, FallbackState>()
  const switching = new Set<string>()
  /** The model that each agent's latest relief was meant to replace. */
  const relieved = new Map<string, string>()

  const catalogue = async (agent: string): Promise<ModelCatalogue> => {
    const [listed] = await Promise.all([call(() => models.catalogue(agent))(), quota.refresh()])
    return E.isRight(listed) ? listed.right : { models: [], tokens: 0 }
  }

  const stateOf = async (agent: string): Promise<FallbackState> => {
    if (!states.has(agent)) {
      const saved = await store.load(agent)
      const state = saved && typeof saved !== 'string' ? saved : HOME
      if (state.limits?.length) void quota.learn(core.storedLimits(state, await catalogue(agent)))
      states.set(agent, state)
    }
    return states.get(agent) ?? HOME
  }

  const keep = async (agent: string, state: FallbackState): Promise<void> => {
    if (!state.away && !(await stateOf(agent)).away) return
    states.set(agent, state)
    await store.save(agent, state.away && state)
  }

  const change = async (agent: string, name: string, route?: core.Route | 'by-user') => {
    const [state, from] = [await stateOf(agent), models.current(agent)]
    if (name === from.name) return keep(agent, HOME)
    switching.add(agent)
    await models
      .switchTo(agent, name, state.away?.effort ?? from.effort)
      .finally(() => switching.delete(agent))
    const left = route && route !== 'by-user' ? { ...from, route } : from
    await keep(agent, route === 'by-user' ? HOME : core.afterSwitch(state, left, name))
    parts.onSwitch(agent, from.name, name)
  }

  return {
    catalogue,
    reliefFor: async (resuming, end) => {
      const { agent } = resuming
      const [state, { name: current }] = [await stateOf(agent), models.current(agent)]
      if (!core.mayFallBack(state, end, current, situation().settings)) return null
      relieved.set(agent, current)
      const stop = { end, current, catalogue: await catalogue(agent) }
      return core.reliefFor(state, resuming, stop, situation())
    },
    switchTo: async (agent, name, end) => {
      if (end === null) return change(agent, name, 'by-user')
      // A model that the user chose during the wait stays.
      const { name: current } = models.current(agent)
      const stopped = relieved.get(agent) ?? `${end.provider}/${end.model}`
      const route = (await catalogue(agent)).models.find((each) => each.name === current)?.route
      const isSameRoute =
        !relieved.has(agent) && route?.model === end.model && route.provider === end.provider
      if (current === stopped || isSameRoute) await change(agent, name, core.routeOf(end))
    },
    goHomeIfFree: async (agent) => {
      const state = await stateOf(agent)
      const { away } = state
      if (away?.on !== models.current(agent).name) return null
      if (!core.isHomeFree(agent, state, await catalogue(agent), situation())) return null
      await change(agent, away.home)
      return away.home
    },
    chosen: async (agent) => {
      if (switching.has(agent)) return false
      await keep(agent, HOME)
      return true
    },
  }
}
