import type { Server } from './daemon/api.ts'
import { connect } from './daemon/daemon.ts'
import { serveHandovers } from './handover/index.ts'
import { serveRecaps } from './recap/index.ts'
import { serveResuming } from './resume/index.ts'

/** Registers every feature with the daemon, and returns what stops them. */
export const start = (server: Server): (() => Promise<void>) => {
  const daemon = connect(server)
  const resuming = serveResuming(daemon)
  const recaps = serveRecaps(daemon, resuming)
  serveHandovers(daemon, resuming, recaps)

  return async () => {
    daemon.close()
    await Promise.all([resuming.close(), recaps.close()])
  }
}
