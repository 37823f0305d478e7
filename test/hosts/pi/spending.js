// Replies that carry usage headers, and a job that is left to run unattended.
import { usageLimit } from './context.ts'
import { calls } from './provider.js'

const UNIFIED = 'anthropic-ratelimit-unified'

/** A tool call, from an account whose 5-hour window is this full and resets in so many seconds. */
export const step =
  (percent, seconds = 3600, paid = false) =>
  () => ({
    ...calls('bash', { command: 'sleep 0.2; echo whole >> steps' }),
    headers: {
      [`${UNIFIED}-5h-utilization`]: String(percent / 100),
      [`${UNIFIED}-5h-reset`]: String(Math.ceil(Date.now() / 1000) + seconds),
      [`${UNIFIED}-overage-in-use`]: String(paid),
    },
  })

export const paidStep = (seconds) => step(100, seconds, true)

/** A short limit, so that what follows is unattended. */
export const unattended = (...replies) => [usageLimit(1), ...replies]

export const guards = (autoresume) => ({ settings: { autoresume } })

export const PAUSED = /◦ paused · /
