/** Durable text by key. A key is any string, such as an agent's id. */
export interface Store {
  readonly keys: () => Promise<readonly string[]>
  /** Resolves to null when nothing is stored under the key. */
  readonly read: (key: string) => Promise<string | null>
  /** Replaces the text whole or not at all. */
  readonly write: (key: string, text: string) => Promise<void>
  readonly remove: (key: string) => Promise<void>
  /** Keeps text that could not be understood where a later write cannot destroy it. */
  readonly setAside: (key: string) => Promise<void>
  /** Deletes what was set aside or left half-written under a key. */
  readonly purge?: (key: string) => Promise<void>
  /** The same under every key, for what was written over `ms` ago. */
  readonly expire?: (ms: number) => Promise<void>
}

/**
 * Takes the right to send under an id. Resolves to true for the first caller only, across
 * processes and restarts, and only once that is durable.
 */
export type Claim = (id: string) => Promise<boolean>

/** Where processes leave what they have learnt about accounts, for each other. */
export interface SharedFolder {
  /** Each process writes only keys that begin with its own name. */
  readonly store: Store
  /** Decides who goes first. Its claims need last only an hour. */
  readonly claim: Claim
  /** Of `a-z`, `0-9` and `-`, and used by no other process, ever. */
  readonly name: string
  /** Calls `changed` within a few seconds of any write. Returns a function that stops that. */
  readonly watch: (changed: () => void) => () => void
  /** One summary for each agent, written by the process that has it open. */
  readonly agents: Store
  /** What one process asks of another, which `watchRequests` tells of as `watch` does. */
  readonly requests: Store
  readonly watchRequests: (changed: () => void) => () => void
  /** Names this process to `isAlive`. */
  readonly process: string
  readonly isAlive: (process: string) => boolean
}
