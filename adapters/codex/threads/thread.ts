import * as t from 'io-ts'

/** `unsure` lasts while the daemon restarts, or the user may have quit. Nothing is sent then. */
export type Presence = 'idle' | 'running' | 'asking' | 'unsure' | 'closed'

/** An open thread, wherever Codex runs it. */
export interface Thread {
  readonly presence: () => Promise<Presence>
  /** Codex ran a hook for it. */
  readonly heard: (event: 'prompt' | 'failure' | 'end') => Promise<void>
  /** Continues it, or its goal. `hasMoved` says whether a turn has begun since the stop. */
  readonly resume: (text: string, hasMoved: () => Promise<boolean>) => Promise<void>
  /** Stops its running turn. Absent where that is out of reach. */
  readonly pause?: () => Promise<void>
}

/** One request to an app server of Codex's. */
export type Rpc = (method: string, params: object) => Promise<unknown>

/** What opens a connection. The request that follows has the id 2. */
export const GREETING = [
  {
    id: 1,
    method: 'initialize',
    params: {
      clientInfo: { name: 'turnkeeper', version: '1' },
      capabilities: { experimentalApi: true },
    },
  },
  { method: 'initialized' },
]

export const Reply = t.intersection([
  t.type({ id: t.literal(2) }),
  t.partial({ result: t.unknown, error: t.type({ message: t.string }) }),
])

export const resultOf = (reply: t.TypeOf<typeof Reply> | undefined): unknown => {
  if (!reply || reply.error) throw new Error(reply?.error?.message ?? 'Codex did not answer')
  return reply.result
}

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
