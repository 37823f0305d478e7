import type { Item, Turn, Usage } from '../../../core/public.ts'
import type { Env } from '../settings.ts'
import type { CommandLine, Syntax } from './command-line.ts'

/** Where and when a headless run starts. */
export interface RunContext {
  /** The CLI's name on the PATH, or its path. */
  readonly program: string
  readonly env: Env
  readonly cwd: string
  readonly zone: string
  /** In epoch milliseconds. */
  readonly startedAt: number
}

/** How a session ends, by the CLI's own record of it. */
export interface SessionEnd {
  readonly turn: Turn
  /** When the model last completed a response, if it has since the last prompt. */
  readonly repliedAt: number | undefined
  readonly usage?: Usage
  /** The user has put the session away. */
  readonly archived?: boolean
}

/** The last exchanges of a session, and the file that holds all of them. */
export interface SessionHistory {
  readonly items: readonly Item[]
  readonly title: string | undefined
  readonly file: string
}

/** Hears from a running CLI between its requests. */
export interface StepListener {
  readonly replied: (usage: Usage) => Promise<void>
  /** Asked when the tools have finished. False ends the launch before its next request. */
  readonly mayGoOn: () => Promise<boolean>
}

/** What makes one launch report to a `StepListener`. */
export interface StepGate {
  /** All of the launch's arguments. */
  readonly args: readonly string[]
  /** Must be given standard output, if it is set. */
  readonly onOutput?: (chunk: Buffer) => void
  /** If it is set, it gives the single result that standard output would have been. */
  readonly printed?: () => string
  /** For `runProcess`. */
  readonly ifOrphaned: readonly string[]
  readonly close: () => Promise<void>
}

/** A headless command whose session can be found, read and continued. */
export interface ResumableRun {
  /** For the first launch: the user's own, and any that name the session. */
  readonly args: readonly string[]
  /** Standard output is one document, so only the last launch's may be shown. */
  readonly singleResult: boolean
  /** Reading the session starts a process. */
  readonly slowToRead?: boolean
  /** The stream at whose start the CLI names its session, if that is needed. */
  readonly announcedOn: 'stdout' | 'stderr' | undefined
  /** The session's id, given the start of that stream. Undefined unless it is certain. */
  readonly session: (opening: string) => Promise<string | undefined>
  readonly endOf: (session: string) => Promise<SessionEnd | undefined>
  readonly history?: (session: string, exchanges: number) => Promise<SessionHistory | undefined>
  /** For a CLI that can be made to ask before each request. `ifPaid`: it must not miss a paid reply. */
  readonly gate?: (
    args: readonly string[],
    listener: StepListener,
    ifPaid: boolean,
  ) => Promise<StepGate>
  /** For one that records its usage instead: calls `changed` at each record, until `signal` aborts. */
  readonly watch?: (session: string, changed: () => void, signal: AbortSignal) => Promise<void>
  /** While the CLI runs: the failed turn that it is waiting to retry by itself, if any. */
  readonly ownWait?: (session: string) => Promise<Turn | undefined>
  /**
   * Options to put after `resumeArgs`, which hold a resume to what is left of the user's bounds on
   * turns or spending. A string says why a bound rules out resuming.
   */
  readonly boundsLeft: (session: string) => Promise<readonly string[] | string>
  /** Stops work that can outlive an interrupted CLI. */
  readonly halt?: (session: string) => Promise<void>
  /** These continue the session with the original options, and a prompt on standard input. */
  readonly resumeArgs: (session: string) => readonly string[]
}

/** The CLI's transcripts, which have the exact reset that its output may lack. */
export interface Recorded extends Required<Pick<ResumableRun, 'endOf' | 'history'>> {
  readonly fileOf: (session: string) => Promise<string | null>
}

/** What is known about one CLI's headless mode. */
export interface HeadlessDriver {
  readonly syntax: Syntax
  /** Text in the command line of a service that the CLI starts, and shares between its runs. */
  readonly service?: string
  readonly isHeadless: (line: CommandLine) => boolean
  /** The model that options or settings choose, in their own words. */
  readonly model: (line: CommandLine, context: RunContext) => Promise<string | undefined>
  /** Options, and why each rules out resuming. */
  readonly obstacles: Readonly<Record<string, string>>
  /** A string says why this command line cannot be resumed. */
  readonly plan: (
    line: CommandLine,
    context: RunContext,
    recorded: Recorded,
  ) => ResumableRun | string
}
