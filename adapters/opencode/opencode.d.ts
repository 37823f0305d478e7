// The part of OpenCode's plugin API that is used. Its own type packages install 500 MB.

declare namespace OpenCode {
  type Model = { providerID: string; id: string; variant?: string | undefined }
  type Listed = Model & { limit: { context: number }; enabled?: boolean; variants?: object }
  type Session = { parentID?: string; title?: string; agent?: string; model?: Model }
  type Text = { type: string; text?: string; synthetic?: boolean }
  type Tokens = { input: number; output: number; cache: { read: number; write: number } }
  type Info = {
    /** 1.x has `role`, and 2.x `type`. */
    role?: string
    type?: string
    time: { created: number; completed?: number }
    tokens?: Tokens
  }
  type Message = { info: Info; parts: Text[] } | (Info & { text?: string })
  type In<Rest = unknown> = { sessionID: string } & Rest

  namespace V1 {
    type Model = { providerID: string; modelID: string; variant?: string | undefined }
    type Call<Data> = (request: object) => Promise<{ data: Data }>
    type Status = { type: 'busy' | 'idle' } | { type: 'retry'; message: string; next: number }
    type Event =
      | { type: 'session.status'; properties: In<{ status: Status }> }
      | { type: 'message.part.updated'; properties: { part: In<{ type: string }> } }
      | { type: 'session.deleted'; properties: { info: { id: string } } }
      | { type: `${'permission' | 'question'}.${'asked' | 'replied'}`; properties: In }
    interface Input {
      directory: string
      client: {
        session: Record<'abort' | 'delete' | 'promptAsync', Call<unknown>> & {
          get: Call<Session>
          create: Call<{ id: string }>
          messages: Call<Message[]>
          prompt: Call<{ info: { error?: { name: string } }; parts: Text[] }>
        }
        config: { providers: Call<{ providers: { models: Record<string, Listed> }[] }> }
        tui: { showToast: Call<unknown> }
      }
    }
    interface Hooks {
      config: (config: { command?: Record<string, object> }) => void
      event: (input: { event: Event }) => Promise<unknown>
      'chat.message': (input: In, output: { message: { model: Model }; parts: Text[] }) => unknown
      'command.execute.before': (input: In<{ command: string; arguments: string }>) => unknown
      dispose: () => Promise<void>
    }
    interface Terminal {
      slots: { register: (plugin: { slots: Record<string, Slot> }) => void }
      keymap: { registerLayer: (layer: object) => void }
      ui: { dialog: { open: boolean } }
      state: { session: { get: (id: string) => { id: string; directory: string } | undefined } }
      client: { session: { command: Call<unknown> } }
    }
    type Slot = (context: unknown, props: { session_id: string }) => unknown
  }

  namespace V2 {
    type Fault = { message: string; status?: number; response?: { body?: string } }
    type Event = { type: string; data: Partial<In<{ error: Fault; reason: string; model: Model }>> }
    type Decision = { retry: false } | { retry: true; delay: number }
    type Command = (input: In<{ prompt: { text: string } }>) => Promise<unknown>
    interface Hooks {
      prompt: In<{ prompt: { text: string } }>
      'model.request': In<{ kind: string; model: Model }>
      'http.response': In<{ kind: string; model: Model; response: Response }>
      retry: In<{ model: Model; error: Fault; attempt: number; decision: Decision }>
    }
    interface Context {
      location: { directory: string }
      session: Record<'prompt' | 'switchModel' | 'interrupt', (input: object) => Promise<void>> & {
        get: (input: In) => Promise<Session & { location: { directory: string } }>
        context: (input: In) => Promise<Message[]>
        hook: <Name extends keyof Hooks>(name: Name, run: (e: Hooks[Name]) => unknown) => unknown
      }
      event: { subscribe: (options: { signal: AbortSignal }) => AsyncIterable<Event> }
      model: { list: () => Promise<{ data: Listed[] }> }
      command: { transform: (edit: (all: { add: (command: object) => void }) => void) => unknown }
      rpc: { register: (api: object, handlers: object) => Promise<{ events: { emit: Emit } }> }
      experimental: { generate: { text: (...args: object[]) => Promise<{ text: string }> } }
    }
    type Emit = (name: string, data: object) => Promise<void>
    interface Terminal {
      data: {
        listen: (hear: (event: { details: { type: string; data: object } }) => void) => void
        session: { get: (id: string) => { location: { directory: string } } | undefined }
      }
      ui: {
        toast: { show: (toast: object) => void }
        slot: (claim: { append: string; render: (props: In) => unknown }) => void
      }
    }
  }
}

declare module 'solid-js' {
  export function createSignal<A>(value: A): [() => A, (value: A) => void]
  export function onCleanup(run: () => void): void
}

declare module '@opentui/solid' {
  export function createElement(tag: string): object
  export function insert(parent: object, content: () => string): void
}
