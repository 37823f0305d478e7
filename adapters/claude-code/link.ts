// What the mod and its helper ask of each other, as lines of JSON on the helper's pipes.
import { createBirpc, type BirpcReturn } from 'birpc'

/** The session in front of the user, as it is now. */
export interface Snapshot {
  readonly id: string
  /** The folder of a background session. Empty for any other. */
  readonly job: string
  /** Empty if the session keeps none on this machine. */
  readonly transcript: string
  readonly cwd: string
  readonly model: string
  /** The model that Claude Code started with. */
  readonly firstModel: string
  /** `CLAUDE_CODE_OAUTH_TOKEN`, which the helper does not inherit. Only its hash is used. */
  readonly token: string | undefined
  readonly status: 'busy' | 'waiting' | 'idle'
  /** How many prompts the conversation holds. A rewind takes some away. */
  readonly prompts: number
}

export interface RateLimit {
  readonly kind: string
  readonly percentUsed: number
  readonly resetsAt?: string
}

export interface EndedRequest {
  readonly replied: boolean
  readonly isMain: boolean
  readonly rateLimits: readonly RateLimit[]
}

/** The engine's state, and the session that saved it. Claude Code holds it, so it outlasts a helper. */
export interface Saved extends Pick<Snapshot, 'job' | 'transcript'> {
  readonly agent: string
  readonly session: string
  readonly state: string | null
  readonly hasPinned: boolean
}

/** What the mod does for the helper. */
export interface Mod {
  readonly snapshot: () => Promise<Snapshot>
  readonly submit: (text: string) => Promise<void>
  readonly log: (text: string) => void
  readonly status: (text: string | null) => void
  readonly load: () => Promise<Saved | null>
  readonly save: (saved: Saved) => Promise<void>
}

/** What the mod tells the helper. Times are epoch ms. */
export interface Helper {
  readonly userWrote: (text: string, at: number) => Promise<void>
  readonly turnStarted: (at: number) => Promise<void>
  readonly asking: (isAsking: boolean) => void
  /** Asked before a request of the main conversation. False if a guard pauses the turn, which the mod then ends. */
  readonly mayGoOn: (step: string) => Promise<boolean>
  /** Asked before a subagent's request. If a guard holds that, what it is to answer instead. */
  readonly inPlaceOfRequest: () => Promise<string | null>
  readonly requestEnded: (request: EndedRequest) => Promise<void>
  readonly turnEnded: (reason: string, at: number) => Promise<void>
  readonly noticed: (text: string) => Promise<void>
  /** Claude Code's own wait has ended, and it will not continue. */
  readonly ownWaitFailed: () => Promise<void>
  /** Whether Claude Code's own continuation would repeat ours. */
  readonly hasResumed: () => Promise<boolean>
  /** The line to show in place of the limit's menu, or null to let that open. */
  readonly inPlaceOfMenu: (at: number) => Promise<string | null>
  readonly autoresume: (typed: string) => Promise<string>
}

export interface Link<Remote extends object> {
  readonly remote: BirpcReturn<Remote>
  /** Takes what the other side wrote, in pieces of any size. */
  readonly receive: (text: string) => void
}

type Method = (...args: readonly unknown[]) => unknown

/** JSON would leave nothing of an error. */
const withErrors = (_: string, value: unknown): unknown =>
  value instanceof Error ? value.message : value

export const createLink = <Remote extends object>(
  local: () => object | Promise<object>,
  write: (line: string) => unknown,
): Link<Remote> => {
  let hear: (line: string) => unknown = () => undefined
  let partial = ''
  const remote = createBirpc<Remote>(
    {},
    {
      resolver: async (name) => new Map<string, Method>(Object.entries(await local())).get(name),
      post: write,
      on: (listener) => void (hear = listener),
      serialize: (message) => `${JSON.stringify(message, withErrors)}\n`,
      deserialize: JSON.parse,
      // A mod has no `setTimeout`, and the engine gives its own calls deadlines.
      timeout: -1,
    },
  )
  const receive = (text: string): void => {
    const lines = (partial + text).split('\n')
    partial = lines.pop() ?? ''
    for (const line of lines) hear(line)
  }
  return { remote, receive }
}
