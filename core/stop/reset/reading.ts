import type { Reset } from '../stop.ts'

/** One statement of when the provider will serve again. */
export interface Reading {
  readonly at: number
  /** How far the statement may have been rounded, in milliseconds. */
  readonly grain: number
  readonly source: Reset['source']
  /** Hedged, as in "~42 min". */
  readonly isApproximate?: boolean
}
