export type { Format } from './data/format.ts'
export * from './stop/index.ts'
export { formatDuration, formatTime } from './text/time.ts'
export * from './turn/index.ts'
