import type { Clock } from '../../ports/public.ts'

/** Lets every promise that can settle without a timer or real I/O do so. */
export const settle = (): Promise<void> =>
  // A browser has only the timeout, which would make a simulated week take half a minute in Node.
  new Promise((resolve) =>
    ('setImmediate' in globalThis ? setImmediate : setTimeout)(() => resolve()),
  )

/** A clock that moves only when told to. */
export interface FakeClock extends Clock {
  /** The timers that are pending. */
  readonly timers: ReadonlySet<{ readonly at: number }>
  /** Passes time, firing each timer at its moment and letting its work settle. */
  readonly advance: (ms: number) => Promise<void>
  /** Moves the wall clock while timers stand still, as when a laptop sleeps. */
  readonly sleep: (ms: number) => void
}

interface Timer {
  at: number
  readonly wake: () => void
}

/** Starts at noon UTC on 4 January 2027, unless given an epoch millisecond. */
export const fakeClock = (start: number = Date.UTC(2027, 0, 4, 12), zone = 'UTC'): FakeClock => {
  let now = start
  const timers = new Set<Timer>()
  const soonest = (): Timer | undefined => [...timers].sort((a, b) => a.at - b.at)[0]
  return {
    timers,
    now: () => now,
    zone: () => zone,
    after: (ms, wake) => {
      const timer = { at: now + ms, wake }
      timers.add(timer)
      return () => timers.delete(timer)
    },
    advance: async (ms) => {
      const end = now + ms
      await settle()
      for (let timer = soonest(); timer && timer.at <= end; timer = soonest()) {
        timers.delete(timer)
        now = timer.at
        timer.wake()
        await settle()
      }
      now = end
    },
    sleep: (ms) => {
      now += ms
      for (const timer of timers) timer.at += ms
    },
  }
}
