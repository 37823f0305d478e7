import { exitCodeFor, suspendProcesses } from '../node/index.ts'

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const

/**
 * Does some work that must not be left half done. A signal does not end the process, but aborts the
 * work with its name as the reason. It sets the exit code, since a CLI may report success when it
 * is interrupted. Ctrl+Z pauses the programs that the work has started too.
 */
export const interruptibly = async (
  work: (interrupt: AbortSignal) => Promise<number>,
): Promise<number> => {
  const interrupt = new AbortController()
  let received: NodeJS.Signals | undefined
  const handler = (signal: NodeJS.Signals): void => {
    received ??= signal
    interrupt.abort(signal)
  }
  for (const signal of ENDING_SIGNALS) process.on(signal, handler)
  process.on('SIGTSTP', suspendProcesses)
  try {
    const code = await work(interrupt.signal)
    return received ? exitCodeFor(received) : code
  } finally {
    for (const signal of ENDING_SIGNALS) process.off(signal, handler)
    process.off('SIGTSTP', suspendProcesses)
  }
}
