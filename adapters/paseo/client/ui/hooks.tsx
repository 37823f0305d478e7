// What components share: the theme, stores, calls to the server, and a guard against double clicks.
import {
  createContext,
  useContext,
  useEffect,
  useState,
  useSyncExternalStore,
  type FC,
} from 'react'
import { messageOf } from '../../shared/errors.ts'
import type { HostProps, Remove, Theme } from '../api.ts'

const Colors = createContext<Theme['colors'] | null>(null)

/** Wraps a component that Paseo draws, so that everything inside it has the theme. */
export const themed = <Props,>(Inner: FC<Props>): FC<Props & HostProps> =>
  function Themed(props) {
    return (
      <Colors.Provider value={props.theme.colors}>
        <Inner {...props} />
      </Colors.Provider>
    )
  }

export const useColors = (): Theme['colors'] => {
  const colors = useContext(Colors)
  if (!colors) throw new Error('A component was given to Paseo without `themed`.')
  return colors
}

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

export const useStore = <A,>({ subscribe, get }: Store<A>): A =>
  useSyncExternalStore(subscribe, get)

/** Runs what the user pressed, and gives the failure of the latest press. */
export const useAttempt = (): readonly [string | null, (work: Promise<unknown>) => void] => {
  const [error, setError] = useState<string | null>(null)
  const attempt = (work: Promise<unknown>): void => {
    setError(null)
    work.catch((cause: unknown) => setError(messageOf(cause)))
  }
  return [error, attempt]
}

/** Asks the server once when a component appears, and again at `retry`. `value` is null until then. */
export const useLoaded = <A,>(
  load: () => Promise<A>,
): { readonly value: A | null; readonly error: string | null; readonly retry: () => void } => {
  const [value, setValue] = useState<A | null>(null)
  const [error, attempt] = useAttempt()
  const retry = (): void => attempt(load().then(setValue))
  useEffect(retry, [])
  return { value, error, retry }
}

/** Longer than the slowest double click that systems allow by default. */
const SETTLE_MS = 800

interface Steady {
  readonly isSteady: boolean
  readonly unsettle: () => void
}

export const Steadiness = createContext<Steady>({ isSteady: true, unsettle: () => undefined })

/**
 * A list that moves under a finger takes no press until it is still, so a second click hits nothing.
 * `shape` changes whenever a button could have moved, or come to mean something else.
 */
export const useSteadiness = (shape: string): Steady => {
  const [presses, setPresses] = useState(0)
  const current = `${presses} ${shape}`
  const [settled, setSettled] = useState(current)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(current), SETTLE_MS)
    return () => clearTimeout(timer)
  }, [current])
  return { isSteady: settled === current, unsettle: () => setPresses((count) => count + 1) }
}
