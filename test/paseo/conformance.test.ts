// The library's conformance kit, on the plugin in the stand-in for Paseo.
import { test } from 'vitest'
import { adapterChecks } from '../../adapters/node/testing.ts'
import { AUTOMATIC, MINUTE, says, scene } from './scene.ts'

/** A daemon runs one copy of a plugin. */
const UNSCRIPTABLE = /rival/

const host = async () => {
  const { daemon, connect, limited } = await scene(AUTOMATIC)
  const app = await connect()
  let agent
  return {
    launch: async () => {
      if (!daemon.plugin) await daemon.enable()
      return {
        cancel: () => app.press(agent, 'Waiting', 'Cancel'),
        kill: () => daemon.disable({ crash: true }),
      }
    },
    limit: async (ms) =>
      (agent = await limited({}, `Usage limit reached. Resets in ${ms / 1000}s.`)),
    write: () => (agent.hear('Never mind'), agent.finish(says('Fine.'))),
    setBusy: (isBusy) => (agent.snapshot.status = isBusy ? 'running' : 'error'),
    pass: daemon.pass,
    resumes: () => agent.received.length,
  }
}

for (const { name, run } of adapterChecks(host, { resetMs: 10 * MINUTE, patienceMs: 20 * MINUTE }))
  if (!UNSCRIPTABLE.test(name)) test(name, run)
