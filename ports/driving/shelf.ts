import * as E from 'fp-ts/lib/Either.js'
import type { Format } from '../../core/index.ts'
import type { Store } from '../driven/store.ts'
import { attempt, type Call } from './attempt.ts'

/** Typed values in a Store. Nothing rejects: every failure goes to `report`. */
export interface Shelf<A> {
  readonly load: (key: string) => Promise<A | null>
  /** Like `load`, but tells a value that was damaged or could not be read from none. */
  readonly open: (key: string) => Promise<E.Either<'damaged' | 'unreadable', A | null>>
  /** Saving null removes the value. Resolves to what went wrong, if anything did. */
  readonly save: (key: string, value: A | null) => Promise<string | null>
}

export const shelfOf = <A>(
  store: Store,
  format: Format<A>,
  report: (key: string, problem: string) => void,
  call: Call = attempt,
): Shelf<A> => {
  // Text that could be neither read nor set aside must not be overwritten.
  const unread = new Set<string>()
  const unsaved = new Set<string>()

  const read = async (key: string): Promise<E.Either<'damaged', A | null>> => {
    const text = await store.read(key)
    const value = text === null ? E.right(null) : format.read(text)
    if (E.isLeft(value)) await store.setAside(key)
    unread.delete(key)
    if (E.isRight(value)) return value
    report(key, `saved state was set aside because ${value.left}`)
    return E.left('damaged')
  }

  const write = async (key: string, value: A | null): Promise<void> => {
    if (unread.has(key)) await store.setAside(key)
    unread.delete(key)
    await (value === null ? store.remove(key) : store.write(key, format.write(value)))
    unsaved.delete(key)
  }

  const open: Shelf<A>['open'] = async (key) => {
    const value = await call(() => read(key))
    if (E.isRight(value)) return value.right
    if (!unread.has(key)) report(key, `could not read saved state: ${value.left}`)
    unread.add(key)
    return E.left('unreadable')
  }

  return {
    open,
    load: async (key) => E.getOrElseW(() => null)(await open(key)),
    save: async (key, value) => {
      const saved = await call(() => write(key, value))
      if (E.isRight(saved)) return null
      if (!unsaved.has(key)) report(key, `could not save state: ${saved.left}`)
      unsaved.add(key)
      return saved.left
    },
  }
}
