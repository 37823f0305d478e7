/** What a hook prints to keep a prompt from the model. */
export const refusal = (stopReason: string): string =>
  JSON.stringify({ continue: false, stopReason })

/** Refuses a resume prompt whose wait ended with its watcher. */
export const NOT_RESUMED = refusal(
  '■ not resumed · turnkeeper was stopped during the wait · send a message to go on',
)
