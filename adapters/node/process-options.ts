import type { ChildProcess } from 'node:child_process'
import type { Writable } from 'node:stream'

/** Where and how a program runs. */
export interface ProcessOptions {
  readonly cwd?: string | undefined
  /** All of its environment. Undefined unsets a variable. By default, this process's. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined
  /** All of its standard input. */
  readonly input?: string | undefined
  /** Keeps its input open until its output so far passes this test. For `captureProcess`. */
  readonly until?: ((stdout: string) => boolean) | undefined
  /** Interrupts the program. After at most five seconds, it and its descendants are killed. */
  readonly signal?: AbortSignal | undefined
  /** Text in the command line of a descendant that others share, which is left running. */
  readonly spare?: string | undefined
  /** A program and its arguments, to run afterwards if this process dies while the first runs. Not on Windows. */
  readonly ifOrphaned?: readonly string[] | undefined
}

/** What becomes of one of a program's output streams. */
export interface OutputRoute {
  /** Gets a copy, at its own pace. If it fails, standard output is closed, and errors are dropped. */
  readonly to?: Writable | undefined
  readonly onData?: ((chunk: Buffer) => void) | undefined
}

/** A stream that is not named here, or by `input`, is inherited. */
export interface RunProcessOptions extends ProcessOptions {
  readonly stdout?: OutputRoute | undefined
  readonly stderr?: OutputRoute | undefined
}

/** All that a program printed. */
export interface ProcessOutput {
  /** As a shell would report it. */
  readonly code: number
  readonly stdout: string
  readonly stderr: string
}

/** How one kind of system starts a program, and ends it. */
export type Start = (
  program: string,
  args: readonly string[],
  options: RunProcessOptions,
  stdio: ('inherit' | 'pipe')[],
) => {
  readonly child: ChildProcess
  /** Ends the program, or what is left of its group. */
  readonly stop: () => Promise<void>
  /** Leaves running whatever the program left, unless it is being stopped. */
  readonly release: () => Promise<void>
}
