/** Runs jobs one at a time for each key, in the order posted. Keys do not wait for each other. */
export interface KeyQueue {
  <A>(key: string, job: () => Promise<A>): Promise<A>
  /** Resolves when every job posted so far is done. */
  readonly drained: () => Promise<unknown>
}

/** An empty queue. */
export const createKeyQueue = (): KeyQueue => {
  const tails = new Map<string, Promise<unknown>>()
  const post = <A>(key: string, job: () => Promise<A>): Promise<A> => {
    const result = (tails.get(key) ?? Promise.resolve()).then(job)
    const forget = (): void => {
      if (tails.get(key) === tail) tails.delete(key)
    }
    const tail = result.then(forget, forget)
    tails.set(key, tail)
    return result
  }
  return Object.assign(post, { drained: () => Promise.all(tails.values()) })
}
