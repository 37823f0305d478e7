import type { Recapper, Store } from '../../../../ports/index.ts'
import { systemClock as clock } from '../../../node/index.ts'
import { detach } from '../daemon/calls.ts'
import type { Daemon } from '../daemon/daemon.ts'

/** A daemon can run for months with no new recap, and the old ones must still expire. */
const EVERY_MS = 60 * 60_000

export interface Retention {
  /** There is a recap to look after. */
  readonly watch: () => void
  readonly stop: () => void
}

/** Deletes recaps that are old or whose agent is gone, for as long as any is stored. */
export const keepPruned = (
  daemon: Daemon,
  recapper: Recapper,
  store: Store,
  onPruned: () => void,
): Retention => {
  const { roster } = daemon
  let cancel: (() => void) | undefined
  let stopped = false

  const isArchived = async (id: string): Promise<boolean> =>
    daemon.isConnected() && !roster.get(id) && !(await roster.refresh(id))

  const prune = async (): Promise<void> => {
    await recapper.prune(isArchived)
    onPruned()
    if ((await store.keys()).length > 0) watch()
  }

  const watch = (): void => {
    if (stopped) return
    cancel ??= clock.after(EVERY_MS, () => {
      cancel = undefined
      detach(prune())
    })
  }

  daemon.on('agent.archive.after', recapper.forget)
  roster.listen((id, agent) => agent ?? detach(recapper.forget(id)))
  detach(prune())
  detach(daemon.connected.then(prune))
  return {
    watch,
    stop: () => {
      stopped = true
      cancel?.()
    },
  }
}
