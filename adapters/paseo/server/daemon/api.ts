// What we call in the daemon. Replies are `unknown`, because Paseo adds fields and variants often.
import type { Rpc, Settings, Subscription } from '@getpaseo/plugin'

interface AgentHandle {
  refresh(): Promise<unknown>
  send(text: string, options: { messageId: string; activeTurnBehavior?: 'queue' }): Promise<void>
  readonly timeline: {
    refetch(options: { direction: 'tail'; limit: number; wholeTurns: boolean }): Promise<unknown>
    append(row: Row & { type: 'plugin'; id: string }): Promise<unknown>
  }
}

export interface Row {
  readonly kind: string
  readonly version: number
  readonly data: unknown
}

export interface ListOptions {
  readonly filter: {
    includeBackground: boolean
    includeArchived?: true
    labels?: Labels
    statuses?: readonly string[]
  }
  readonly page: { limit: number; cursor?: string }
  readonly subscribe?: object
}

export interface Listing {
  readonly entries: unknown
  readonly pageInfo: unknown
  readonly subscription?: {
    subscribe(observer: { snapshot(page: unknown): void; update(message: unknown): void }): unknown
    release(): Promise<void>
  }
}

export type Labels = Readonly<Record<string, string>>

export interface NewAgent {
  readonly config: { provider: string; modeId?: string; thinkingOptionId?: string }
  readonly prompt: string
  readonly title: string
  readonly labels: Labels
  readonly idempotencyKey: string
  /** Hears of each step of the creation. */
  readonly onEvent: (snapshot: unknown) => void
}

export interface Paseo {
  readonly agents: { ref(id: string): AgentHandle; list(options: ListOptions): Promise<Listing> }
  readonly workspaces: {
    ref(id: string): { agents: { create(agent: NewAgent): Promise<{ id: string }> } }
  }
  readonly providers: {
    waitForReady(options: { cwd?: string; timeoutMs: number }): Promise<unknown>
    snapshot(options: { cwd?: string }): Promise<unknown>
    listModels(provider: string, options: { cwd: string }): Promise<unknown>
    listModes(provider: string, options: { cwd: string }): Promise<unknown>
    listUsage(): Promise<unknown>
  }
  readonly config: { get(): Promise<unknown> }
}

export type HookName = 'agent.turn.before' | 'agent.turn.after' | 'agent.archive.after'

interface Context {
  readonly paseo: Paseo
}

export interface Stream<Event> {
  readonly push: (event: Event) => Promise<void>
  readonly signal: AbortSignal
}

export type SettingsState<Values> =
  | { readonly status: 'ready'; readonly values: Values }
  | { readonly status: 'invalid'; readonly error: string }

export interface Push {
  readonly title: string
  readonly body: string
  /** Paseo drops a second push under the same key for a minute. */
  readonly key: string
  readonly open: { readonly type: 'agent'; readonly agentId: string }
}

export interface Server {
  /** From Paseo 0.18. */
  readonly notifications?: { send(push: Push): Promise<unknown> }
  addHook(name: HookName, hook: (event: unknown, context: Context) => Promise<void>): () => void
  handle<Input, Output>(
    rpc: Rpc<Input, Output>,
    handler: (input: Input, context: Context) => Output | Promise<Output>,
  ): void
  handle<Input, Event>(
    subscription: Subscription<Input, Event>,
    handler: (input: Input, context: Context & Stream<Event>) => undefined,
  ): void
  registerSettings<Values>(settings: Settings<Values>): {
    read(): Promise<SettingsState<Values>>
    subscribe(listener: (state: SettingsState<Values>) => void): () => void
  }
}
