import { plainLine } from '../text/plain.ts'
import type { Eligibility, RecapSkip } from './eligibility.ts'
import { nameOf, type RecapModel } from './models.ts'
import { line } from './prose.ts'
import type { Recap, Unasked } from './recap.ts'
import { setbackNote } from './setback.ts'
import type { RecapSettings } from './settings.ts'

/** What is being done about an agent's next recap. */
export type RecapStatus =
  | Exclude<Eligibility, { readonly kind: 'due' }>
  | { readonly kind: 'idle' | 'queued' }
  | { readonly kind: 'writing'; readonly model: RecapModel }
  | { readonly kind: 'failed'; readonly problem: string }

/** All that a host shows about one agent's recaps. */
export interface RecapView {
  /** Newest first, five at most. */
  readonly history: readonly Recap[]
  readonly status: RecapStatus
  /** The status in plain words. Null when idle. */
  readonly message: string | null
  /** What kept a model from writing the latest recap, or the store from keeping it. */
  readonly notes: readonly string[]
  /** Turning `fallback` on would let this model write the recap. */
  readonly heldBack: RecapModel | null
}

const WAITS = {
  quiet: 'A recap follows once the agent has been quiet for a moment.',
  subagents: 'The recap is waiting for subagents to finish.',
}

const SKIPS: Readonly<Record<RecapSkip, string>> = {
  off: 'automatic recaps are off',
  'already-recapped': 'this turn already has one',
  cancelled: 'the turn was cancelled',
  failed: 'the turn did not finish',
  'awaiting-user': 'the agent is waiting for your answer',
  'not-this-turn': 'the next is due after more turns',
  superseded: 'a newer turn began',
  compacting: 'the agent is compacting its context',
  subagent: 'another agent started this one',
  background: 'this is a background agent',
  'too-early': 'the conversation is still short',
}

const messageOf = (status: RecapStatus): string | null => {
  switch (status.kind) {
    case 'idle':
      return null
    case 'waiting':
      return WAITS[status.reason]
    case 'skipped':
      return `No new recap: ${SKIPS[status.reason]}. You can ask for one now.`
    case 'queued':
      return 'The recap will start shortly.'
    case 'writing':
      return `Writing a recap with ${line(nameOf(status.model), 100)}…`
    case 'failed':
      return `No recap could be written (${line(status.problem, 200)}). Try again.`
  }
}

const NO_MODEL =
  'No model was asked. If this agent’s provider has no small one, name a recap model.'

const UNASKED: Readonly<Record<Unasked, string | null>> = {
  'by-request': null,
  'daily-limit':
    'Automatic recaps have reached their daily limit (maxPerDay). Ask for one to use a model.',
  unwatched: 'While no app is connected, a model writes one recap an hour. Ask for one now.',
}

/** Puts an agent's recaps, status and storage problem into words. */
export const recapView = (
  settings: RecapSettings,
  history: readonly Recap[],
  status: RecapStatus,
  problem: string | null,
): RecapView => {
  const [latest] = history
  const switchable = settings.model === 'same-as-agent' && !settings.fallback
  const heldBack = (switchable && latest?.heldBack) || null
  const unserved = latest?.writer === null && latest.setbacks.length === 0 && !latest.unasked
  const notes = [
    ...(latest?.setbacks.map(setbackNote) ?? []),
    unserved && settings.model !== 'local' && NO_MODEL,
    latest?.unasked && UNASKED[latest.unasked],
    heldBack && `Falling back to other providers would send the text to ${nameOf(heldBack)}.`,
    problem && `Recap storage: ${line(problem, 200)}`,
  ].filter((note) => typeof note === 'string')
  return { history, status, message: messageOf(status), notes, heldBack }
}

/** A recap as one line of plain text. A local recap is marked as such. */
export const recapLine = ({ writer, away, summary, next }: Recap): string => {
  const parts = [writer ? 'Recap:' : 'Recap (local):', away, summary, next && `Next: ${next}`]
  return plainLine(parts.filter(Boolean).join(' '))
}
