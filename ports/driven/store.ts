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
}
