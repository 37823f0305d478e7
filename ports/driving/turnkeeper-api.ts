// What a host gives the engine, and what it gets.
import type {
  Action,
  BriefInput,
  FallbackSettings,
  HandoverChoice,
  HandoverResult,
  HandoverSource,
  Notice,
  ProviderOffer,
  Recap,
  RecapView,
  ResumeSettings,
  ResumeState,
  Route,
  StandIn,
  Standing,
  Starter,
  Target,
  Turn,
  TurnEnd,
  Usage,
  Workspace,
  Wait,
} from '../../core/index.ts'
import type { AgentHost, Describe, ModelHost, Notifier, UsageSource } from '../driven/agent-host.ts'
import type { Clock } from '../driven/clock.ts'
import type { Completion, RecapHost } from '../driven/recap-host.ts'
import type { Claim, SharedFolder, Store } from '../driven/store.ts'
import type { LastTurn } from './command.ts'
import type { Handover } from './handovers.ts'
import type { Quota } from './quota.ts'
import type { Recapper } from './recapper.ts'

/** What a host supplies. Its functions may throw, reject or hang, except the clock's. */
export interface TurnkeeperPorts {
  readonly clock: Clock
  /** A host that continues only by `holdTurn` needs no `send`. */
  readonly host: Pick<AgentHost, 'look' | 'deduplicates'> & Partial<Pick<AgentHost, 'send'>>
  /** Read at every step, so changes apply at once. A step of one agent's wait names that agent. */
  readonly settings: (agent?: string) => ResumeSettings & Partial<FallbackSettings>
  /** Where waits are kept, and the claims on their sends. Give both, or neither for memory. */
  readonly store?: Store | undefined
  readonly claim?: Claim | undefined
  /** Without it, this process hears of no other's agents. */
  readonly shared?: SharedFolder | undefined
  /** Without it, no other process sees or controls these agents, and none is notified of. */
  readonly describe?: Describe | undefined
  readonly notify?: Notifier | undefined
  readonly usage?: UsageSource | undefined
  /** The agent's folder, or null if it is gone. Without it, a change of branch goes unnoticed. */
  readonly workspace?: ((agent: string) => Promise<Workspace | null>) | undefined
  /** The host can start another provider's agent. Without it, no view offers a `handover`. */
  readonly handsOver?: boolean | undefined
  /** Without it, there are no fallback models. */
  readonly models?: ModelHost | undefined
  /** Without it, there are no recaps. Our own prompts are taken out of each conversation. */
  readonly recaps?:
    | (Pick<RecapHost, 'settings' | 'conversation' | 'models'> & {
        readonly complete: Completion
        readonly store?: Store | undefined
      })
    | undefined
}

/** What a host shows of one agent. */
export interface AgentView {
  readonly agent: string
  /** Null unless it is stopped or waiting. */
  readonly standing: Standing | null
  /** The wait that is still to be kept. */
  readonly wait: Wait | null
  /** For `statusLine`, `standingOf` and the like. */
  readonly state: ResumeState
}

/** Something that the user can ask for. Any that `Standing.actions` lists, except a handover, or a time. */
export type UserAction =
  Exclude<Action, 'handover'> | 'on' | 'off' | 'adopt' | { readonly resumeAt: number }

/** What came of an action. */
export interface ActionResult {
  readonly view: AgentView
  /** The last notice that it caused. Null if it changed nothing, or nothing worth saying. */
  readonly notice: Notice | null
  /** That notice in words, or else empty. */
  readonly text: string
  /** It did not do what was asked, and the notice says why. */
  readonly failed: boolean
}

/** News for screens. Every `text` is one line, free of secrets, and must not reach a model. */
export type TurnkeeperEvent = { readonly agent: string } & (
  | { readonly kind: 'changed'; readonly view: AgentView }
  | { readonly kind: 'ended'; readonly end: TurnEnd }
  | { readonly kind: 'notice'; readonly text: string; readonly notice: Notice }
  /** `agent` is empty for a problem that concerns no one agent. */
  | { readonly kind: 'problem' | 'switched'; readonly text: string }
  /** A window is nearly used up. `agent` is empty. */
  | { readonly kind: 'warning'; readonly text: string; readonly route: Route }
  | { readonly kind: 'recap'; readonly recap: Recap }
  | { readonly kind: 'recap-changed'; readonly view: RecapView }
)

/** A handover as the user chose it. It is refused if the choice widens permissions unconfirmed. */
export interface ChosenHandover extends Handover {
  readonly from: HandoverSource
  readonly providers: readonly ProviderOffer[]
  readonly choice: HandoverChoice
}

