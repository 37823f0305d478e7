// The part of pi 1.11's extension API that we use. test/hosts/pi/types.test.ts holds it to pi's own.

export interface Model {
  readonly provider: string
  readonly id: string
  readonly api: string
  readonly baseUrl: string
  readonly contextWindow: number
}

export interface Question {
  readonly role: 'user'
  readonly content: string
  readonly timestamp: number
}

export interface Reply {
  readonly stopReason: string
  readonly errorMessage?: string
  readonly content: readonly unknown[]
  readonly usage: unknown
}

export interface Provider {
  readonly auth: { oauth?: { isSubscription?: boolean } }
  streamSimple(model: Model, context: unknown, options?: object): unknown
}

export interface ModelRegistry {
  /** The models that have credentials, which may or may not work. */
  getAvailable(): readonly Model[]
  find(provider: string, id: string): Model | undefined
  hasConfiguredAuth(model: Model): boolean
  isUsingOAuth(model: Model): boolean
  getProvider(id: string): Provider | undefined
  getProviderAuthStatus(provider: string): { readonly source?: string }
  getProviderAuth(provider: string): Promise<{ auth: { apiKey?: string } } | undefined>
  streamSimple(
    model: Model,
    context: { systemPrompt: string; messages: Question[] },
    options: { maxTokens: number; signal: AbortSignal },
  ): { result(): Promise<Reply> }
}

/** What the entry needs of a stored message. The other fields depend on `role`. */
export interface Message {
  readonly role: string
  readonly stopReason?: string
  readonly content?: string | readonly { readonly type: string; readonly text?: string }[]
  readonly usage?: { readonly output: number } | undefined
}

/** One entry of a session. The other fields depend on `type`. */
export interface Entry {
  readonly type: string
  readonly id: string
  readonly parentId: string | null
  readonly timestamp: string
  readonly customType?: string
  readonly data?: unknown
  readonly message?: Message
}

export interface SessionManager {
  getSessionId(): string
  getSessionName(): string | undefined
  getSessionFile(): string | undefined
  getLeafEntry(): Entry | undefined
  getEntry(id: string): Entry | undefined
  getEntries(): readonly Entry[]
}

export type Level = 'info' | 'warning' | 'error'

/** Every member throws once the session has been replaced. */
export interface Context {
  readonly mode: 'tui' | 'rpc' | 'json' | 'print'
  readonly hasUI: boolean
  readonly cwd: string
  readonly model: Model | undefined
  readonly signal: AbortSignal | undefined
  readonly sessionManager: SessionManager
  readonly modelRegistry: ModelRegistry
  readonly ui: {
    notify(text: string, level: Level): void
    select(title: string, options: string[]): Promise<string | undefined>
    custom(
      open: (
        screen: unknown,
        theme: Theme,
        keys: Keys,
        done: (result: string | undefined) => void,
      ) => Dialog,
    ): Promise<string | undefined>
    setStatus(key: string, text: string | undefined): void
    getEditorText(): string
    /** Hears raw input before the editor does. Returns how to stop. */
    onTerminalInput(listener: (data: string) => undefined): () => void
  }
  isIdle(): boolean
  isProjectTrusted(): boolean
  hasPendingMessages(): boolean
  getContextUsage(): { readonly tokens: number | null } | undefined
  abort(): void
}

export interface CommandContext extends Context {
  waitForIdle(): Promise<void>
}

export interface Boundary {
  readonly entries: readonly unknown[]
  readonly continue: boolean
}

export interface Events {
  readonly session_start: { readonly reason: 'startup' | 'reload' | 'new' | 'resume' | 'fork' }
  readonly session_shutdown: { readonly reason: 'quit' | 'reload' | 'new' | 'resume' | 'fork' }
  readonly session_before_tree: unknown
  readonly session_tree: unknown
  readonly session_before_compact: { readonly reason: 'manual' | 'threshold' | 'overflow' }
  readonly session_compact: unknown
  readonly session_compact_failed: { readonly reason: string; readonly errorMessage?: string }
  readonly input: { readonly source: 'interactive' | 'rpc' | 'extension' }
  readonly ui_prompt_start: unknown
  readonly ui_prompt_end: unknown
  readonly model_select: { readonly model: Model }
  readonly before_agent_start: { readonly messageType: 'user' | 'custom' }
  readonly agent_start: unknown
  readonly turn_start: unknown
  readonly tool_execution_end: { readonly result: unknown }
  readonly turn_end: unknown
  readonly cache_warming_decision: unknown
  readonly after_provider_response: {
    readonly status: number
    readonly headers: Readonly<Record<string, string>>
  }
  readonly provider_stream_event: { readonly data: unknown }
  readonly message_end: { readonly message: unknown }
  readonly agent_before_settle: Boundary
  readonly agent_settled: { readonly aborted: boolean }
}

export type Handler<Name extends keyof Events> = (event: Events[Name], ctx: Context) => unknown

export interface Theme {
  fg(colour: 'muted' | 'accent', text: string): string
}

export interface Component {
  render(width: number): readonly string[]
  invalidate(): void
}

export interface Dialog extends Component {
  render(width: number): string[]
  handleInput(data: string): void
}

/** The user's key bindings. */
export interface Keys {
  matches(
    data: string,
    action: `tui.select.${'up' | 'down' | 'confirm' | 'cancel'}` | 'tui.editor.deleteCharBackward',
  ): boolean
}

export interface Completion {
  readonly value: string
  readonly label: string
}

export interface Command {
  readonly description: string
  readonly getArgumentCompletions?: (prefix: string) => Completion[]
  readonly handler: (args: string, ctx: CommandContext) => Promise<void>
}

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: Handler<Name>): void
  registerCommand(name: string, command: Command): void
  registerEntryRenderer(
    type: string,
    draw: (entry: Entry, options: unknown, theme: Theme) => Component,
  ): void
  getSettings(): Readonly<Record<string, unknown>>
  /** Resolves to false without credentials. */
  setModel(model: Model): Promise<boolean>
  getThinkingLevel(): string
  /** Takes the nearest level that the model has. */
  setThinkingLevel(level: string): void
  appendEntry(type: string, data: unknown): void
  appendUsage(record: { kind: string; provider: string; model: string; usage: unknown }): void
  sendMessage(
    message: { customType: string; content: string; display: boolean },
    options: { triggerTurn: boolean },
  ): void
  sendUserMessage(text: string, options: { deliverAs: 'followUp' }): void
}
