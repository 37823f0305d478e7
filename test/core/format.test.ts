import * as E from 'fp-ts/lib/Either.js'
import { expect, test } from 'vitest'
import { turnEndFormat, type TurnEnd } from '../../core/index.ts'

const end: TurnEnd = { id: 't', at: 0, ending: { kind: 'silent' }, provider: 'p', model: 'm' }
const stored = (at: number) => turnEndFormat.read(turnEndFormat.write({ ...end, at }))

test('a stored time is read only if a date can hold it', () => {
  expect(stored(8.64e15)).toEqual(E.right({ ...end, at: 8.64e15 }))
  expect(stored(1e61)).toEqual(E.left('it is damaged'))
  expect(stored(-1e61)).toEqual(E.left('it is damaged'))
})
