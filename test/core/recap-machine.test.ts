import { expect, test } from 'vitest'
import { initialRecapState, recapStep } from '../../core/recap/machine.ts'
import { defaultRecapSettings } from '../../core/recap/settings.ts'

const NOW = Date.parse('2027-01-04T12:00Z')
const DAY = 86_400_000
const model = { provider: 'acme', model: 'acme-mini' }
const items = [
  { kind: 'user', text: 'Fix the tests' },
  { kind: 'assistant', text: 'They pass.' },
]
const ended = (id, ending = 'finished') => ({ kind: 'turn-ended', id, ending })
const read = (run) => ({ kind: 'read', run, conversation: { provider: 'acme', items } })
const listed = (run) => ({ kind: 'listed', run, offer: { models: [model] } })
const counted = (run, isAllowed = true) => ({ kind: 'counted', run, isAllowed })
const replied = (run) => ({ kind: 'replied', run, model, text: 'The tests are fixed.' })
const [asked, local] = [{ kind: 'asked' }, { kind: 'asked', local: true }]

/** Plays events from the start, and gives the last transition. A number lets that time pass. */
function play(events, settings) {
  const situation = {
    ...{ now: NOW, zone: 'UTC', ledger: {} },
    settings: { ...defaultRecapSettings, automatic: true, startAfter: 1, ...settings },
  }
  let last = { state: initialRecapState(null), effects: [] }
  for (const event of events)
    if (typeof event === 'number') situation.now += event
    else last = recapStep(last.state, event, situation)
  return { ...last, kinds: last.effects.map(({ kind }) => kind) }
}
const automatic = [ended('1'), 60_000, { kind: 'tick' }]

test('a turn counts once, and only if it finished', () => {
  const { state } = play([ended('1'), ended('1'), ended('2', 'stopped'), ended('3')])
  expect(state).toMatchObject({ turns: ['3', '2', '1'], sinceRecap: 2 })
})

test('only the latest 50 turns are remembered', () => {
  const { turns } = play(Array.from({ length: 60 }, (_, id) => ended(String(id)))).state
  expect([turns.length, turns[0], turns.at(-1)]).toEqual([50, '59', '10'])
})

test('a request is read ahead of automatic recaps, which wait for quiet', () => {
  expect(play([asked]).effects).toEqual([{ kind: 'read', run: 1, urgent: true }])
  expect(play([ended('1'), { kind: 'tick' }]).effects).toEqual([])
  expect(play(automatic).effects).toEqual([{ kind: 'read', run: 1, urgent: false }])
  expect(play([...automatic, { kind: 'tick' }]).effects).toEqual([])
})

test.for([
  ['joins another', [asked, asked], []],
  ['joins a local one', [local, asked], []],
  ['that is local joins a local one', [local, local], []],
  ['that is local replaces one that may use a model', [asked, local], ['abort', 'read']],
  ['replaces an automatic run', [ended('1'), asked], ['abort', 'read']],
])('a request %s', ([, events, kinds]) => {
  expect(play(events).kinds).toEqual(kinds)
})

test('a turn that ends during a request gets its own run afterwards, unless another begins', () => {
  const during = [local, ended('1')]
  const failed = { kind: 'read-failed', run: 1, problem: 'gone' }
  expect(play(during).state.run.id).toBe(1)
  expect(play([...during, failed]).state.run).toMatchObject({ id: 2, after: { endedAt: NOW } })
  expect(play([...during, { kind: 'turn-started', byUser: true }, failed]).state).toMatchObject({
    run: null,
    status: { kind: 'failed', problem: 'gone' },
  })
})

test('an answer for another run, or one that comes out of order, does nothing', () => {
  for (const event of [read(2), listed(1), counted(1), replied(1)]) {
    expect(play([asked, event]).effects).toEqual([])
    expect(play([asked, event]).state).toEqual(play([asked]).state)
  }
  expect(play([read(1)]).effects).toEqual([])
})

test('a recap is saved and shown, covers the turns that were read, and tells the ledger', () => {
  const { state, effects } = play([...automatic, read(1), listed(1), counted(1), replied(1)])
  expect(state).toMatchObject({ sinceRecap: 0, countedAt: NOW + 60_000, status: { kind: 'idle' } })
  expect(effects).toMatchObject([
    { kind: 'abort', run: 1 },
    { kind: 'save' },
    { kind: 'learn', facts: [{ kind: 'served' }] },
    { kind: 'show', recap: { turn: '1', writer: model, setbacks: [] } },
  ])
})

