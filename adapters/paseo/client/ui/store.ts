import { useSyncExternalStore } from 'react'
import type { Remove } from '../api.ts'

/** A value that outlives the components that show it. */
export interface Store<A> {
  readonly get: () => A
  readonly patch: (change: Partial<A>) => void
  readonly subscribe: (listener: () => void) => Remove
}

export const createStore = <A extends object>(initial: A): Store<A> => {
  const listeners = new Set<() => void>()
  let value = initial
  return {
    get: () => value,
    patch: (change) => {
      value = { ...value, ...change }
      listeners.forEach((listener) => listener())
    },
    subscribe: (listener) => {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
  }
}

export const useStore = <A>({ subscribe, get }: Store<A>): A => useSyncExternalStore(subscribe, get)
