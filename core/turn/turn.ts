import type { Evidence } from '../stop/stop.ts'

/** One entry of an agent's to-do list. */
export interface Todo {
  readonly text: string
  readonly status: 'pending' | 'in-progress' | 'completed'
}

/** One thing in a conversation. Tool output and reasoning have no field, so they cannot leak. */
export type Item =
  | { readonly kind: 'user' | 'assistant' | 'error'; readonly text: string }
  | {
      readonly kind: 'tool'
      readonly name: string
      readonly status: 'running' | 'completed' | 'failed' | 'cancelled'
      /** The files that the call wrote. */
      readonly files?: readonly string[]
      /** The call puts a question or a plan to the user. */
      readonly asks?: boolean
    }
  | { readonly kind: 'todos'; readonly todos: readonly Todo[] }
  | { readonly kind: 'thought' | 'compaction' }

/** What a host reported about a failed request. */
export type Failure = Pick<Evidence, 'text' | 'status' | 'headers' | 'payload' | 'resetAt'>

/** What the host itself recorded about the end of a turn. */
export type Outcome =
  | { readonly kind: 'failed'; readonly failure: Failure }
  | {
      /**
       * `truncated`: the reply ran into the output limit. `open`: the turn began and never ended.
       * `unknown`: the host kept no record either way.
       */
      readonly kind: 'completed' | 'cancelled' | 'truncated' | 'open' | 'unknown'
    }

/** An agent's latest turn, in the same terms for every host. */
export interface Turn {
  /** Oldest first, from the user's message on. The tail of a long turn is enough. */
  readonly items: readonly Item[]
  readonly outcome: Outcome
  /** A permission request or a question is waiting for the user's answer. */
  readonly awaitingUser?: boolean
  /** The host knows that a model wrote the last reply, which is then no notice however it reads. */
  readonly modelReplied?: boolean
  /** Whether a model completed a response in this turn, where the host knows better than the items. */
  readonly progressed?: boolean | undefined
  /** When the agent's own process means to try again, in epoch milliseconds. */
  readonly retryAt?: number | undefined
  /** When the last item was emitted, in epoch milliseconds. */
  readonly endedAt: number
  /** The IANA zone for wall times that name none. */
  readonly zone: string
  readonly provider?: string | undefined
}
