import { unfolded } from '../handover/brief-sections.ts'
import { defaultResumeSettings } from '../resume/settings.ts'
import { isPromptText } from '../text/templates.ts'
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
  /** Oldest first. The first request and a tail with `exchanges` and `startAfter` more will do. */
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

/** A script or a person who sends our prompt again may end it as a sentence. */
const isOurs = (item: Item): boolean =>
  item.kind === 'user' &&
  [item.text, item.text.trim().replace(/[.!]$/, '')].some((text) =>
    isPromptText(text, defaultResumeSettings.templates),
  )

/** The items with only the user's own words as theirs: no resume prompt, and no brief's frame. */
export const ownWords = (items: readonly Item[]): readonly Item[] =>
  items.filter((item) => !isOurs(item)).flatMap(unfolded)

/**
 * The to-do list, if it belongs to the work since the latest request. An agent that went on to
 * finish without touching its list again has left it behind.
 */
export const liveTodos = (work: readonly Item[], isFinished: boolean): readonly Todo[] => {
  const at = work.findLastIndex(({ kind }) => kind === 'todos')
  const list = work[at]
  const isLeftBehind = isFinished && work.slice(at).some(({ kind }) => kind === 'tool')
  return list?.kind === 'todos' && !isLeftBehind ? list.todos : []
}

/** The to-do in hand, or else the first that is waiting. */
export const currentTodo = (todos: readonly Todo[]): Todo | undefined =>
  todos.find(({ status }) => status === 'in-progress') ??
  todos.find(({ status }) => status === 'pending')
