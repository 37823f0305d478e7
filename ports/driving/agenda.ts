import TinyQueue from 'tinyqueue'
import type { Clock } from '../driven/clock.ts'

/** Timers stop while a machine sleeps, so the wall clock is compared at least this often. */
const LONGEST_SLEEP_MS = 30_000

interface Appointment {
  readonly key: string
  readonly at: number
  readonly wake: () => void
}

/** Any number of wall-clock appointments, one per key, on a single timer. */
export interface Agenda {
  /** Replaces the key's appointment. Null cancels it. */
  readonly set: (key: string, at: number | null, wake: () => void) => void
  readonly cancel: (key: string) => void
  readonly clear: () => void
}

export const agendaOf = (clock: Clock): Agenda => {
  const current = new Map<string, Appointment>()
  const soonest = new TinyQueue<Appointment>([], (a, b) => a.at - b.at)
  let timer: { readonly serves: Appointment; readonly cancel: () => void } | undefined

  // Replaced appointments stay in the heap until they reach its top.
  const next = (): Appointment | undefined => {
    for (let top = soonest.peek(); top; top = soonest.peek()) {
      if (current.get(top.key) === top) return top
      soonest.pop()
    }
    return undefined
  }

  const wind = (): void => {
    const serves = next()
    if (serves === timer?.serves) return
    timer?.cancel()
    timer = serves && {
      serves,
      cancel: clock.after(Math.min(Math.max(0, serves.at - clock.now()), LONGEST_SLEEP_MS), ring),
    }
  }

  const ring = (): void => {
    timer = undefined
    const due: Appointment[] = []
    for (let top = next(); top && top.at <= clock.now(); top = next()) {
      current.delete(top.key)
      due.push(top)
    }
    wind()
    for (const { wake } of due) wake()
  }

  return {
    set: (key, at, wake) => {
      if (at === (current.get(key)?.at ?? null)) return
      if (at === null) current.delete(key)
      else {
        const appointment = { key, at, wake }
        current.set(key, appointment)
        soonest.push(appointment)
      }
      wind()
    },
    cancel: (key) => {
      if (current.delete(key)) wind()
    },
    clear: () => {
      current.clear()
      wind()
    },
  }
}
