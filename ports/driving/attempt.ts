import * as E from 'fp-ts/lib/Either.js'
import * as TE from 'fp-ts/lib/TaskEither.js'
import { safeLine } from '../../core/index.ts'
import type { Agenda } from './agenda.ts'
import type { Clock } from '../driven/clock.ts'

/** Calls a host's function, and turns a throw or a rejection into a message that is safe to show. */
export const attempt = <A>(call: () => A | Promise<A>): Promise<E.Either<string, A>> =>
  TE.tryCatch(
    async () => call(),
    (error) => safeLine(error instanceof Error ? error.message : String(error), 300),
  )()

/** Like `attempt`, but a call that has not answered within `ms` has failed. */
export type Call = <A>(call: () => A | Promise<A>, ms?: number) => Promise<E.Either<string, A>>

export const callsOn = (clock: Clock, agenda: Agenda): Call => {
  let count = 0
  return (call, ms = 30_000) =>
    new Promise((resolve) => {
      const key = `call ${count++}`
      agenda.set(key, clock.now() + ms, () => resolve(E.left(`no answer in ${ms / 1000} s`)))
      void attempt(call).then((result) => {
        agenda.cancel(key)
        resolve(result)
      })
    })
}
