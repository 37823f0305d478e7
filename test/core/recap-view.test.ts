import { expect, test } from 'vitest'
import { awayNote, defaultRecapSettings, recapLine, recapView } from '../../core/index.ts'
import { recapsFormat } from '../../core/index.ts'

const HAIKU = { provider: 'claude', model: 'haiku' }
const IDLE = { kind: 'idle' }

const recap = (rest) => ({
  ...{ summary: 'It works.', next: null, at: 0, turn: null, away: null },
  ...{ writer: null, setbacks: [], heldBack: null, ...rest },
})
const viewOf = (latest, settings) =>
  recapView({ ...defaultRecapSettings, ...settings }, [recap(latest)], IDLE, null)

const skipped = (reason) => ({ kind: 'skipped', reason })

test.for([
  [{ kind: 'waiting', reason: 'quiet' }, /has been quiet/],
  [{ kind: 'waiting', reason: 'subagents' }, /waiting for subagents/],
  [{ kind: 'queued' }, /will start/],
  [{ kind: 'writing', model: HAIKU }, /^Writing .* claude\/haiku/],
  [{ kind: 'failed', problem: 'no\nchat' }, /\(no chat\)\. Try again/],
  [skipped('off'), /^No new recap: .* off\. You can ask for one now\.$/],
  [skipped('already-recapped'), /already has one/],
  [skipped('cancelled'), /was cancelled/],
  [skipped('failed'), /did not finish/],
  [skipped('awaiting-user'), /your answer/],
  [skipped('not-this-turn'), /more turns/],
  [skipped('superseded'), /newer turn/],
  [skipped('compacting'), /compacting/],
  [skipped('subagent'), /another agent started/],
  [skipped('background'), /background/],
  [skipped('too-early'), /still short/],
])('the status %j is put in words', ([status, words]) => {
  expect(recapView(defaultRecapSettings, [], status, null).message).toMatch(words)
})

test.for([
  ['not-installed', /not installed\. Install/],
  ['not-logged-in', /not logged in\. Log in/],
  ['limited', /no usage left\. Wait/],
  ['nearly-spent', /90%.*\. Ask for a recap/],
  ['timed-out', /in time\. Ask again/],
  ['unreadable', /no recap\. Ask again/],
  ['unsafe', /safely\. Mend/],
  ['other-endpoint', /provider\. Name it/],
  ['cancelled', /stopped\. Ask again/],
  ['failed', /failed\. Ask again/],
])('the setback %s is stored, and told with its remedy', ([kind, words]) => {
  const latest = recap({ setbacks: [{ model: HAIKU, kind, detail: '', at: 0 }] })
  expect(
    recapsFormat.read(recapsFormat.write({ recaps: [latest], sinceRecap: 0, away: [] })).right
      .recaps,
  ).toEqual([latest])
  expect(viewOf(latest).notes).toEqual([expect.stringMatching(words)])
})

test('a setback quotes the provider, and no recap has no notes', () => {
  const setbacks = [{ model: HAIKU, kind: 'failed', detail: 'HTTP 500', at: 0 }]
  expect(viewOf({ setbacks }).notes[0]).toMatch(/^claude\/haiku failed \(HTTP 500\)\./)
  expect(recapView(defaultRecapSettings, [], IDLE, null).notes).toEqual([])
})

test.for([
  ['a summary', { summary: 1 }],
  ['a writer', { writer: {} }],
  ['a setback', { setbacks: [{}] }],
])('stored recaps with %s of the wrong shape are damaged', ([, damage]) => {
  expect(
    recapsFormat.read(recapsFormat.write({ recaps: [recap(damage)], sinceRecap: 0, away: [] }))
      .left,
  ).toBe('it is damaged')
})

test('a local recap says that no model was asked, unless the user chose so', () => {
  expect(viewOf({}).notes).toEqual([expect.stringMatching(/^No model was asked/)])
  expect(viewOf({}, { model: 'local' }).notes).toEqual([])
  expect(viewOf({ writer: HAIKU })).toMatchObject({ notes: [], message: null })
})

test('a model that is held back is named only while the switch would allow it', () => {
  const latest = { heldBack: HAIKU }
  expect(viewOf(latest).notes.at(-1)).toMatch(/would send the text to claude\/haiku/)
  expect(viewOf(latest, { fallback: true }).heldBack).toBeNull()
  expect(viewOf(latest, { model: 'local' }).heldBack).toBeNull()
})

test.for([
  [{}, 'Recap (local): It works.'],
  [{ writer: HAIKU, away: 'It paused.', next: 'Ship.' }, 'Recap: It paused. It works. Next: Ship.'],
])('%j makes one line', ([fields, line]) => {
  expect(recapLine(recap(fields))).toBe(line)
})

test.for([
  ['billing', 'a billing problem'],
  ['auth', 'a login problem'],
  ['context', 'a full context'],
  ['other', 'an error'],
  ['cut-off', 'a turn that was cut off'],
  ['silent', 'a turn with no reply'],
])('the away note calls %s %s', ([cause, words]) => {
  expect(
    awayNote([{ stoppedAt: 0, cause, wentOnAt: 60_000 }], undefined, (at) => `00:0${at / 60_000}`),
  ).toBe(`While you were away: stopped at 00:00 on ${words}; resumed at 00:01.`)
})

test('a recap that is local because nobody watches says how to get another', () => {
  expect(viewOf({ unasked: 'unwatched' }).notes).toEqual([
    expect.stringMatching(/no app is connected.*Ask for one/),
  ])
})
