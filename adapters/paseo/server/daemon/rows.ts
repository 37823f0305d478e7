import { randomUUID } from 'node:crypto'
import type { Paseo, Row } from './api.ts'
import { detach } from './calls.ts'
import type { Roster } from './roster.ts'

const MOST_HELD = 20

/** Adds rows to timelines. A closed agent's rows are held until it opens, so that none wakes it. */
export const rowWriter = (paseo: () => Paseo, roster: Roster): ((id: string, row: Row) => void) => {
  const held = new Map<string, readonly Row[]>()

  const flush = (id: string): void => {
    const status = roster.get(id)?.status
    if (status !== 'idle' && status !== 'running') return
    for (const row of held.get(id) ?? [])
      detach(
        paseo()
          .agents.ref(id)
          .timeline.append({ type: 'plugin', id: randomUUID(), ...row }),
      )
    held.delete(id)
  }

  roster.listen((id, agent) => (agent ? flush(id) : held.delete(id)))
  return (id, row) => {
    held.set(id, [...(held.get(id) ?? []), row].slice(-MOST_HELD))
    flush(id)
  }
}
