/** Runs jobs one at a time for each key, in the order posted. Keys do not wait for each other. */
export type Mailboxes = <A>(key: string, job: () => Promise<A>) => Promise<A>

export const mailboxes = (): Mailboxes => {
  const tails = new Map<string, Promise<unknown>>()
  return (key, job) => {
    const result = (tails.get(key) ?? Promise.resolve()).then(job)
    const forget = (): void => {
      if (tails.get(key) === tail) tails.delete(key)
    }
    const tail = result.then(forget, forget)
    tails.set(key, tail)
    return result
  }
}
