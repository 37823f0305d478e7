export { fileClaims } from './claims.ts'
export { systemClock } from './clock.ts'
export { linesFromEnd } from './lines.ts'
export { accountId, machineFolder, readMachineSettings, sharedFolder } from './machine.ts'
export * from './machine-ports.ts'
export { captureProcess, exitCodeFor, runProcess } from './process.ts'
export type {
  OutputRoute,
  ProcessOptions,
  ProcessOutput,
  RunProcessOptions,
} from './process-options.ts'
export { listProcesses, type ListedProcess } from './process-list.ts'
export { suspendProcesses } from './process-posix.ts'
export { findProgram, spawnCommand, type ProgramPlace, type SpawnCommand } from './program.ts'
export { homeFolder, isWindows } from './platform.ts'
export { fileStore } from './store.ts'
export { pruneFiles } from './prune.ts'
export { readWorkspace } from './workspace.ts'
export { isProcessAlive, processIdentity, processStart } from './identity.ts'
export { createNotifier } from './notifier.ts'