/** What a host reports of its agents' turns. */
export interface TurnReports {
  /** `at` is when the turn's message was sent, if not just now. */
  readonly turnStarted: (agent: string, by: Starter, at?: number) => Promise<void>
  /** The same for the user's message, whose words then name the task. */
  readonly userWrote: (agent: string, text: string, at?: number) => Promise<void>
  /** The agent is about to ask its model. If that is a stand-in, it may be changed back first. */
  readonly requesting: (agent: string) => Promise<void>
  /** A running turn has stopped for a permission or an answer, or has got it. */
  readonly asking: (agent: string, isAsking: boolean) => void
  /** The model completed a response. A host that hears only of whole turns need not say so. */
  readonly replied: (agent: string, route: Route) => Promise<void>
  /** The figures that came with a response, before it is reported, or were true `at` that time. */
  readonly sawUsage: (route: Route, usage: Usage | null | undefined, at?: number) => Promise<void>
  /**
   * A turn ended, after the host's own retries. `id` must survive a restart. `recorded` is the
   * same turn in the agent's own transcript, where the host has one.
   */
  readonly turnEnded: (
    agent: string,
    id: string,
    route: Route,
    turn: Turn,
    recorded?: Turn,
  ) => Promise<AgentView>
  /**
   * The same, for a host that stays inside the turn and repeats the request itself. Null if no wait
   * follows. Else `resumed` gives the prompt when it is time, or null if the wait ends otherwise.
   */
  readonly holdTurn: (
    agent: string,
    id: string,
    route: Route,
    turn: Turn,
  ) => Promise<{ readonly resumed: Promise<string | null> } | null>
  /**
   * For a host that can pause between tool calls. Null if the next request may go. Else a guard
   * holds this unattended work: make no request, and report no end of this turn, until `resumed`
   * gives the prompt, or null to stop. `id` names this point in the conversation, for `look`.
   */
  readonly betweenTools: (
    agent: string,
    id: string,
    route: Route,
  ) => Promise<{ readonly resumed: Promise<string | null> } | null>
  /** The same for a host that ends the turn to pause it. If true, do so: `send` will continue it. */
  readonly mustPause: (agent: string, id: string, route: Route) => Promise<boolean>
  /** Whether a guard holds this unattended work, for a request that the host can skip. It only reads. */
  readonly isHeldBack: (agent: string, route: Route) => Promise<boolean>
  /** A conversation was opened or moved, and `turnEndOf` says how it ends. It is only offered. */
  readonly turnFound: (agent: string, end: TurnEnd, anyStop?: boolean) => Promise<AgentView>
  /** The same for each agent of this host and folder whose process died in mid-turn. */
  readonly findCutOff: (lastTurn: (agent: string) => Promise<LastTurn>) => Promise<void>
  /** The user is quitting the host, so that a wait must not fire by surprise at the next start. */
  readonly quitting: (agent: string) => Promise<void>
  /** The agent is gone for good, and so are its wait and recaps. */
  readonly archived: (agent: string) => Promise<void>
}

/** What a host does at the user's word. */
export interface UserActions {
  /** Resolves when any send has settled. Given the `turn` on show, it never acts on a later one. */
  readonly act: (agent: string, action: UserAction, turn?: string) => Promise<ActionResult>

  /** The models of providers other than `provider`, for the user to choose from. */
  readonly standIns: (agent: string, provider: string) => Promise<readonly StandIn[]>
  /** Changes to the model that the user typed. Resolves to why it could not, if so. */
  readonly switchModel: (agent: string, typed: string) => Promise<string | null>
  /** The host reports a change of model. Resolves to false if it was our own. */
  readonly modelChanged: (agent: string) => Promise<boolean>

  /** The other providers, best first. Those known to be limited or out of credit are last. */
  readonly targets: (
    from: HandoverSource,
    providers: readonly ProviderOffer[],
  ) => Promise<readonly Target[]>
  /** The brief for an agent's successor, with its latest recap and without our prompts. */
  readonly brief: (agent: string, input: Omit<BriefInput, 'recap'>) => Promise<string>
  readonly handOver: (handover: ChosenHandover) => Promise<HandoverResult>
}

/** All that a host calls. Nothing rejects, and reports may come twice or late. */
export interface Turnkeeper extends TurnReports, UserActions {
  /** Takes up every saved wait. Call it again when the host is back in reach, or its settings change. */
  readonly start: () => Promise<void>
  /** Whether a message is one of our prompts, by its id or else its words. */
  readonly isOurPrompt: (text: string, id?: string) => boolean

  /** These two only read. */
  readonly view: (agent: string) => Promise<AgentView>
  readonly list: () => Promise<readonly AgentView[]>
  /** What would be said and done if this error ended the turn. Null if nothing. It only reads too. */
  readonly forecast: (
    agent: string,
    route: Route,
    error: string,
  ) => Promise<{
    readonly text: string
    readonly waits: boolean
    readonly isLimit: boolean
    /** The earliest that it would be resumed, and the prompt. */
    readonly resume: { readonly at: number; readonly prompt: string } | null
  } | null>
  /** Returns a function that unsubscribes. */
  readonly subscribe: (listener: (event: TurnkeeperEvent) => unknown) => () => void

  readonly recaps: Pick<Recapper, 'generate' | 'view' | 'prune'>
  /** Give it what the host hears of usage, and read the ledger from it. */
  readonly quota: Pick<Quota, 'learn' | 'ledger' | 'refresh'>
  /** Finishes saving and stops. Waits stay in the store for the next start. `quit` is `quitting` for all. */
  readonly close: (how?: 'quit') => Promise<void>
}
