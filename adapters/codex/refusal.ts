/** Refuses a resume prompt whose wait ended with its watcher. */
export const NOT_RESUMED = JSON.stringify({
  continue: false,
  stopReason: '■ not resumed · turnkeeper was stopped during the wait · send a message to go on',
})
