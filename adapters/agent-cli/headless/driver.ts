import type { Turn } from '../../../core/index.ts'
import type { CommandLine, Syntax } from './command-line.ts'

/** Where and when a headless run starts. */
export interface RunContext {
  /** The CLI's name on the PATH, or its path. */
  readonly program: string
  readonly env: Readonly<Record<string, string | undefined>>
  readonly cwd: string
  readonly zone: string
  /** In epoch milliseconds. */
  readonly startedAt: number
}

/** How a session ends, by the CLI's own record of it. */
export interface SessionEnd {
  readonly turn: Turn
  /** The model completed a response after the last prompt. */
  readonly progressed: boolean
}

/** A headless command whose session can be found, read and continued. */
export interface ResumableRun {
  /** For the first launch: the user's own, and any that name the session. */
  readonly args: readonly string[]
  /** Standard output is one document, so only the last launch's may be shown. */
  readonly singleResult: boolean
  /** Exit code 0 may mean that a limit made the CLI wrap up, which only `endOf` shows. */
  readonly wrapsUp?: boolean
  /** The stream at whose start the CLI names its session, if that is needed. */
  readonly announcedOn: 'stdout' | 'stderr' | undefined
  /** The session's id, given the start of that stream. Undefined unless it is certain. */
  readonly session: (opening: string) => Promise<string | undefined>
  readonly endOf: (session: string) => Promise<SessionEnd | undefined>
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
export interface Recorded {
  readonly fileOf: (session: string) => Promise<string | null>
  readonly endOf: ResumableRun['endOf']
}

/** What is known about one CLI's headless mode. */
export interface HeadlessDriver {
  readonly syntax: Syntax
  /** Text in the command line of a service that the CLI starts, and shares between its runs. */
  readonly service?: string
  readonly isHeadless: (line: CommandLine) => boolean
  /** Options, and why each rules out resuming. */
  readonly obstacles: Readonly<Record<string, string>>
  /** A string says why this command line cannot be resumed. */
  readonly plan: (
    line: CommandLine,
    context: RunContext,
    recorded: Recorded,
  ) => ResumableRun | string
}
