import TinyQueue from 'tinyqueue'
import type { Clock } from '../driven/clock.ts'

/** Timers stop while a machine sleeps, so the wall clock is compared at least this often. */
const LONGEST_SLEEP_MS = 30_000

interface Alarm {
  readonly key: string | object
  readonly at: number
  readonly wake: () => void
}

/** Any number of wall-clock alarms, one per key, on a single timer. */
export interface Timers {
  /** Replaces the key's alarm. Null cancels it. */
  readonly set: (key: string | object, at: number | null, wake: () => void) => void
  readonly cancel: (key: string | object) => void
  /** Cancels them all, and any that is set later. */
  readonly close: () => void
}

/** Timers that compare the wall clock at least every 30 s. */
export const createTimers = (clock: Clock): Timers => {
  const current = new Map<string | object, Alarm>()
  const soonest = new TinyQueue<Alarm>([], (a, b) => a.at - b.at)
  let closed = false
  let timer: { readonly serves: Alarm; readonly cancel: () => void } | undefined

  // Replaced alarms stay in the heap until they reach its top.
  const next = (): Alarm | undefined => {
    for (let top = soonest.peek(); top; top = soonest.peek()) {
      if (current.get(top.key) === top) return top
      soonest.pop()
    }
    return undefined
  }

  const reschedule = (): void => {
    const serves = next()
    if (serves === timer?.serves) return
    timer?.cancel()
    timer = serves && {
      serves,
      cancel: clock.after(Math.min(Math.max(0, serves.at - clock.now()), LONGEST_SLEEP_MS), fire),
    }
  }

  const fire = (): void => {
    timer = undefined
    const due: Alarm[] = []
    for (let top = next(); top && top.at <= clock.now(); top = next()) {
      current.delete(top.key)
      due.push(top)
    }
    reschedule()
    for (const { wake } of due) wake()
  }

  return {
    set: (key, at, wake) => {
      if (closed || at === (current.get(key)?.at ?? null)) return
      if (at === null) current.delete(key)
      else {
        const alarm = { key, at, wake }
        current.set(key, alarm)
        soonest.push(alarm)
      }
      reschedule()
    },
    cancel: (key) => {
      if (current.delete(key)) reschedule()
    },
    close: () => {
      closed = true
      current.clear()
      reschedule()
    },
  }
}
