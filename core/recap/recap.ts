import * as t from 'io-ts'
import { Finite, guarded, nullable, oneOf } from '../data/codecs.ts'
import { storedFormat, type Format } from '../data/format.ts'
import { DAY } from '../time/units.ts'
import type { Absence } from './away.ts'
import type { RecapModel } from './models.ts'
import { isSetbackKind, type Setback } from './setback.ts'
import { WORK_STATES, type WorkState } from './state.ts'

const KEPT = 5
export const RECAP_RETENTION = 30 * DAY

/** What a recap says. Each part is one line of plain text. */
export interface Gist {
  readonly summary: string
  /** The step that was agreed or asked about, if there is one. */
  readonly next: string | null
}

/** Why a recap was written without trying a model. */
export type Unasked = 'by-request' | 'daily-limit' | 'unwatched'

/** Where an agent stood at one moment. */
export interface Recap extends Gist {
  /** When it was written, in epoch milliseconds. */
  readonly at: number
  /** The id of the last turn that had ended, if one was reported. */
  readonly turn: string | null
  /** What happened while the user was away, in the host's zone. No model writes this. */
  readonly away: string | null
  /** What `away` was worded from, for `awayText`: the stops, and the state of the work after them. */
  readonly absences?: readonly Absence[]
  readonly state?: WorkState
  /** On a local recap, why no model was asked although one may be allowed. */
  readonly unasked?: Unasked
  /** The model that wrote it. Null marks a local recap. */
  readonly writer: RecapModel | null
  /** The allowed models that came first and did not write it. */
  readonly setbacks: readonly Setback[]
  /** On a local recap, the model that only the fallback switch kept from writing it. */
  readonly heldBack: RecapModel | null
}

/** Asking again while no model answers must not push out the recaps that one wrote. */
const repeats = (newer: Recap | undefined, { writer, turn, summary }: Recap): boolean =>
  writer === null && newer?.writer === null && newer.turn === turn && newer.summary === summary

/** Of recaps listed newest first, the five latest that are under 30 days old. */
export const keptRecaps = (recaps: readonly Recap[], now: number): readonly Recap[] =>
  recaps
    .filter(
      (recap, index) => now - recap.at < RECAP_RETENTION && !repeats(recaps[index - 1], recap),
    )
    .slice(0, KEPT)

const Model = t.type({ provider: t.string, model: t.string })

const StoredSetback = t.type({
  model: Model,
  kind: guarded('setback', isSetbackKind),
  detail: t.string,
  at: Finite,
})

const StoredAbsence = t.intersection([
  t.type({
    stoppedAt: Finite,
    cause: oneOf('limit', 'transient', 'billing', 'auth', 'context', 'other', 'cut-off', 'silent'),
    wentOnAt: Finite,
  }),
  t.partial({
    handedTo: t.union([t.string, t.undefined]),
    returned: t.union([t.type({ to: t.string, at: Finite }), t.undefined]),
  }),
])

const StoredState = t.type({
  kind: oneOf(...WORK_STATES),
  since: nullable(Finite),
  cause: t.string,
  until: nullable(Finite),
})

const StoredRecap = t.intersection([
  t.type({
    summary: t.string,
    next: nullable(t.string),
    at: Finite,
    turn: nullable(t.string),
    away: nullable(t.string),
    writer: nullable(Model),
    setbacks: t.readonlyArray(StoredSetback),
    heldBack: nullable(Model),
  }),
  t.partial({
    absences: t.readonlyArray(StoredAbsence),
    state: StoredState,
    unasked: oneOf('by-request', 'daily-limit', 'unwatched'),
  }),
])

/** What a restart must not lose of one agent's recaps. */
export interface SavedRecaps {
  /** Newest first. */
  readonly recaps: readonly Recap[]
  /** Finished turns since the latest recap. */
  readonly sinceRecap: number
  /** The stops that were overcome since the user last wrote, oldest first. */
  readonly away: readonly Absence[]
  /** When a model was last asked for an automatic recap. */
  readonly countedAt?: number | undefined
}

/** How one agent's recaps are stored. Version 1 was the list alone. */
export const recapsFormat: Format<SavedRecaps> = storedFormat(
  2,
  t.intersection([
    t.type({
      recaps: t.readonlyArray(StoredRecap),
      sinceRecap: Finite,
      away: t.readonlyArray(StoredAbsence),
    }),
    t.partial({ countedAt: t.union([Finite, t.undefined]) }),
  ]),
  (recaps) => ({ recaps, sinceRecap: 0, away: [] }),
)
