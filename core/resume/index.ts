export type {
  AgentEvent,
  Answer,
  Look,
  Notice,
  QueueNews,
  ResumeEffect,
  ResumeEvent,
  Situation,
  Transition,
} from './events.ts'
export { resumeFormat } from './format.ts'
export { offersFor, planFor, type Offer, type Plan } from './policy.ts'
export { approach, gateAfter, type Gate, type Passage } from './queue.ts'
export { defaultResumeSettings, type ResumeSettings, type Templates } from './settings.ts'
export { initialState, pendingWait } from './state.ts'
export type { Counts, Phase, Reason, ResumeState, Send, TurnEnd, Wait } from './state.ts'
export { dueAt, step } from './step.ts'
