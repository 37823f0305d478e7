import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { fileClaims, fileStore } from '../../adapters/node/index.ts'
import {
  adapterChecks,
  fakeClock,
  memoryClaims,
  memoryStore,
  portChecks,
} from '../../adapters/node/testing.ts'
import { defaultResumeSettings } from '../../core/public.ts'
import { createTurnkeeper } from '../../ports/public.ts'

const route = { account: '', provider: 'p', model: 'm' }

/** A host on the engine. `spoil` changes the ports of each process. */
const hostWith = (spoil) => () => {
  const [clock, store, claim, engines] = [fakeClock(), memoryStore(), memoryClaims(), new Set()]
  const agent = { busy: false, last: '', resumes: 0 }
  const each = (call) => Promise.all([...engines].map(call))
  return {
    launch: async () => {
      const ports = {
        ...{ store, claim, settings: () => ({ ...defaultResumeSettings, automatic: true }) },
        clock: {
          ...clock,
          after: (ms, wake) => clock.after(ms, () => engines.has(engine) && wake()),
        },
        host: {
          look: async (_, { id }) => ({
            status: agent.busy ? 'running' : 'idle',
            since: { [id]: 'nothing', ours: 'resume' }[agent.last] ?? 'other',
          }),
          send: async () => {
            agent.resumes++
            agent.last = 'ours'
          },
        },
      }
      spoil?.(ports)
      const engine = createTurnkeeper(ports)
      engines.add(engine)
      await engine.start()
      return {
        cancel: () => engine.act('a', 'cancel'),
        kill: async () => engines.delete(engine),
        claim: ports.claim,
      }
    },
    limit: (ms) => {
      const outcome = {
        kind: 'failed',
        failure: { text: `Rate limit reached. Try again in ${ms / 1000}s.` },
      }
      const turn = { items: [], outcome, endedAt: clock.now(), zone: 'UTC' }
      return each((engine) => engine.turnEnded('a', (agent.last = 'limit'), route, turn))
    },
    write: () => ((agent.last = 'user'), each((engine) => engine.turnStarted('a', 'user'))),
    setBusy: (busy) => (agent.busy = busy),
    pass: clock.advance,
    resumes: () => agent.resumes,
  }
}

const failing = async (checks) => {
  const results = await Promise.allSettled(checks.map(({ run }) => run()))
  return checks.filter((_, at) => results[at].status === 'rejected').map(({ name }) => name)
}

describe('the engine', () => {
  for (const { name, run } of adapterChecks(hostWith())) test(name, run)
})

describe('files', () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'conformance-'))
  afterAll(() => rmSync(folder, { recursive: true }))
  const open = () => ({ store: fileStore(folder), claim: fileClaims(path.join(folder, 'claims')) })
  for (const { name, run } of portChecks(open)) test(name, run)
})

const taken = new Set()

test.for([
  [
    'a cached look',
    ({ host }) => {
      const { look } = host
      let cached
      host.look = (...args) => (cached ??= look(...args))
    },
    'each look is fresh',
  ],
  [
    'a claim that is not exclusive',
    (ports) => (ports.claim = memoryClaims()),
    'rival processes resume once between them',
  ],
  [
    'a claim that is read and then written',
    (ports) => {
      ports.claim = async (id) => {
        const isFree = !(await taken.has(id))
        taken.add(id)
        return isFree
      }
    },
    'rival processes resume once between them',
  ],
  [
    'a send that is repeated',
    ({ host }) => {
      const { send } = host
      host.send = () => send().then(send)
    },
    'a limit is resumed once, and not early',
  ],
  ['a store that forgets', (ports) => (ports.store = memoryStore()), 'a wait outlasts a crash'],
])('the kit fails an adapter with %s', async ([, spoil, check]) => {
  expect(await failing(adapterChecks(hostWith(spoil)))).toContain(check)
})

test('the kit fails ports that each process keeps to itself', async () => {
  expect(
    await failing(portChecks(() => ({ store: memoryStore(), claim: memoryClaims() }))),
  ).toHaveLength(2)
})
