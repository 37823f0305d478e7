import type { CompletionFailure, Failure } from '../../../core/public.ts'
import type { CompletionResult } from '../../../ports/public.ts'
import type { ProcessOptions, ProcessOutput } from '../../node/index.ts'
import type { User } from '../settings.ts'

/** `env` is added to the job's. `signal` takes the place of the job's, for work that must outlast it. */
type RunOptions = Pick<ProcessOptions, 'env' | 'input' | 'until' | 'signal'>

/** A place to run one CLI, away from any project. */
export interface IsolatedCli extends User {
  /** Empty and owner-only. It is the CLI's working folder, and is removed afterwards. */
  readonly folder: string
  readonly run: (args: readonly string[], options?: RunOptions) => Promise<ProcessOutput>
}

/** One question for one CLI. */
export interface Job extends IsolatedCli {
  readonly model: string
  readonly system: string
  /** Already inert. It goes on stdin, where no process list shows it. */
  readonly prompt: string
}

/** A result, or a provider's refusal that is still to be classified. */
export type Answer = CompletionResult | { readonly kind: 'refused'; readonly failure: Failure }

/** How to get text from one CLI with nothing else happening. */
export interface CompletionDriver {
  /** The model to ask by default. None if it depends on the vendors that the user has set up. */
  readonly smallModel?: string
  /** Whether a completion would go to the provider that a transcript names. */
  readonly reaches?: (provider: string, user: User) => Promise<boolean>
  readonly ask: (job: Job) => Promise<Answer>
  /** The CLI's settings files in a project, and the keys in them that change endpoint or login. */
  readonly project: { readonly files: readonly string[]; readonly reroutes: RegExp }
  /** Throws `CompletionError` if something else may give an agent in this folder another endpoint. */
  readonly refuseOther?: (user: User, cwd: string) => Promise<void>
}

/** Ends a job from any depth. It leaves the adapter as data. */
export class CompletionError extends Error {
  readonly kind: CompletionFailure['kind']

  constructor(kind: CompletionFailure['kind'], detail = '') {
    super(detail)
    this.kind = kind
  }
}
