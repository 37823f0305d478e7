/** What a host knows about the message that ended a turn. */
export interface Evidence {
  /** A reported failure, or the agent's last message. */
  readonly channel: 'error' | 'assistant'
  readonly text: string
  /** The HTTP status of the failed request. */
  readonly status?: number | undefined
  readonly headers?: Readonly<Record<string, string>> | undefined
  /** A structured error, where the host has one. */
  readonly payload?: unknown
  /** When the host knows that it can ask again, in epoch milliseconds. It outranks the rest. */
  readonly resetAt?: number | undefined
  readonly provider?: string | undefined
  /** When the message was emitted, in epoch milliseconds. Never "now". */
  readonly observedAt: number
  /** The IANA zone for wall times that name none. */
  readonly zone: string
}

/** When the provider says that it will serve again. */
export interface Reset {
  /** Epoch milliseconds, as stated, with no margin. */
  readonly at: number
  /** Which part of the evidence stated it. */
  readonly source: 'header' | 'payload' | 'text'
  /** `second` or finer; `approximate` for "~N min"; `coarse` for whole minutes, hours or days. */
  readonly precision: 'second' | 'approximate' | 'coarse'
}

/** Why a provider refused to go on. */
export interface Stop {
  /** Waiting can mend only a `limit` or a `transient` fault. */
  readonly kind: 'limit' | 'transient' | 'billing' | 'auth' | 'context' | 'other'
  /** The name of the rule that decided the kind. */
  readonly rule: string
  /** Null when no time was stated, and on every kind but `limit` and `transient`. */
  readonly reset: Reset | null
  /**
   * The allowance that ran out, in words that fit before " limit": `5-hour`, `weekly Opus`,
   * `per-minute`. Only on a `limit`, and absent when not known.
   */
  readonly window?: string
}
