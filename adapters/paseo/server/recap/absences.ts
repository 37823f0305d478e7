import { absenceOf, type Absence, type ResumeState } from '../../../../core/index.ts'
import { systemClock as clock } from '../../../node/index.ts'
import type { Roster } from '../daemon/roster.ts'

/** More than can happen between two messages from the user. */
const MOST_KEPT = 50

/** The stops that each agent's work has got past. */
export interface Absences {
  readonly of: (id: string) => readonly Absence[]
  readonly changed: (state: ResumeState) => void
  readonly handedOver: (source: ResumeState, heir: string, provider: string) => void
}

export const createAbsences = (roster: Roster): Absences => {
  const known = new Map<string, readonly Absence[]>()
  const sending = new Set<string>()

  const of: Absences['of'] = (id) => known.get(id) ?? []
  const add = (id: string, absence: Absence | null): void => {
    if (absence) known.set(id, [...of(id), absence].slice(-MOST_KEPT))
  }

  roster.listen((id, agent) => agent ?? known.delete(id))
  return {
    of,
    changed: (state) => {
      // A resumed state that was only loaded from disk does not say when it went on.
      if (sending.delete(state.agent)) add(state.agent, absenceOf(state, clock.now()))
      if (state.phase.kind === 'sending') sending.add(state.agent)
    },
    handedOver: (source, heir, provider) => {
      for (const id of [source.agent, heir]) add(id, absenceOf(source, clock.now(), provider))
    },
  }
}
