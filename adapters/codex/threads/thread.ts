import * as t from 'io-ts'
import { findTranscript, openCodexThreads, sessionHeader } from '../../agent-cli/index.ts'
import type { OpenThread } from '../../agent-cli/index.ts'

/** An open thread, wherever Codex runs it. */
export interface Thread {
  /** `unsure` lasts while the daemon restarts. */
  readonly status: () => Promise<'idle' | 'running' | 'awaiting-user' | 'unsure'>
  /** Whether the user has certainly left it. Cheap enough to ask all through a wait. */
  readonly isClosed: () => Promise<boolean>
  /** Whether the user may have left it, without Codex saying so yet. */
  readonly mayBeLeft: (stoppedAt: number) => Promise<boolean>
  /** Codex ran a hook for it. */
  readonly heard: (event: 'prompt' | 'failure' | 'end') => Promise<void>
  /** Continues it, or its goal. */
  readonly resume: (text: string) => Promise<void>
  /** Keeps the request that is about to leave from leaving. Resolves when its hook may end. */
  readonly pause: () => Promise<unknown>
  /** Subagents outlive a closed thread. Resolves to false if they cannot be ended yet. */
  readonly endSubagents: (ids: readonly string[]) => Promise<boolean>
  /** Present where Codex is slow to take a message, so that one is handed over before its time. */
  readonly ahead?: {
    /** Resolves once the message is in Codex's queue, or could not be put there. */
    readonly offer: (text: string) => Promise<unknown>
    /** Resolves to true if Codex had not begun a turn with it. */
    readonly withdraw: () => Promise<boolean>
    /** Whether the user has sent a message that waits behind a turn that we hold. */
    readonly hasMessage: () => Promise<boolean>
    /** Null unless this prompt is the one offered. Resolves to what was then sent, or else null. */
    readonly taken: (prompt: string) => Promise<string | null> | null
  }
}

/** Codex keeps a thread for a minute after its terminal has left it, and does not say so. */
export const KEPT_MS = 65_000

const awake = { since: 0, offset: performance.timeOrigin }

/** Codex's minute does not pass while the machine sleeps, so it counts from when we saw it wake. */
export const wokeAt = (): number => {
  const offset = Date.now() - performance.now()
  if (offset > awake.offset + 5000) Object.assign(awake, { since: Date.now(), offset })
  return awake.since
}

/**
 * After `/new` or `/resume` a terminal has two threads open, and nothing says which it shows. The
 * user can go back to the first for a minute, so after two it is plain that both are wanted.
 */
export const sharesTerminal = async (
  threadId: string,
  stoppedAt: number,
  isInIt: (other: OpenThread) => boolean | Promise<boolean>,
): Promise<boolean> => {
  for (const other of openCodexThreads() ?? []) {
    const isSettled = Date.now() > Math.max(stoppedAt, other.openedAt, wokeAt()) + 2 * KEPT_MS
    if (other.id === threadId || isSettled || !(await isInIt(other))) continue
    const rollout = await findTranscript('codex', other.id)
    if (!rollout || !sessionHeader(rollout).subagent) return true
  }
  return false
}

/** One request to an app server of Codex's. */
export type Rpc = (method: string, params: object) => Promise<unknown>

const Goal = t.type({ goal: t.type({ status: t.string }) })

/** Moves a thread's goal from one status to another. Resolves to false if it has no such goal. */
export const moveGoal = async (
  rpc: Rpc,
  threadId: string,
  from: string,
  status: string,
): Promise<boolean> => {
  // Goals can be turned off, and asking is then an error.
  const answer = await rpc('thread/goal/get', { threadId }).catch(() => null)
  if (!Goal.is(answer) || answer.goal.status !== from) return false
  await rpc('thread/goal/set', { threadId, status })
  return true
}
