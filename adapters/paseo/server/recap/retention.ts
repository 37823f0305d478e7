import type { Recapper } from '../../../../ports/index.ts'
import { systemClock as clock } from '../../../node/index.ts'
import { detach } from '../daemon/calls.ts'
import type { Daemon } from '../daemon/daemon.ts'

/** A daemon can run for months with no new recap, and the old ones must still expire. */
const EVERY_MS = 60 * 60_000

/** Deletes recaps that are old or whose agent is gone. Returns what stops it. */
export const keepPruned = (
  daemon: Daemon,
  recapper: Recapper,
  onPruned: () => void,
): (() => void) => {
  const { roster } = daemon
  const isArchived = async (id: string): Promise<boolean> =>
    daemon.isConnected() && !roster.get(id) && !(await roster.refresh(id))
  const prune = (): void => detach(recapper.prune(isArchived).then(onPruned))

  const tick = (): void => {
    prune()
    cancel = clock.after(EVERY_MS, tick)
  }
  let cancel = clock.after(0, tick)

  daemon.on('agent.archive.after', recapper.forget)
  roster.listen((id, agent) => agent ?? detach(recapper.forget(id)))
  detach(daemon.connected.then(prune))
  return () => cancel()
}
