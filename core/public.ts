// What `turnkeeper` exports.
export { classifyStop } from './stop/classify.ts'
export type { Evidence, Reset, Stop } from './stop/stop.ts'

export { endingOf, type Ending } from './turn/ending.ts'
export type { Failure, Item, Outcome, Todo, Turn } from './turn/turn.ts'

export type { Starter } from './turn/progress.ts'

export {
  admit,
  WHYS,
  type Admission,
  type Ask,
  type GuardSituation,
  type Why,
} from './quota/guards.ts'
export { knownLimit, windowName, windowsOf, withFacts } from './quota/ledger.ts'
export type { KnownLimit, Ledger, QuotaFact, QuotaWindow, Route, Usage } from './quota/ledger.ts'
export * from './quota/readers.ts'

export type * from './resume/events.ts'
export { dueAt, step } from './resume/machine.ts'
export { initialState, pendingWait, turnEndOf } from './resume/state.ts'
export { offersFor, planFor } from './resume/policy.ts'
export type { Offer, Plan, Relief, Terms } from './resume/policy.ts'
export { defaultResumeSettings, type ResumeSettings, type Templates } from './resume/settings.ts'
export { standingOf, type Action, type Standing } from './resume/view.ts'
export type { Counts, Phase, Reason, ResumeState, Send, TurnEnd, Wait } from './resume/state.ts'

export { handoverBrief, type BriefInput } from './handover/brief.ts'
export type { HandoverChoice } from './handover/choice.ts'
export type { FallbackSettings, ModelCatalogue, StandIn } from './handover/fallback.ts'
export type { Mode } from './handover/modes.ts'
export type { Creation, HandoverResult } from './handover/result.ts'
export { handoverTargets } from './handover/targets.ts'
export type { HandoverSource, Named, ProviderOffer, Target } from './handover/targets.ts'

export { absenceOf, awayText, type Absence } from './recap/away.ts'
export type { Conversation } from './recap/conversation.ts'
export { recapEligibility } from './recap/eligibility.ts'
export type { Eligibility, EndedTurn, RecapSkip } from './recap/eligibility.ts'
export { recapModels } from './recap/models.ts'
export type { ModelHint, ModelOffer, ModelPlan, RecapModel } from './recap/models.ts'
export type { RecapPrompt } from './recap/prompt.ts'
export { questionOf } from './recap/question.ts'
export { taskOf } from './recap/task.ts'
export type { Gist, Recap, Unasked } from './recap/recap.ts'
export type { CompletionFailure, Setback } from './recap/setback.ts'
export { defaultRecapSettings, readRecapSettings, type RecapSettings } from './recap/settings.ts'
export { WORK_STATES, type TimeWriter, type WorkState } from './recap/state.ts'
export { recapLine, type RecapStatus, type RecapView } from './recap/view.ts'

export type { Reading } from './settings/fields.ts'
export { redact } from './text/redact.ts'
export { SPENDING, type Workspace } from './quota/guards.ts'
export type { SettingName } from './resume/settings.ts'
export type { DailySpan } from './time/clock-time.ts'

export { NOTIFICATIONS, readNotifySettings } from './status/notification.ts'
export type { Notification, NotifySettings } from './status/notification.ts'
export { AGENT_STATES, agentStateOf, byUrgency } from './status/summary.ts'
export type { Activity, AgentRequest, AgentState, AgentSummary } from './status/summary.ts'
