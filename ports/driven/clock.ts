/** The wall clock, and timers. */
export interface Clock {
  /** Epoch milliseconds. */
  readonly now: () => number
  /** The user's IANA zone. */
  readonly zone: () => string
  /** Calls `wake` once after `ms`. Returns a function that cancels the call. */
  readonly after: (ms: number, wake: () => void) => () => void
}
