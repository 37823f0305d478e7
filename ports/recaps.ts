export type { Completion, CompletionRequest, CompletionResult } from './driven/completion.ts'
export type { RecapHost } from './driven/recap-host.ts'
export { createRecapper } from './driving/recaps/recapper.ts'
export type { Recapper, RecapperPorts } from './driving/recaps/contract.ts'
