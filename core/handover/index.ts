export { handoverBrief, type BriefInput } from './brief.ts'
export { choiceProblem, type HandoverChoice } from './choice.ts'
export {
  afterProgress,
  afterStop,
  afterSwitch,
  detourFormat,
  endDetour,
  homeIfFree,
  modelNamed,
  NO_DETOUR,
  standIns,
} from './fallback.ts'
export type { Detour, FallbackSettings, Fleet, KnownLimit } from './fallback.ts'
export type { Mode } from './modes.ts'
export { handoverProblem, type Creation, type HandoverResult } from './result.ts'
export { handoverTargets } from './targets.ts'
export type { HandoverSource, Named, ProviderOffer, Target } from './targets.ts'
