export type {
  AgentEvent,
  Answer,
  HandoverOutcome,
  Look,
  Notice,
  QueueNews,
  ResumeEffect,
  ResumeEvent,
  Situation,
  Transition,
} from './events.ts'
export { resumeFormat, turnEndFormat } from './format.ts'
export {
  causeOf,
  offersFor,
  planFor,
  type Offer,
  type Plan,
  type Relief,
  type Terms,
} from './policy.ts'
export {
  RESUME_DEFAULTS,
  RESUME_RANGES,
  resumeSettingsFrom,
  type ResumePreferences,
} from './preferences.ts'
export { approach, gateAfter, type Gate, type Passage } from './queue.ts'
export { defaultResumeSettings, type ResumeSettings, type Templates } from './settings.ts'
export { isResuming, standingOf, type Action, type Standing } from './standing.ts'
export { initialState, pendingWait } from './state.ts'
export type { Counts, Phase, Reason, ResumeState, Send, TurnEnd, Wait } from './state.ts'
export { dueAt, step } from './machine.ts'
export { exhaustedUntil, isLimited, withUsage, type Account } from './usage.ts'
