// The library's conformance kit, on the plugin in real OpenCode under `serve`.
import { describe, test, vi } from 'vitest'
import { adapterChecks } from '../../../adapters/node/testing.ts'
import { says } from '../cli/support/provider.js'
import { planSpent, sleep, until, userOf } from './user.js'

// Each story mostly sleeps, but each start takes a core.
vi.setConfig({ maxConcurrency: 2 })

const PACE = { resetMs: 15_000, patienceMs: 60_000, quietMs: 4000 }

/** OpenCode tells its plugins of every turn, and a message cannot be written with none running. */
const UNSCRIPTABLE = /look is fresh|no process heard/

const hostOf = async (name) => {
  let server, session, resumes, close
  const atEnd = (end) => (close = end)
  const { requests, script, serve, status, kill } = await userOf(name, { atEnd })
  const reaches = (state) => until(async () => (await status()).includes(`"${state}"`))
  return {
    launch: async () => {
      const launched = (server = await serve())
      const cancel = () => launched.escape(session).then(() => reaches('stopped'))
      return { kill, cancel, claim: null }
    },
    limit: async (ms) => {
      // The reset runs from the last of 1.x's own tries, however slowly those come.
      const own = Array(name === 'opencode1' ? 5 : 0).fill(planSpent(name, Date.now() + ms))
      script(...own, (...asked) => planSpent('', Date.now() + ms)(...asked), says('Done.'))
      session = await server.start('Fix the tests')
      await reaches('waiting')
      resumes = () => requests.length - own.length - 1
    },
    write: async () => {
      script(says('Done.'))
      await server.prompt(session, 'Do this instead')
      await reaches('finished')
      resumes = () => requests.length - 1
    },
    pass: sleep,
    close,
    resumes: () => resumes(),
  }
}

describe.each(['opencode1', 'opencode2'])('%s', (version) => {
  for (const { name, run } of adapterChecks(() => hostOf(version), PACE))
    if (!UNSCRIPTABLE.test(name)) test.concurrent(name, run)
})
