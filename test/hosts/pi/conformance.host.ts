// The library's conformance kit, on the extension in real pi.
import { setTimeout as sleep } from 'node:timers/promises'
import { test } from 'vitest'
import { adapterChecks } from '../../../adapters/node/testing.ts'
import { conversation, RESUMING } from './context.ts'
import { limited, says } from './provider.js'
import { createSandbox, EXTENSION } from './sandbox.js'

const PACE = { resetMs: 12_000, patienceMs: 60_000, quietMs: 4000 }

/** pi tells its extensions of every turn. */
const UNSCRIPTABLE = /look is fresh/

const host = async () => {
  const replies = [limited(PACE.resetMs / 1000), says('done')]
  const box = await createSandbox(replies, { extensions: [] })
  let living = null
  return {
    launch: async () => {
      const pi = (living = await box.rpc(['-e', EXTENSION, '-c']))
      return {
        cancel: () => pi.command('/autoresume cancel'),
        kill: () => pi.stop().then(() => (living = null)),
      }
    },
    limit: () => living.prompt('work'),
    write: () => living?.prompt('never mind') ?? box.run(['-p', '-c', 'never mind']).exited,
    pass: sleep,
    resumes: () => box.requests.filter((each) => conversation(each).at(-1) === RESUMING).length,
    close: box.close,
  }
}

for (const { name, run } of adapterChecks(host, PACE))
  if (!UNSCRIPTABLE.test(name)) test.concurrent(name, run)
