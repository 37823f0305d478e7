export { endingOf, type Ending } from './ending.ts'
export type { Failure, Item, Outcome, Todo, Turn } from './turn.ts'
