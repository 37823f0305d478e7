import type {
  Item,
  Look,
  Notification,
  NotifySettings,
  Reading,
  ModelCatalogue,
  Notice,
  QuotaFact,
  ResumeState,
  Route,
  TurnEnd,
} from '../../core/index.ts'
import type { Store } from './store.ts'

/** The agents themselves. */
export interface AgentHost {
  /** A fresh look at an agent, taken just before each send. */
  readonly look: (agent: string, end: TurnEnd) => Promise<Look>
  /** Starts a turn. Resolves once the host has accepted the message, not when the turn ends. */
  readonly send: (agent: string, text: string, id: string) => Promise<unknown>
  /** Changes the agent's model before a send. Needed only by a host that reports a `relief`. */
  readonly switchModel?: (agent: string, end: TurnEnd, model: string) => Promise<void>
  /** Whether the host would ignore a second send under the same id. False if absent. */
  readonly deduplicates?: () => boolean
}

/** Where the user sees what the resumer does. Nothing shown here may reach a model. */
export interface Display {
  /** An agent's phase or switch has changed. */
  readonly show?: (state: ResumeState) => void
  /** Something happened that belongs in the agent's history. */
  readonly notify: (agent: string, text: string, notice: Notice) => void
  /** Saved state could not be read or written. */
  readonly warn: (agent: string, problem: string) => void
}

/** For a host whose agents can change model in mid-conversation. Models are `provider/model`. */
export interface ModelHost {
  readonly current: (agent: string) => { readonly name: string; readonly effort: string }
  /** Asked only when another model could be used. */
  readonly catalogue: (agent: string) => ModelCatalogue | Promise<ModelCatalogue>
  /** Rejects if the host refuses the model. */
  readonly switchTo: (agent: string, name: string, effort: string) => Promise<void>
  /** Where each agent's own model is remembered meanwhile. Used for nothing else. */
  readonly store?: Store
}

/**
 * The host's own usage call, which must ask no model. Given a route, it is made at most once in 15
 * minutes for that account on the whole machine. Given none, report only what is cheap to get.
 * Date each fact by when its figures were true.
 */
export type UsageSource = (route?: Route) => Promise<readonly QuotaFact[]>

/** Who an agent is, for `turnkeeper status` and notifications. */
export interface Description {
  /** The program, such as `pi`, in `a-z`, `0-9` and `-`. */
  readonly host: string
  readonly cwd: string
  readonly title?: string | undefined
  /** The id of its CLI's own session, if that is not the agent's id. */
  readonly session?: string | undefined
  /** Other sessions that have done part of its work, so that they are not listed apart. */
  readonly earlier?: readonly string[] | undefined
  /** Nothing takes its wait up once this process has gone. */
  readonly losesWait?: boolean | undefined
  /** The end of the conversation, to name the task by. By default, what was last reported. */
  readonly items?: readonly Item[] | undefined
}

/** Asked at each start and end of a turn, so it should be cheap. Null leaves the agent out. */
export type Describe = (agent: string) => Description | null | Promise<Description | null>

/** Reaches a user who is away from the screen. */
export interface Notifier {
  readonly settings: () => Reading<NotifySettings>
  readonly deliver: (notification: Notification, settings: NotifySettings) => Promise<void>
}