test('only an automatic recap is counted towards the daily limit, and is local beyond it', () => {
  expect(play([asked, read(1), listed(1)]).kinds).toEqual(['ask'])
  const listing = [...automatic, read(1), listed(1)]
  expect(play(listing).effects).toEqual([{ kind: 'count', run: 1 }])
  expect(play([...listing, counted(1)]).state.status).toEqual({ kind: 'writing', model })
  expect(play([...listing, counted(1, false)]).state.recaps).toMatchObject([
    { writer: null, unasked: 'daily-limit' },
  ])
})

test.for([
  [{ everyTurns: 2 }, true],
  [{ everyTurns: 1 }, false],
  [{ everyTurns: 2, automatic: false }, false],
])('with %o, a finished turn is worth a write: %s', ([settings, isSaved]) => {
  expect(play([local, read(1), ended('1')], settings).kinds.includes('save')).toBe(isSaved)
  expect(play([ended('1')], settings).kinds).toEqual([])
})

test('the stored recaps go when the last expires, or the agent is archived', () => {
  const written = [local, read(1)]
  expect(play([...written, 29 * DAY, { kind: 'tick' }]).kinds).toEqual([])
  expect(play([...written, 31 * DAY, { kind: 'tick' }]).kinds).toEqual(['forget'])
  expect(play([...written, { kind: 'archived' }]).kinds).toEqual(['forget'])
})

test('stopping drops the run and keeps the recaps, and no run’s id is used again', () => {
  const stopped = [local, read(1), asked, { kind: 'stopped' }]
  expect(play(stopped).effects).toEqual([{ kind: 'abort', run: 2 }])
  expect(play(stopped).state.recaps).toHaveLength(1)
  expect(play([...stopped, asked]).state.run.id).toBe(3)
})

test('absences are kept, up to 50, until the user writes', () => {
  const absences = Array.from({ length: 55 }, (_, at) => ({ kind: 'absent', absence: { at } }))
  const { away } = play([...absences, { kind: 'turn-started', byUser: false }]).state
  expect([away.length, away[0]]).toEqual([50, { at: 5 }])
  expect(play(absences).kinds).toEqual(['save'])
  expect(play([...absences, { kind: 'turn-started', byUser: true }]).kinds).toEqual(['forget'])
  expect(play([{ kind: 'turn-started', byUser: true }]).kinds).toEqual([])
})

test('once a conversation is read, the models are listed', () => {
  expect(play([asked, read(1)]).effects).toEqual([{ kind: 'list', run: 1 }])
})

const reading = (run, rest) => ({
  ...read(run),
  conversation: { provider: 'acme', items, ...rest },
})

test('a turn that has started is still working, unless the conversation says how it ended', () => {
  const summaryOf = (rest) =>
    play([{ kind: 'turn-started', byUser: true }, local, reading(1, rest)]).state.recaps[0].summary
  expect(summaryOf({})).toMatch(/^Still working\./)
  expect(summaryOf({ ending: { kind: 'finished', at: NOW } })).toBe('Fix the tests. They pass.')
})

test('a recap with no absence stores none', () => {
  expect(play([local, read(1)]).state.recaps[0]).not.toHaveProperty('absences')
})

test('a second recap within the hour of an agent that nobody watches is local, and says why', () => {
  const first = [...automatic, read(1), listed(1), counted(1), replied(1)]
  const second = [ended('2'), 60_000, { kind: 'tick' }, reading(2, { unwatched: true }), listed(2)]
  expect(play([...first, ...second]).state.recaps[0]).toMatchObject({
    summary: 'Fix the tests. They pass.',
    writer: null,
    unasked: 'unwatched',
  })
})

test('a recap that waits for subagents says so through each look, until the user asks', () => {
  const held = [...automatic, reading(1, { subagentsRunning: true }), 15_000, { kind: 'tick' }]
  const statusAfter = (events) => play(events, { waitForSubagents: true }).state.status
  expect(statusAfter(held)).toMatchObject({ kind: 'waiting', reason: 'subagents' })
  expect(statusAfter([...held, asked])).toEqual({ kind: 'queued' })
})

test('nothing is written while the count of turns stays the same', () => {
  expect(play([local, read(1), { kind: 'tick' }], { everyTurns: 2 }).kinds).toEqual([])
})
