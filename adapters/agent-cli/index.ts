export { cliAccount, cliRoute, cliRouter } from './account.ts'
export type { TranscriptCli } from './transcripts/entry.ts'
export { findTranscript } from './transcripts/find.ts'
export { transcriptLines } from './codex/transcript-files.ts'
export type { Tail } from './transcripts/tail.ts'
export { readTranscript, type Transcript, type TranscriptOptions } from './transcripts/read.ts'
export {
  CLI_MODELS,
  cliCompletion,
  opencodeModels,
  reachesOwnEndpoint,
  type CliOptions,
} from './completion/index.ts'
export type { ResumableRun, RunContext, SessionEnd } from './headless/driver.ts'
export { planHeadless, type HeadlessPlan } from './headless/index.ts'
export type { Env, User as CliUser } from './settings.ts'
export type { Lines } from './transcripts/records.ts'
export { cliUsage } from './usage/index.ts'
export { usageInRateLimits } from './codex/usage.ts'
export { piItems, piTurn } from './pi-agent/transcript.ts'
export {
  isModelReply as isPiModelReply,
  Message as PiMessage,
  PI_MARKS,
} from './pi-agent/messages.ts'
export { messageIn as piMessageIn, textOf as piText } from './pi-agent/messages.ts'
export {
  headerOf as sessionHeader,
  listSessions,
  piFolder,
  sessionFolders,
} from './sessions/files.ts'
export type { SessionFilter, StoredSession } from './sessions/files.ts'
export { findSessions, interactiveCommand, sessionsIn } from './sessions/find.ts'
export { presenceOf, type Presence, type Sought } from './sessions/live.ts'
export { sessionLines, withOpening } from './sessions/read.ts'
export type { SessionHistory, StepGate, StepListener } from './headless/driver.ts'
export { planWindows, type NamedWindow } from './claude/usage.ts'
export { failureOf as opencodeFailure } from './opencode/failure.ts'
export { isUnderRun, opencodePrompter, type OpencodePrompter } from './opencode/headless-mark.ts'
export { opencodeFolder } from './opencode/settings.ts'
export { readOpencodeMessages, type OpencodeMessages } from './opencode/messages.ts'
export { claudeFolder, claudePolicyFiles } from './claude/settings.ts'
export { UNFINISHED as PAUSED_SUBAGENT } from './claude/headless-steps.ts'
export { codexFolder } from './codex/settings.ts'
export { codexRequest, codexResult } from './codex/app-server.ts'
export { openCodexThreads, type OpenThread } from './codex/open-threads.ts'
