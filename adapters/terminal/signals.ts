import { constants } from 'node:os'

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const

/** The exit code by which a shell reports a signal. */
export const codeFor = (signal: NodeJS.Signals): number => 128 + constants.signals[signal]

/**
 * Does some work that must not be left half done. A signal calls `stop` instead of ending the
 * process, and sets the exit code, since a CLI may report success when it is interrupted.
 */
export const interruptibly = async (
  work: () => Promise<number>,
  stop: () => unknown,
): Promise<number> => {
  let received: NodeJS.Signals | undefined
  const handler = (signal: NodeJS.Signals): void => {
    received ??= signal
    stop()
  }
  for (const signal of ENDING_SIGNALS) process.on(signal, handler)
  try {
    const code = await work()
    return received ? codeFor(received) : code
  } finally {
    for (const signal of ENDING_SIGNALS) process.off(signal, handler)
  }
}
