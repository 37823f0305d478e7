// A list that moves under a finger takes no press until it is still, so a second click hits nothing.
import { createContext, useEffect, useState } from 'react'

/** Longer than the slowest double click that systems allow by default. */
const SETTLE_MS = 800

interface Steady {
  readonly isSteady: boolean
  readonly unsettle: () => void
}

export const Steadiness = createContext<Steady>({ isSteady: true, unsettle: () => undefined })

/** `shape` changes whenever a button could have moved, or come to mean something else. */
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
