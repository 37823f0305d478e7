import * as E from 'fp-ts/lib/Either.js'
import type { Format } from '../../core/index.ts'
import type { Store } from '../driven/store.ts'
import { attempt } from './attempt.ts'

/** Typed values in a Store. Nothing rejects: every failure goes to `report`. */
export interface Shelf<A> {
  readonly load: (key: string) => Promise<A | null>
  /** Saving null removes the value. */
  readonly save: (key: string, value: A | null) => Promise<void>
}

export const shelfOf = <A>(
  store: Store,
  format: Format<A>,
  report: (key: string, problem: string) => void,
): Shelf<A> => {
  // Text that could be neither read nor set aside must not be overwritten.
  const unread = new Set<string>()

  const read = async (key: string): Promise<A | null> => {
    const text = await store.read(key)
    if (text === null) return null
    const value = format.read(text)
    if (E.isRight(value)) return value.right
    await store.setAside(key)
    report(key, `saved state was set aside because ${value.left}`)
    return null
  }

  const write = async (key: string, value: A | null): Promise<void> => {
    if (unread.has(key)) await store.setAside(key)
    unread.delete(key)
    await (value === null ? store.remove(key) : store.write(key, format.write(value)))
  }

  return {
    load: async (key) => {
      const value = await attempt(() => read(key))
      if (E.isRight(value)) return value.right
      unread.add(key)
      report(key, `could not read saved state: ${value.left}`)
      return null
    },
    save: async (key, value) => {
      const saved = await attempt(() => write(key, value))
      if (E.isLeft(saved)) report(key, `could not save state: ${saved.left}`)
    },
  }
}
