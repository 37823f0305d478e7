// Calls to a host. None throws or waits for ever, and each failure is a line that is safe to show.
import * as E from 'fp-ts/lib/Either.js'
import * as TE from 'fp-ts/lib/TaskEither.js'
import { safeLine, SECOND } from '../../core/index.ts'
import type { Clock } from '../driven/clock.ts'
import type { Timers } from './timers.ts'

const messageOf = (error: unknown): string =>
  safeLine(error instanceof Error ? error.message : String(error), 300)

/** Calls a function, and turns a throw or a rejection into its message. */
export const attempt = <A>(call: () => A | Promise<A>): TE.TaskEither<string, A> =>
  TE.tryCatch(async () => call(), messageOf)

/** Calls a function whose result and failure matter to nobody, such as a display's. */
export const announce = (call: () => unknown): void => void attempt(call)()

/** The result of a synchronous function, or `otherwise` if it throws. */
export const orElse = <A>(call: () => A, otherwise: A): A =>
  E.getOrElse(() => otherwise)(E.tryCatch(call, messageOf))

/** Like `attempt`, but a call that has not answered within `ms`, or else 30 s, has failed. */
export type Call = <A>(call: () => A | Promise<A>, ms?: number) => TE.TaskEither<string, A>

export const createCall =
  (clock: Clock, timers: Timers): Call =>
  (call, ms = 30 * SECOND) =>
  () =>
    new Promise((resolve) => {
      const key = {}
      timers.set(key, clock.now() + ms, () => resolve(E.left(`no answer in ${ms / SECOND} s`)))
      void attempt(call)().then((result) => {
        timers.cancel(key)
        resolve(result)
      })
    })
