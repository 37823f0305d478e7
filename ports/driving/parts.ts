import type { FallbackSettings, GuardSituation, Item } from '../../core/index.ts'
import type { ResumeState, TurnEnd } from '../../core/index.ts'
import type { Call } from './calls.ts'
import type { Fallbacks } from './fallbacks.ts'
import type { Notifications } from './notifications.ts'
import type { Quota } from './quota.ts'
import type { Recapper } from './recapper.ts'
import type { Resumer } from './resumer.ts'
import type { Summaries } from './summaries.ts'
import type { AgentView, Turnkeeper, TurnkeeperEvent, TurnkeeperPorts } from './turnkeeper-api.ts'

/** The engine's parts, as `createTurnkeeper` has joined them. */
export interface Parts {
  readonly ports: TurnkeeperPorts
  readonly quota: Quota
  readonly resumer: Resumer
  readonly recapper: Recapper
  readonly fallbacks: Fallbacks | undefined
  readonly summaries: Summaries
  readonly notifications: Notifications
  readonly call: Call
  readonly emit: (event: TurnkeeperEvent) => void
  readonly subscribe: Turnkeeper['subscribe']
  readonly warn: (agent: string, text: string) => void
  readonly situation: () => GuardSituation & { readonly settings: FallbackSettings }
  readonly viewOf: (state: ResumeState) => AgentView
  readonly withoutOurs: (items: readonly Item[]) => readonly Item[]
  /** Tells the recapper that work went on while the user was away. */
  readonly noteAbsence: (agent: string, end: TurnEnd, handedTo?: string) => void
}
