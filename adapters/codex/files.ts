// The watcher's files. The hook that starts it gives the start of their names.
const named = (ending: string): string => `${process.argv[2] ?? ''}.${ending}`

/** On Windows, a file that names a pipe. */
export const SOCKET = named('socket')

/** Exists while we want to see requests before they leave. */
export const ASKS = named('asks')

/** Holds our prompt while that is in Codex's queue, which outlives a watcher that is killed. */
export const QUEUED = named('queued')
