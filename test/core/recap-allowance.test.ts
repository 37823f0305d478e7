// The machine's daily allowance of automatic model recaps.
import { expect, test } from 'vitest'
import { withFacts } from '../../core/quota/ledger.ts'
import { freePlace } from '../../core/recap/allowance.ts'
import { DAY, HOUR } from '../../core/time/units.ts'

const take = (ledger, now) => withFacts(ledger, [freePlace(ledger, 2, now).fact])

test('a place is free again exactly a day after it was taken', () => {
  const ledger = take(take({}, 0), HOUR)
  expect(freePlace(ledger, 2, DAY - 1)).toBeNull()
  expect(freePlace(ledger, 2, DAY).fact.route).toEqual(freePlace({}, 2, 0).fact.route)
})

test('places have the names that other releases look for in the shared folder', () => {
  expect(freePlace(take({}, 0), 2, HOUR)).toEqual({
    fact: { kind: 'recapped', route: { account: 'recaps', provider: '', model: '1' }, at: HOUR },
    claim: `recap 1 ${-DAY}`,
  })
})
