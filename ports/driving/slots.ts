/** Runs a job when there is room for it. One that is aborted while it waits never runs. */
export type Slots = (
  job: () => Promise<void>,
  options: { readonly urgent: boolean; readonly signal: AbortSignal },
) => Promise<void>

export const createSlots = (size: number): Slots => {
  const queues = { urgent: new Set<() => void>(), ordinary: new Set<() => void>() }
  let busy = 0

  const admit = (): void => {
    const [start] = queues.urgent.size > 0 ? queues.urgent : queues.ordinary
    if (busy < size) start?.()
  }

  const release = (): void => {
    busy -= 1
    admit()
  }

  return (job, { urgent, signal }) =>
    new Promise((resolve) => {
      const queue = urgent ? queues.urgent : queues.ordinary
      const leave = (): void => {
        queue.delete(start)
        resolve()
      }
      const start = (): void => {
        queue.delete(start)
        signal.removeEventListener('abort', leave)
        busy += 1
        resolve(job().finally(release))
      }

      queue.add(start)
      signal.addEventListener('abort', leave)
      if (signal.aborted) leave()
      admit()
    })
}
