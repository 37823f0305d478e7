export { fileClaims } from './claims.ts'
export { systemClock } from './clock.ts'
export { fileStore } from './store.ts'
