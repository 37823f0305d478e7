import { expect, test } from 'vitest'
import { fakeClock } from '../../adapters/node/fake-clock.ts'
import { knownLimit, windowsOf } from '../../core/public.ts'
import { memoryFolder } from '../../ports/driven/memory.ts'
import { createQuota } from '../../ports/public.ts'

const MINUTE = 60_000
const route = { account: 'me', provider: 'claude', model: 'opus' }

function processes(count) {
  const [clock, folder] = [fakeClock(), memoryFolder()]
  const made = { clock, folder, calls: 0 }
  const usage = async () => (made.calls++, [])
  // Real processes never read quite the same time.
  const all = Array.from({ length: count }, (_, late) =>
    createQuota({ clock: { ...clock, now: () => clock.now() + late }, shared: folder(), usage }),
  )
  return Object.assign(made, {
    measure: () => Promise.all(all.map((quota) => quota.measure(route))),
  })
}

test('processes that race for the usage call make one between them, round after round', async () => {
  const rivals = processes(10)
  for (let round = 1; round <= 5; round++) {
    await rivals.measure()
    expect(rivals.calls).toBe(round)
    await rivals.clock.advance(16 * MINUTE)
  }
})

test('a process that won the usage call and died costs only that round', async () => {
  const rivals = processes(2)
  const dying = rivals.folder()
  const store = { ...dying.store, write: () => new Promise(() => {}) }
  const shared = { ...dying, store }
  await createQuota({ clock: rivals.clock, shared, usage: async () => [] }).measure(route)
  await rivals.measure()
  expect(rivals.calls).toBe(0)
  await rivals.clock.advance(16 * MINUTE)
  await rivals.measure()
  expect(rivals.calls).toBe(1)
})

test('facts stay in the folder when newer ones that were no news replace them', async () => {
  const [clock, folder] = [fakeClock(), memoryFolder()]
  const quota = createQuota({ clock, shared: folder() })
  const reset = { at: clock.now() + 60 * MINUTE, source: 'header', precision: 'second' }
  const windows = [{ minutes: 300, models: '', usedPercent: 93, resetsAt: reset.at }]
  const reply = [{ kind: 'served' }, { kind: 'usage', windows, paid: false }]
  for (const facts of [
    [{ kind: 'limited', reset, window: null }],
    reply,
    reply,
    [{ kind: 'measured' }],
  ]) {
    await clock.advance(1000)
    await quota.learn(facts.map((fact) => ({ ...fact, route, at: clock.now() })))
  }

  const newcomer = createQuota({ clock, shared: folder() })
  await newcomer.refresh()
  expect(knownLimit(newcomer.ledger(), route, clock.now())).toBeNull()
  expect(windowsOf(newcomer.ledger(), route, clock.now())).toMatchObject(windows)
})
