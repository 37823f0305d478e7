import * as t from 'io-ts'
import { Finite, nullable, oneOf } from '../data/codecs.ts'
import { storedFormat, type Format } from '../data/format.ts'
import { reset, route } from '../resume/format.ts'
import type { QuotaFact } from './ledger.ts'

/** What one process has put in the shared folder. */
export interface SharedRecord {
  /** When it was written, in epoch milliseconds. */
  readonly at: number
  readonly facts: readonly QuotaFact[]
}

const window = t.type({
  minutes: nullable(Finite),
  models: t.string,
  usedPercent: Finite,
  resetsAt: nullable(Finite),
})

const retryAt = nullable(Finite)

const fact = t.intersection([
  t.type({ route, at: Finite }),
  t.union([
    t.intersection([
      t.type({ kind: t.literal('usage'), windows: t.readonlyArray(window), paid: t.boolean }),
      t.partial({ since: Finite }),
    ]),
    t.type({ kind: t.literal('limited'), reset, window: nullable(t.string) }),
    t.type({ kind: t.literal('refused'), agent: t.string, since: Finite, retryAt }),
    t.type({ kind: t.literal('failed'), cause: t.string, detail: t.string, retryAt }),
    t.type({ kind: t.literal('sent'), agent: t.string, first: t.boolean }),
    t.type({ kind: t.literal('notified'), about: Finite }),
    t.type({ kind: t.literal('warned'), window, level: Finite }),
    t.type({ kind: oneOf('served', 'left', 'tried-early', 'measured', 'recapped') }),
  ]),
])

/** How a process's record is stored. */
export const sharedFormat: Format<SharedRecord> = storedFormat(
  1,
  t.type({ at: Finite, facts: t.readonlyArray(fact) }),
)
