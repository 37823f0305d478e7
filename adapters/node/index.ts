export { fileClaims } from './claims.ts'
export { systemClock } from './clock.ts'
export { linesFromEnd } from './lines.ts'
export { fileStore } from './store.ts'
