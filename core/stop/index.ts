export { classifyStop } from './classify.ts'
export type { Evidence, Reset, Stop } from './stop.ts'
