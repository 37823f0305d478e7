import { expect, test } from 'vitest'
import { settle } from '../../adapters/node/testing.ts'
import { recapWorld } from './recap-world.ts'

const DAY = 86_400_000
const restarted = ({ store, clock }) => recapWorld({}, { store, clock })

test('the latest five survive a restart, and the last one informs the next', async () => {
  const world = recapWorld()
  for (let n = 0; n < 7; n++) await world.turn()
  const after = restarted(world)
  const { history } = await after.recapper.view('a')
  expect(history.map(({ summary }) => summary)).toEqual([7, 6, 5, 4, 3].map((n) => `Recap ${n}.`))
  await after.recapper.generate('a')
  expect(after.requests[0].prompt).toContain('"previousRecap":"Recap 7."')
})

test('a turn that is reported again after a restart gets no second recap', async () => {
  const world = recapWorld()
  await world.turn()
  expect((await restarted(world).turn()).status.reason).toBe('already-recapped')
})

test('pruning deletes what is 30 days old or archived, and keeps what is in doubt', async () => {
  const world = recapWorld()
  await world.turn('old')
  world.clock.sleep(DAY)
  for (const id of ['kept', 'archived', 'unknown']) await world.turn(id)
  world.clock.sleep(29 * DAY)
  await restarted(world).recapper.prune(async (id) =>
    id === 'unknown' ? Promise.reject(new Error('offline')) : id === 'archived',
  )
  expect(await world.store.keys()).toEqual(['kept', 'unknown'])
})

test('old recaps expire in a host that is never restarted', async () => {
  const world = recapWorld()
  await world.turn('old')
  world.clock.sleep(30 * DAY)
  await world.turn('new')
  expect(await world.store.keys()).toEqual(['new'])
})

test('archiving deletes the recaps, and the one being written', async () => {
  const world = recapWorld()
  await world.turn()
  const held = world.holdAnswers()
  void world.recapper.generate('a')
  await settle()
  const forgotten = world.recapper.forget('a')
  held[0]()
  await forgotten
  await settle()
  expect(await world.store.keys()).toEqual([])
  expect(world.views.at(-1)).toMatchObject({ history: [], status: { kind: 'idle' } })
})

test('a damaged file is set aside and reported', async () => {
  const { recapper, store } = recapWorld()
  store.texts.set('a', '{"version":1,"value":[{}]}')
  const { notes } = await recapper.generate('a')
  expect(notes).toEqual([expect.stringContaining('damaged')])
  expect(store.aside).toHaveLength(1)
})

test('a failed write is shown, and the recap with it', async () => {
  const world = recapWorld()
  world.store.write = async () => Promise.reject(new Error('disk full'))
  await world.turn()
  expect(world.views.at(-1)).toMatchObject({
    history: [{ summary: 'Recap 1.' }],
    notes: [expect.stringContaining('disk full')],
  })
})
