import { classifyStop, type Evidence, type Stop } from '../../core/index.ts'

/** A Tuesday, at noon in UTC. */
export const NOON = Date.parse('2026-03-10T12:00:00Z')

/** Classifies an error seen at `NOON` by a user in UTC, unless told otherwise. */
export const read = (text: string, more: Partial<Evidence> = {}): Stop | null =>
  classifyStop({ channel: 'error', text, observedAt: NOON, zone: 'UTC', ...more })
