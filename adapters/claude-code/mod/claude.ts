// The part of Claude Code's API for mods that we use, as of 2.1.358. No package holds its types.
import type { RateLimit, Saved, Snapshot } from '../link.ts'

type Child = { readonly token: unknown }
type StateKey = { readonly plugin: string; readonly key: string }

/** `$`. Claude Code finds a mod's calls by reading its source, so each must be spelt out whole. */
export interface Claude {
  readonly plugin: { readonly root: string }
  readonly env: { readonly get: (name: string) => Promise<string | undefined> }
  readonly fs: { readonly read: (file: string) => Promise<string> }
  readonly clock: { readonly after: (ms: number, run: () => void) => { cancel: () => void } }
  readonly command: { readonly register: (command: object) => Promise<unknown> }
  readonly prompt: { readonly submit: (prompt: { text: string }) => Promise<{ drop?: string }> }
  readonly turn: { readonly abort: (turn: { turnId: string }) => Promise<void> }
  readonly ui: { readonly log: (text: string) => void; readonly status: (text?: string) => void }
  readonly state: {
    readonly get: (key: StateKey) => Promise<{ value?: Saved | null }>
    readonly set: (
      key: StateKey,
      value: Saved | null,
      how?: { lasts: 'transcript' },
    ) => Promise<void>
  }
  readonly session: Readonly<Record<'id' | 'root' | 'model', () => Promise<string>>> & {
    readonly turns: () => Promise<number>
    readonly usage: () => Promise<{ rateLimits: readonly RateLimit[] }>
    readonly info: () => Promise<{ transcriptPath: string; state?: Pick<Snapshot, 'status'> }>
  }
  readonly process: {
    readonly open: (command: { argv: readonly string[] }) => Promise<Child>
    readonly send: (input: Child & { text: string }) => Promise<void>
    readonly end: (child: Child) => Promise<void>
    readonly read: (child: Child) => Promise<{ stream: string; text: string } | { exit: unknown }>
  }
}

/** `agentId` marks a subagent's. */
type InTurn = { readonly turnId: string; readonly agentId?: string }

interface Events {
  'session.start': { readonly isInteractive: boolean }
  'session.end': object
  'session.load': object
  'session.state': { readonly status: string; readonly waitingFor?: string }
  'session.append': {
    readonly agentId?: string
    readonly message: { readonly content: readonly { readonly text?: string }[] }
  }
  'prompt.submit': { readonly text: string; readonly origin: { readonly kind: string } }
  'turn.start': InTurn & { readonly text: string }
  'turn.complete': InTurn & { readonly reason: string }
  'command.run': { readonly args: string }
  'classic.Notification': { readonly notification_type: string }
}

type Hook<E> = ($: Claude, event: E, next: (event: E) => Promise<object>) => Promise<object>

type Step = InTurn & { readonly index: number }
type Response = AsyncGenerator<unknown, { readonly stopReason: string | null }>

export interface On {
  (name: 'turn.step', hook: ($: Claude, e: Step, next: (e: Step) => Response) => Response): void
  <Name extends keyof Events>(name: Name, hook: Hook<Events[Name]>): void
  <Name extends keyof Events>(name: Name, only: object, hook: Hook<Events[Name]>): void
}
