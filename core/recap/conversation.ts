import type { Ending } from '../turn/ending.ts'
import type { Item, Todo } from '../turn/turn.ts'
import type { Absence } from './away.ts'

/** An agent's conversation and live state, as far as a recap needs them. */
export interface Conversation {
  /** The host's id for the agent's endpoint and login. A custom provider keeps its own id. */
  readonly provider: string
  /** Where one provider reaches several vendors, this is `vendor/model`. */
  readonly model?: string | undefined
  /** The agent's working folder, whose settings may give it an endpoint of its own. */
  readonly cwd?: string | undefined
  readonly title?: string | undefined
  /** Oldest first. A tail is enough if it holds `exchanges` and `startAfter` user messages. */
  readonly items: readonly Item[]
  /** The stops that were overcome unattended since the user last wrote, oldest first. */
  readonly away?: readonly Absence[] | undefined
  /** How the last turn ended. By default, what the recapper was told, or else what the items show. */
  readonly ending?: (Ending & { readonly at: number }) | undefined
  /** No app is connected, so a model recaps this agent unasked once an hour at most. */
  readonly unwatched?: boolean | undefined
  readonly running?: boolean | undefined
  /** A permission request or a question is waiting for the user's answer. */
  readonly awaitingUser?: boolean | undefined
  readonly compacting?: boolean | undefined
  /** Another agent started this one. */
  readonly subagent?: boolean | undefined
  /** The host hides this agent from the user. */
  readonly background?: boolean | undefined
  readonly subagentsRunning?: boolean | undefined
}

/** The agent's latest to-do list. */
export const todosOf = ({ items }: Conversation): readonly Todo[] =>
  items.findLast((item) => item.kind === 'todos')?.todos ?? []

/** The to-do in hand, or else the first that is waiting. */
export const currentTodo = (todos: readonly Todo[]): Todo | undefined =>
  todos.find(({ status }) => status === 'in-progress') ??
  todos.find(({ status }) => status === 'pending')
