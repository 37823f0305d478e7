/** Lets every promise that can settle without a timer do so. */
export const settle = () => new Promise((resolve) => setImmediate(resolve))

/** A clock that moves only when told to. */
export function fakeClock(start = Date.UTC(2027, 0, 4, 12), zone = 'UTC') {
  let now = start
  const timers = new Set()
  const soonest = () => [...timers].sort((a, b) => a.at - b.at)[0]
  return {
    timers,
    now: () => now,
    zone: () => zone,
    after(ms, wake) {
      const timer = { at: now + ms, wake }
      timers.add(timer)
      return () => timers.delete(timer)
    },
    /** Passes time, firing each timer at its moment. */
    async advance(ms) {
      const end = now + ms
      await settle()
      for (let timer = soonest(); timer && timer.at <= end; timer = soonest()) {
        timers.delete(timer)
        now = timer.at
        timer.wake()
        await settle()
      }
      now = end
    },
    /** Moves the wall clock while timers stand still, as when a laptop sleeps. */
    sleep(ms) {
      now += ms
      for (const timer of timers) timer.at += ms
    },
  }
}

export function memoryStore(texts = new Map()) {
  const aside = []
  return {
    texts,
    aside,
    keys: async () => [...texts.keys()],
    read: async (key) => texts.get(key) ?? null,
    write: async (key, text) => void texts.set(key, text),
    remove: async (key) => void texts.delete(key),
    async setAside(key) {
      aside.push(texts.get(key))
      texts.delete(key)
    },
  }
}

export function memoryClaims(taken = new Set()) {
  return async (id) => !taken.has(id) && Boolean(taken.add(id))
}
