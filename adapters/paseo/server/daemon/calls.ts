import { redact } from '../../../../core/public.ts'
import { plainLine } from '../../../../ports/host.ts'
import { systemClock } from '../../../node/index.ts'
import { messageOf } from '../../shared/errors.ts'

export const safeMessageOf = (problem: unknown): string => plainLine(redact(messageOf(problem)))

/** Writes to the plugin's log, which every connected user can read. */
export const log = (problem: unknown): void => console.error(safeMessageOf(problem))

/** Lets work run on by itself. An unhandled rejection would kill the plugin. */
export const detach = (work: Promise<unknown>): void => void work.catch(log)

/** Well inside the 30 s after which Paseo fails an RPC. */
export const RPC_PATIENCE_MS = 20_000

/** For a call that may start a provider, which can take a minute. */
export const STARTING_MS = 90_000

/** For each of the two steps of stopping, as Paseo gives a plugin two seconds. */
export const CLOSING_MS = 900

/** The work's result, or null if it takes longer than `ms`. */
export const within = <A>(ms: number, work: Promise<A>): Promise<A | null> =>
  new Promise((resolve, reject) => {
    const cancel = systemClock.after(ms, () => resolve(null))
    void work.then(resolve, reject).finally(cancel)
  })

/** Paseo's reply to a call. Rejects if none comes within `ms`. */
export const replyTo = async <A>(call: Promise<A>, ms = 10_000): Promise<A> => {
  const settled = await within(ms, Promise.all([call]))
  if (settled === null) throw new Error(`Paseo gave no answer in ${ms / 1000} s`)
  return settled[0]
}
