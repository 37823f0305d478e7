export type { Claim } from './driven/claim.ts'
export type { Clock } from './driven/clock.ts'
export type { Store } from './driven/store.ts'
export * from './recaps.ts'
