import type * as E from 'fp-ts/lib/Either.js'
import * as TE from 'fp-ts/lib/TaskEither.js'

/** Calls a host's function, and turns a throw or a rejection into its message. */
export const attempt = <A>(call: () => A | Promise<A>): Promise<E.Either<string, A>> =>
  TE.tryCatch(
    async () => call(),
    (error) => (error instanceof Error ? error.message : String(error)),
  )()
