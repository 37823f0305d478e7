import type { Server } from './daemon/api.ts'
import { connect } from './daemon/daemon.ts'
import { serveHandovers } from './handover/index.ts'
import { serveResuming } from './resume/index.ts'

/** Registers every feature with the daemon, and returns what stops them. */
export const start = (server: Server): (() => Promise<void>) => {
  const daemon = connect(server)
  const resuming = serveResuming(daemon)
  serveHandovers(daemon, resuming)

  return async () => {
    daemon.close()
    await resuming.close()
  }
}
