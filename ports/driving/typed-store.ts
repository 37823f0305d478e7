import * as E from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as TE from 'fp-ts/lib/TaskEither.js'
import type { Format } from '../../core/index.ts'
import type { Store } from '../driven/store.ts'
import { attempt, type Call } from './calls.ts'

/** Values of one format in a Store. Nothing rejects, and a run of failures is reported once. */
export interface TypedStore<A> {
  /** Null if there is no value. Text that cannot be understood is set aside. */
  readonly load: (key: string) => Promise<A | null | 'damaged' | 'unreadable'>
  /** Like `load`, but changes and reports nothing. */
  readonly peek: (key: string) => Promise<A | null>
  /** Saving null removes the value. Resolves to what went wrong, if anything did. */
  readonly save: (key: string, value: A | null) => Promise<string | null>
}

/** `call` gives each use of the store a deadline. */
export const createTypedStore = <A extends object>(
  store: Store,
  format: Format<A>,
  report: (key: string, problem: string) => void,
  call: Call = attempt,
): TypedStore<A> => {
  // Text that could be neither read nor set aside must not be overwritten.
  const unread = new Set<string>()
  const unsaved = new Set<string>()

  const read = (key: string): TE.TaskEither<string, E.Either<string, A | null>> =>
    pipe(
      call(() => store.read(key)),
      TE.map((text) => (text === null ? E.right(null) : format.read(text))),
    )

  const setAside = (key: string, why: string): TE.TaskEither<string, 'damaged'> =>
    pipe(
      call(() => store.setAside(key)),
      TE.map(() => {
        report(key, `saved state was set aside because ${why}`)
        return 'damaged'
      }),
    )

  const write = async (key: string, value: A | null): Promise<void> => {
    if (unread.has(key)) await store.setAside(key)
    unread.delete(key)
    await (value === null ? store.remove(key) : store.write(key, format.write(value)))
  }

  const track = (failing: Set<string>, key: string, problem: string | false): void => {
    if (problem && !failing.has(key)) report(key, problem)
    if (problem) failing.add(key)
    else failing.delete(key)
  }

  return {
    load: async (key) => {
      const value = await pipe(
        read(key),
        TE.flatMap(E.matchW((why) => setAside(key, why), TE.right<string, A | null | 'damaged'>)),
      )()
      track(unread, key, E.isLeft(value) && `could not read saved state: ${value.left}`)
      return E.isRight(value) ? value.right : 'unreadable'
    },
    peek: async (key) => E.getOrElseW(() => null)(E.flatten(await read(key)())),
    save: async (key, value) => {
      const saved = await call(() => write(key, value))()
      track(unsaved, key, E.isLeft(saved) && `could not save state: ${saved.left}`)
      return E.isLeft(saved) ? saved.left : null
    },
  }
}
