// Where the work stands, when it is not finished.
import { causeWords } from '../text/causes.ts'
import { endingOf, type Ending } from '../turn/ending.ts'
import type { Conversation } from './conversation.ts'

/** Writes an instant, given in epoch milliseconds, as its reader would. */
export type TimeWriter = (at: number) => string

/** Every kind of `WorkState`. */
export const WORK_STATES = [
  'running',
  'finished',
  'stopped',
  'interrupted',
  'awaiting-user',
  'cut-off',
  'silent',
] as const

/** The state of an agent's latest turn. Times are epoch milliseconds, and null when not known. */
export interface WorkState {
  readonly kind: (typeof WORK_STATES)[number]
  readonly since: number | null
  /** What it stopped on, such as `the weekly limit`. Empty unless it is `stopped`. */
  readonly cause: string
  /** When the provider will serve again, if that is still to come. */
  readonly until: number | null
}

/** The items show that a turn stopped, but not when, so a reset that they name cannot be dated. */
const guessedEnding = ({ items, provider }: Conversation, now: number): Ending => {
  const last = items.findLast(({ kind }) => ['user', 'assistant', 'tool'].includes(kind))
  if (last?.kind === 'tool' && last.asks === true) return { kind: 'awaiting-user' }
  return endingOf({ items, outcome: { kind: 'unknown' }, endedAt: now, zone: 'UTC', provider })
}

export const workStateOf = (conversation: Conversation, now: number): WorkState => {
  const { ending: known, running, awaitingUser } = conversation
  if (awaitingUser === true || running === true)
    return { kind: awaitingUser ? 'awaiting-user' : 'running', since: null, cause: '', until: null }

  const ending = known ?? guessedEnding(conversation, now)
  const reset = known?.kind === 'stopped' ? known.stop.reset : null
  return {
    kind: ending.kind,
    since: known?.at ?? null,
    cause: ending.kind === 'stopped' ? causeWords(ending).phrase : '',
    until: reset && reset.at > now ? reset.at : null,
  }
}

const WORDS: Readonly<Record<WorkState['kind'], string>> = {
  running: 'still working',
  finished: 'finished',
  stopped: 'stopped',
  interrupted: 'interrupted before it finished',
  'awaiting-user': 'waiting for your answer',
  'cut-off': 'cut off before it finished',
  silent: 'stopped with no reply',
}

/** A state as a phrase, such as `stopped on the weekly limit until 21:38`. */
export const stateText = ({ kind, since, cause, until }: WorkState, time: TimeWriter): string =>
  [
    WORDS[kind],
    since !== null && `at ${time(since)}`,
    cause && `on ${cause}`,
    until !== null && `until ${time(until)}`,
  ]
    .filter(Boolean)
    .join(' ')
