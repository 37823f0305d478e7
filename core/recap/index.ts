export { redact } from '../text/redact.ts'
export { absenceOf, awayNote, type Absence } from './away.ts'
export type { Conversation } from './conversation.ts'
export {
  recapEligibility,
  type Eligibility,
  type EndedTurn,
  type RecapSkip,
} from './eligibility.ts'
export { localRecap } from './local.ts'
export {
  nameOf as recapModelName,
  recapModels,
  type ModelHint,
  type ModelOffer,
  type ModelPlan,
  type RecapModel,
} from './models.ts'
export { recapPrompt, type RecapPrompt } from './prompt.ts'
export { keptRecaps, recapsFormat, type Gist, type Recap } from './recap.ts'
export { readRecapReply } from './reply.ts'
export { recapRoutes, type RecapRoute } from './routes.ts'
export {
  completionFailure,
  nextAttempt,
  setbackOf,
  type Attempt,
  type Attempts,
  type CompletionFailure,
  type Setback,
} from './setback.ts'
export {
  readRecapSettings,
  defaultRecapSettings,
  RECAP_RANGES,
  recapSettingProblem,
  type RecapSettings,
} from './settings.ts'
export { usageIn, usageOf } from './usage.ts'
export { recapLine, recapView, type RecapStatus, type RecapView } from './view.ts'
