import { redact, type Item, type Outcome, type Todo, type Usage } from '../../../core/public.ts'

/** The CLIs whose transcripts can be read. */
export type TranscriptCli = 'claude' | 'codex' | 'opencode' | 'pi'

export const SESSION_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i

/** A tool call as core knows it. */
export type Tool = Extract<Item, { kind: 'tool' }>

/** What a session says about itself. `name` is a title that the user chose. */
export type Fact = 'name' | 'title' | 'provider' | 'model' | 'cwd'

/** One thing that a record says, in the same terms for every CLI. */
export type Entry =
  /** `automatic`: a program sent this prompt, so it begins a turn but is not the user's words. */
  | (Exclude<Item, Tool> & { readonly automatic?: boolean })
  | ({ readonly kind: 'call'; readonly id: string } & Pick<Tool, 'name' | 'files' | 'asks'>)
  | { readonly kind: 'result'; readonly id: string; readonly status: Tool['status'] }
  /** A change to one to-do. */
  | {
      readonly kind: 'task'
      readonly id: string
      readonly text: string | undefined
      readonly status: Todo['status'] | 'deleted' | undefined
    }
  /** How the turn stands if nothing follows. `retryIn`: the CLI means to try again by itself. */
  | { readonly kind: 'outcome'; readonly outcome: Outcome; readonly retryIn?: number }
  /**
   * About the outcome before it. `billed`: a model wrote the reply. `quit`: the host was closed, so
   * the user cancelled nothing. `handed-back`: the last tool gave the turn to the user.
   */
  | { readonly kind: 'mark'; readonly mark: 'billed' | 'quit' | 'handed-back' }
  /** A limit made the CLI tell the model to wrap up, or that order no longer holds. */
  | { readonly kind: 'wrap-up'; readonly active: boolean }
  /** The CLI's own wait for a limit to reset. `until` is in its words, such as "3:34pm". */
  | {
      readonly kind: 'wait'
      readonly state: 'armed' | 'cancelled' | 'over'
      readonly until: string | undefined
    }
  /** `payload` is the CLI's own record, for the classifier. */
  | ({ readonly kind: 'usage'; readonly payload: object } & Usage)
  | { readonly kind: 'fact'; readonly fact: Fact; readonly value: string }

/** An entry with its record's time, in epoch milliseconds, if the record has one. */
export type Dated = Entry & { readonly at?: number | undefined }

const LONGEST_ERROR = 300

/** The turn stands so, unless a later record says otherwise. */
export const stands = (kind: Exclude<Outcome['kind'], 'failed'>): Entry => ({
  kind: 'outcome',
  outcome: { kind },
})

/** The turn failed. The classifier gets the whole text; the conversation gets its start. */
export const failed = (text: string, payload?: object, status?: number): readonly Entry[] => [
  { kind: 'error', text: redact(text).slice(0, LONGEST_ERROR) },
  { kind: 'outcome', outcome: { kind: 'failed', failure: { text, status, payload } } },
]

/** A message, unless it is blank. */
export const said = (kind: 'user' | 'assistant', text: string): readonly Entry[] =>
  text.trim() === '' ? [] : [{ kind, text: text.trim() }]

/** A fact, if it was recorded. */
export const noted = (fact: Fact, value: string | undefined): readonly Entry[] =>
  value ? [{ kind: 'fact', fact, value }] : []
