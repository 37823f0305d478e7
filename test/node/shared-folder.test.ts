import { spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { buildSync } from 'esbuild'
import { expect, onTestFinished, test, vi } from 'vitest'
import { sharedFolder } from '../../adapters/node/index.ts'
import { fakeClock, memoryClaims, memoryFolder, memoryStore } from '../../adapters/node/testing.ts'
import { defaultResumeSettings } from '../../core/index.ts'
import { createTurnkeeper } from '../../ports/public.ts'

const route = { account: 'one', provider: 'provider', model: 'model' }
const PATIENT = { timeout: 20_000, interval: 5 }

function temporary() {
  const folder = mkdtempSync(path.join(tmpdir(), 'turnkeeper-shared-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

function engineOn({ clock = fakeClock(), ...ports }) {
  const [sends, problems] = [[], []]
  const engine = createTurnkeeper({
    clock,
    settings: () => ({ ...defaultResumeSettings, automatic: true }),
    host: {
      look: async () => ({ status: 'idle', since: 'nothing' }),
      send: async (agent) => void sends.push(agent),
    },
    ...ports,
  })
  engine.subscribe(({ kind, text }) => kind === 'problem' && problems.push(text))
  onTestFinished(engine.close)

  const end = (agent, outcome, items = []) =>
    engine.turnEnded(agent, `${clock.now()}`, route, {
      items,
      outcome,
      endedAt: clock.now(),
      zone: 'UTC',
    })
  const failure = { status: 429, text: 'Rate limit reached', headers: { 'retry-after': '2' } }
  const resumeAfterLimit = async (agent) => {
    await end(agent, { kind: 'failed', failure })
    // The fake clock must not run ahead of the real disk.
    await vi.waitFor(async () => {
      await engine.quota.refresh()
      await clock.advance(500)
      expect(sends).toContain(agent)
    }, PATIENT)
    await engine.replied(agent, route)
    await end(agent, { kind: 'completed' }, [{ kind: 'assistant', text: 'Done.' }])
    await engine.quota.refresh()
  }
  return { engine, clock, sends, problems, resumeAfterLimit }
}

/** Permissions do not stop root, and a test cannot fill a disk, so writes get the system's error. */
const refusing = (code) => (folder) => {
  const shared = sharedFolder(folder)
  const refuse = () => Promise.reject(Object.assign(new Error(code), { code }))
  return { ...shared, claim: refuse, store: { ...shared.store, write: refuse } }
}

const holding = (text) => (folder) => {
  mkdirSync(path.join(folder, 'processes'))
  for (const name of ['x-1.json', 'y-1.json'])
    writeFileSync(path.join(folder, 'processes', name), text)
  return sharedFolder(folder)
}

const UNUSABLE = {
  'is missing and cannot be made': (folder) => {
    writeFileSync(path.join(folder, 'file'), '')
    return sharedFolder(path.join(folder, 'file', 'turnkeeper'))
  },
  'is read-only': refusing('EROFS'),
  'is full': refusing('ENOSPC'),
  'holds torn files': holding('{"version":1,"at'),
  'holds empty files': holding(''),
  'holds newer files': holding('{"version":999}'),
}

test.for(Object.keys(UNUSABLE))(
  'a shared folder that %s costs no resume, and is reported once',
  async (how) => {
    const { sends, problems, resumeAfterLimit } = engineOn({ shared: UNUSABLE[how](temporary()) })
    await resumeAfterLimit('a')
    await resumeAfterLimit('b')
    expect(sends).toEqual(['a', 'b'])
    expect(problems).toEqual([expect.stringContaining('shared folder')])
  },
)

test('a shared folder that is missing, or deleted in use, is made again without a word', async () => {
  const folder = path.join(temporary(), 'state', 'turnkeeper')
  const { problems, resumeAfterLimit } = engineOn({ shared: sharedFolder(folder) })
  await resumeAfterLimit('a')
  rmSync(folder, { recursive: true })
  await resumeAfterLimit('b')
  expect(readdirSync(path.join(folder, 'processes'))).toHaveLength(1)
  expect(problems).toEqual([])
})

test('an entry that cannot be read does not hide the other processes', async () => {
  const folder = temporary()
  mkdirSync(path.join(folder, 'processes', 'x-1.json'), { recursive: true })
  const [first, second] = [0, 1].map(() => engineOn({ shared: sharedFolder(folder) }))
  await first.resumeAfterLimit('a')
  await second.engine.quota.refresh()
  expect(Object.keys(second.engine.quota.ledger())).toHaveLength(1)
  expect(second.problems).toHaveLength(1)
})

test('an idle process touches no file and keeps no timer, before a wait and after it', async () => {
  const calls = []
  const logged =
    (port) =>
    (...args) => (calls.push(args), port(...args))
  const loggedStore = (store) =>
    Object.fromEntries(
      ['keys', 'read', 'write', 'remove', 'setAside'].map((name) => [name, logged(store[name])]),
    )
  const folder = memoryFolder()
  const shared = folder()
  const { engine, clock, resumeAfterLimit } = engineOn({
    store: loggedStore(memoryStore()),
    claim: logged(memoryClaims()),
    shared: { ...shared, store: loggedStore(shared.store), claim: logged(shared.claim) },
  })
  const neighbour = engineOn({ clock, shared: folder() })
  const expectIdle = async (busy) => {
    await clock.advance(0)
    calls.length = 0
    expect(clock.timers.size).toBe(0)
    await neighbour.resumeAfterLimit(busy)
    await clock.advance(0)
    expect(calls).toEqual([])
  }

  await engine.start()
  await expectIdle('b')
  await resumeAfterLimit('a')
  expect(calls).not.toEqual([])
  await expectIdle('c')
})

test(
  'rival processes that are killed at any moment send nothing twice',
  { timeout: 90_000 },
  async () => {
    const folder = temporary()
    const [program, log] = ['process.mjs', 'sends'].map((name) => path.join(folder, name))
    const entryPoints = [path.join(import.meta.dirname, 'shared-process.ts')]
    buildSync({
      entryPoints,
      outfile: program,
      bundle: true,
      format: 'esm',
      platform: 'node',
      logLevel: 'error',
    })
    const sends = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [])

    const killInTurn = async (rival) => {
      for (let life = 0; life < 5; life++) {
        const before = sends().length
        const child = spawn(process.execPath, [program, folder], { stdio: 'inherit' })
        const exited = once(child, 'exit')
        onTestFinished(() => void child.kill('SIGKILL'))
        await vi.waitFor(() => expect(sends().length).toBeGreaterThan(before + 4), PATIENT)
        await new Promise((resolve) => setTimeout(resolve, 100 + 7 * life + 13 * rival))
        child.kill('SIGKILL')
        expect(await exited).toEqual([null, 'SIGKILL'])
      }
    }
    await Promise.all([0, 1].map(killInTurn))

    expect(sends().length).toBeGreaterThan(20)
    expect(sends()).toEqual([...new Set(sends())])
  },
)
