import * as E from 'fp-ts/lib/Either.js'
import { describe, expect, test } from 'vitest'
import { keptRecaps, recapsFormat } from '../../core/recap/recap.ts'
import { DAY } from '../../core/time/units.ts'

const MODEL = { provider: 'claude', model: 'haiku' }

test('repeated local recaps of one turn do not push out one that a model wrote', () => {
  const local = { at: 1, turn: '1', summary: 'Local.', writer: null }
  const written = { ...local, writer: MODEL }
  const earlier = { ...local, turn: '0' }
  expect(keptRecaps([...Array(5).fill(local), earlier, written, written], 1)).toEqual([
    local,
    earlier,
    written,
    written,
  ])
})

test('a local recap is kept if it says something new, and so is a model’s that does not', () => {
  const local = { at: 1, turn: '1', summary: 'Same.', writer: null }
  const recaps = [{ ...local, summary: 'New.' }, local, { ...local, writer: MODEL }]
  expect(keptRecaps(recaps, 1)).toEqual(recaps)
})

test('of two local recaps that say the same, the newer is kept, for 30 days', () => {
  const [newer, older] = [2, 1].map((at) => ({ at, turn: '1', summary: 'Same.', writer: null }))
  expect(keptRecaps([newer, older], 2)).toEqual([newer])
  expect(keptRecaps([newer], 2 + 30 * DAY)).toEqual([])
})

describe('stored recaps', () => {
  const ABSENCE = { stoppedAt: 1, cause: 'limit', wentOnAt: 2 }
  const SETBACK = { model: MODEL, kind: 'limited', detail: '', at: 1 }
  const RECAP = {
    summary: 'Moved.',
    next: null,
    at: 1,
    turn: '1',
    away: null,
    writer: null,
    setbacks: [],
    heldBack: null,
  }
  const saved = (rest) => ({ recaps: [], sinceRecap: 0, away: [], ...rest })
  const absence = (rest) => saved({ away: [{ ...ABSENCE, ...rest }] })
  const recap = (rest) => saved({ recaps: [{ ...RECAP, ...rest }] })
  const reopened = (value) => recapsFormat.read(recapsFormat.write(value))

  test.for([
    ...['transient', 'billing', 'auth', 'context', 'other', 'cut-off', 'silent'].map((cause) => [
      `an absence of cause ${cause}`,
      absence({ cause }),
    ]),
    ...['by-request', 'daily-limit', 'unwatched'].map((unasked) => [
      `a recap that is local as ${unasked}`,
      recap({ unasked }),
    ]),
    ['a handover and a return', absence({ handedTo: 'codex', returned: { to: 'opus', at: 3 } })],
    ['a setback', recap({ setbacks: [SETBACK] })],
    ['the time of the last model recap', saved({ countedAt: 5 })],
  ])('open with %s', ([, value]) => expect(reopened(value)).toEqual(E.right(value)))

  test.for([
    ['an absence with no time', absence({ stoppedAt: null })],
    ['a handover to a number', absence({ handedTo: 7 })],
    ['a return with no time', absence({ returned: { to: 'opus' } })],
    ['a state with no kind', recap({ state: { since: null, cause: '', until: null } })],
    ['an unknown reason for being local', recap({ unasked: 'bored' })],
    ['an unknown setback', recap({ setbacks: [{ ...SETBACK, kind: 'bored' }] })],
    ['a list for a setback’s kind', recap({ setbacks: [{ ...SETBACK, kind: ['limited'] }] })],
    ['a word for a time', saved({ countedAt: 'noon' })],
  ])('are damaged with %s', ([, value]) => expect(reopened(value)).toEqual(E.left('it is damaged')))
})
