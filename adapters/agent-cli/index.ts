export type { TranscriptCli, UsageWindow } from './transcripts/entry.ts'
export { findTranscript } from './transcripts/find.ts'
export { readTranscript, type Transcript, type TranscriptOptions } from './transcripts/read.ts'
export { CLI_MODELS, cliCompletion, type CliOptions } from './completion/index.ts'
