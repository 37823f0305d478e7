// Ports that last only as long as the process: the defaults, and the fakes for tests.
import type { Claim, SharedFolder, Store } from './store.ts'

/** A store whose contents a test can look at. */
export interface MemoryStore extends Store {
  readonly texts: ReadonlyMap<string, string>
  /** The texts that were set aside, oldest first. */
  readonly aside: readonly string[]
}

/** Give one store to two resumers in turn to test a restart. */
export const memoryStore = (texts = new Map<string, string>()): MemoryStore => {
  const aside: string[] = []
  const remove = (key: string): Promise<void> => Promise.resolve(void texts.delete(key))
  return {
    texts,
    aside,
    remove,
    keys: () => Promise.resolve([...texts.keys()]),
    read: (key) => Promise.resolve(texts.get(key) ?? null),
    write: (key, text) => Promise.resolve(void texts.set(key, text)),
    setAside: (key) => {
      const text = texts.get(key)
      if (text !== undefined) aside.push(text)
      return remove(key)
    },
  }
}

/** Claims that last as long as the returned function. */
export const memoryClaims = (): Claim => {
  const taken = new Set<string>()
  return (id) => {
    const won = !taken.has(id)
    taken.add(id)
    return Promise.resolve(won)
  }
}

const watched = (store: Store): { store: Store; watch: SharedFolder['watch'] } => {
  const watchers = new Set<() => void>()
  const write: Store['write'] = async (key, text) => {
    await store.write(key, text)
    for (const changed of watchers) changed()
  }
  return {
    store: { ...store, write },
    watch: (changed) => {
      watchers.add(changed)
      return () => watchers.delete(changed)
    },
  }
}

/** A shared folder. Call the result once for each process that a test plays. All count as alive. */
export const memoryFolder = (store: Store = memoryStore()): (() => SharedFolder) => {
  const [facts, requests] = [watched(store), watched(memoryStore())]
  const folder = { ...facts, claim: memoryClaims(), agents: memoryStore(), isAlive: () => true }
  let processes = 0
  return () => {
    const name = `process${++processes}`
    return {
      ...folder,
      name,
      process: name,
      requests: requests.store,
      watchRequests: requests.watch,
    }
  }
}
