// What `turnkeeper` exports. index.ts adds the internals that our own ports and adapters need.
export { classifyStop } from './stop/classify.ts'
export type { Evidence, Reset, Stop } from './stop/stop.ts'

export { endingOf, type Ending } from './turn/ending.ts'
export type { Failure, Item, Outcome, Todo, Turn } from './turn/turn.ts'

export type { AgentEvent, Look, Notice } from './resume/events.ts'
export { offersFor, planFor } from './resume/policy.ts'
export type { Offer, Plan, Relief, Terms } from './resume/policy.ts'
export { defaultResumeSettings, type ResumeSettings, type Templates } from './resume/settings.ts'
export { standingOf, type Action, type Standing } from './resume/standing.ts'
export type { Counts, Phase, Reason, ResumeState, Send, TurnEnd, Wait } from './resume/state.ts'

export { handoverBrief, type BriefInput } from './handover/brief.ts'
export type { Mode } from './handover/modes.ts'
export type { Creation, HandoverResult } from './handover/result.ts'
export { handoverTargets } from './handover/targets.ts'
export type { HandoverSource, Named, ProviderOffer, Target } from './handover/targets.ts'

export { absenceOf, type Absence } from './recap/away.ts'
export type { Conversation } from './recap/conversation.ts'
export type { Eligibility, RecapSkip } from './recap/eligibility.ts'
export { recapModels } from './recap/models.ts'
export type { ModelHint, ModelOffer, ModelPlan, RecapModel } from './recap/models.ts'
export type { RecapPrompt } from './recap/prompt.ts'
export type { Gist, Recap } from './recap/recap.ts'
export type { CompletionFailure, Setback } from './recap/setback.ts'
export { defaultRecapSettings, readRecapSettings, type RecapSettings } from './recap/settings.ts'
export { recapLine, type RecapStatus, type RecapView } from './recap/view.ts'

export type { Reading } from './settings/fields.ts'
export { redact } from './text/redact.ts'
